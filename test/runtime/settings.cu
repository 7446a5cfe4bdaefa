// A program that is started by itself, and where its profile goes.
// RUN: rm -rf %t && mkdir %t && cd %t && %fake_cc %s -o program

// RUN: %status 3 %fake ./program | FileCheck %s --check-prefix=DEFAULT
// RUN: %report warptally.*.jsonl | grep '^step' && rm warptally.*.jsonl
// DEFAULT: see the results with: warptally report {{.*}}/warptally.{{[0-9]+}}.jsonl

// RUN: %status 3 %fake FAKE_CUDA=log WARPTALLY=off ./program | FileCheck %s --check-prefix=OFF --implicit-check-not=warptally
// RUN: ls | count 1
// OFF: launch step

// RUN: %status 3 %fake WARPTALLY_QUIET=1 SLURM_PROCID=7 WARPTALLY_OUTPUT='rank%%r' ./program | count 0
// RUN: %report rank7 | grep '^step'

// RUN: %status 3 %fake WARPTALLY_EXCAT=1 WARPTALLY_NOTHING_LIKE_IT=1 WARPTALLY_EXACT=maybe \
// RUN:   WARPTALLY_KERNEL='(' WARPTALLY_SEED=x WARPTALLY_OUTPUT=p ./program | FileCheck %s --check-prefix=WRONG
// WRONG-DAG: WARPTALLY_EXCAT is not a setting and is ignored; did you mean WARPTALLY_EXACT?
// WRONG-DAG: WARPTALLY_NOTHING_LIKE_IT is not a setting
// WRONG-DAG: WARPTALLY_EXACT is 'maybe', which is ignored; set it to on or off
// WRONG-DAG: WARPTALLY_KERNEL is '(', which is not a regular expression
// WRONG-DAG: WARPTALLY_SEED is 'x'

// The program goes on whatever happens to its profile, and no other file is harmed.
// RUN: %status 3 %fake WARPTALLY_OUTPUT=missing/p ./program | FileCheck %s --check-prefix=UNWRITABLE -DWHY='its folder does not exist'
// RUN: echo precious > notes
// RUN: %status 3 %fake WARPTALLY_OUTPUT=notes ./program | FileCheck %s --check-prefix=UNWRITABLE -DWHY='a file that is not a profile'
// RUN: grep -x precious notes
// UNWRITABLE: cannot write the profile to {{.*}}: [[WHY]]{{.*}}set WARPTALLY_OUTPUT
// RUN: %status 3 %fake WARPTALLY_OUTPUT=/dev/full ./program | FileCheck %s --check-prefix=FULL -DWHY='No space left' --implicit-check-not=warning
// RUN: (ulimit -f 1; %status 3 %fake WARPTALLY_OUTPUT=limited ./program) | FileCheck %s --check-prefix=FULL -DWHY='File too large' --implicit-check-not=warning
// FULL: warning: cannot write the profile {{.*}}[[WHY]]

// Two processes of one run do not overwrite each other, and a forked child adds nothing.
// RUN: %status 3 %fake warptally run -o both -- sh -c 'cd / && %t/program; %t/program fork' | FileCheck %s --check-prefix=TWO
// RUN: cat both both.* | grep -c '"type":"end"' | grep -x 2
// TWO: warning: another process has written {{.*}}both, so this one writes {{.*}}both.{{[0-9]+}}
// TWO: 2 processes together
// TWO: step {{.*}} 2 2 24

#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>

extern "C" __global__ void step(float *out) {
  out[threadIdx.x] = 1;
}

int main(int argc, char ** /*argv*/) {
  step<<<1, 32>>>(nullptr);
  if (argc > 1 && fork() == 0)
    exit(0);
  wait(nullptr);
  return 3;
}
