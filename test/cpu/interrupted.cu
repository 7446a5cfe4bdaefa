// A run that ends during a long launch keeps what came before, and names that launch.
// RUN: %cpu_cc %s -o %t
// RUN: python3 %S/host/Inputs/on_terminal.py %cpu -o %t.profile %t >%t.seen || true
// RUN: FileCheck %s --check-prefix=TERMINAL <%t.seen
// RUN: %report %t.profile | FileCheck %s --check-prefixes=CHECK,KILLED
// RUN: %status 3 %cpu -o %t.profile %t exit | FileCheck %s --implicit-check-not='launched no kernel'

// TERMINAL: <erase>
// TERMINAL: on a simulated
// KILLED: ended by signal 14
// CHECK-DAG: brief 1 1
// CHECK-DAG: endless 1 0
// CHECK: endless, 1 launch: the profile ends before its counts

#include <csignal>
#include <cstdlib>
#include <unistd.h>

__global__ void brief(int *count) {
  *count = 0;
}

__global__ void endless(int *count) {
  for (;;)
    atomicAdd(count, 1);
}

int main(int argc, char ** /*argv*/) {
  int *count = nullptr;
  cudaMalloc(&count, sizeof *count);
  brief<<<1, 1>>>(count);
  if (argc > 1)
    signal(SIGALRM, [](int) { exit(3); });
  alarm(argc > 1 ? 1 : 2);
  endless<<<1, 1>>>(count);
}
