// Stall samples, further runs, and a program that was built without the plugin.
// RUN: %fake_cc -O2 %s -o %t && %fake_cc -O2 --no-counters %s -o %t.foreign
// DEFINE: %{run} = warptally run -o %t.profile
// DEFINE: %{json} = %report --format json %t.profile
// DEFINE: %{often} = %{json} | jq -c '.kernels[] | select(.name == "often")
// DEFINE: %{once} = %{json} | jq -c '.kernels[] | select(.name == "once")
// DEFINE: %{runs} = jq -sc 'map(select(.format).further)' %t.profile

// Only untouched launches give samples, eight for each warp, and all reach the user's lines.
// RUN: %fake %{run} --quiet -- %t </dev/null
// RUN: %{often} | [.samples.wait / (.launches - .counted_launches), .samples_without_line.wait // 0, \
// RUN:   ([.lines[].samples.wait] | add) == .samples.wait]' | FileCheck %s --check-prefix=SAMPLED
// SAMPLED: [64,0,true]
// Half of them were in a cycle in which no warp issued, and the division has a subroutine.
// RUN: jq -se 'map(select(.type == "samples"))[-1] | .unissued * 2 == \
// RUN:   (.counts.wait | [.[range(1; length; 2)]] | add)' %t.profile
// RUN: jq -se 'map(select(.type == "function"))[0].routines | length == 1 and \
// RUN:   (.[0] | .[0] > 0 and .[1] > 0 and (.[2] | test("^__cuda_.*div")))' %t.profile
// RUN: %{once} | [.samples.wait, .time_includes_probes]' | FileCheck %s --check-prefix=PROBED
// PROBED: [null,true]
// RUN: %fake %{run} --quiet --no-samples -- %t </dev/null && not grep -q '"samples"' %t.profile

// A kernel that is launched once gets its clean time and its samples from further runs. They read
// the same input, and print nothing.
// RUN: echo 1 | %fake %{run} --metrics gpu__time_duration.sum --sass -- %t 2>%t.errors >%t.output
// RUN: echo "read 1" | diff - %t.output
// RUN: FileCheck %s --check-prefix=TOLD --implicit-check-not=warning <%t.errors
// TOLD: will run again after this, up to 3 more times
// TOLD: again for 1 hardware metric
// TOLD-NEXT: 1 launch profiled so far
// TOLD: again for the times and stall samples
// TOLD: again for SASS metrics
// RUN: %{runs} | grep -Fx '[null,"metrics","samples","sass"]' && not ls %t.profile.*
// RUN: %{once} | [.launches, .metrics["gpu__time_duration.sum"], .samples.wait, \
// RUN:   .time_includes_probes, .time_ns]' | FileCheck %s --check-prefix=CLEAN
// CLEAN: [1,2.5,16,false,1000]
// RUN: %{often} | .shape.profiled_launches' | grep -x 3
// RUN: echo 1 >%t.input && %fake %{run} --quiet --kernel '^once$' --metrics basic -- %t <%t.input 2>&1 | not grep warning
// RUN: jq -r 'select(.type == "metrics").symbol' %t.profile | grep -c . | grep -x 1

// A run that differs is noticed, and the first one's exit status is passed on.
// RUN: rm -f %t.mark && %fake %status 0 %{run} --quiet --sass -- \
// RUN:   sh -c 'test -e %t.mark && { echo 2 | %t; exit 3; }; touch %t.mark; echo 1 | %t' 2>&1 | FileCheck %s --check-prefix=DIFFERENT
// DIFFERENT: warning: {{.*}}differ

// Without CUPTI there are still counts.
// RUN: %fake WARPTALLY_CUPTI=none %{run} --sass -- %t </dev/null 2>&1 | FileCheck %s --check-prefix=MISSING --implicit-check-not=warning:
// MISSING: warning: CUPTI was not found
// MISSING: is not run again
// RUN: %fake WARPTALLY_CUPTI=none %status 2 %{run} --metrics basic -- %t 2>&1 | grep -e '--metrics needs CUPTI'
// RUN: %fake OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2 %status 2 %{run} --sass -- %t 2>&1 | grep 'one rank'

// The driver loads the runtime into the other build, whose source is read from the disk.
// RUN: %fake FAKE_CUDA=injecting %{run} --quiet --sass -- %t.foreign </dev/null
// RUN: %{often} | [.launches, .time_ns, .samples.wait, .counts_from]' | FileCheck %s --check-prefix=FOREIGN
// FOREIGN: [50,50000,3200,"sass"]
// RUN: %report --source %t.profile | grep '|   to.threadIdx.x. = __shfl'

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

__global__ void often(float *to) {
  to[threadIdx.x] = __shfl_down_sync(~0U, to[threadIdx.x], 1) / to[64];
}

__global__ void once(float *to) {
  to[threadIdx.x] += 1;
}

int main() {
  float *buffer = nullptr;
  int digit = getchar();
  int extra = digit == EOF ? 0 : digit - '0';
  cudaMalloc(&buffer, 1024);
  for (int i = 0; i < 50 + extra; i++)
    often<<<4, 64>>>(buffer);
  once<<<1, 64>>>(buffer);
  printf("read %d\n", extra);
  if (getenv("RESET")) {
    cudaDeviceReset();
    cudaMalloc(&buffer, 1024);
  }
  if (getenv("QUIT"))
    _exit(0);
  return cudaFree(buffer);
}
