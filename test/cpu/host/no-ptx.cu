// Device code that can't be read stops the run at the first call that needs it, and no sooner.
// RUN: warptally cc -arch=sm_90 --no-cuda-include-ptx=all -Xarch_device -g0 %s -o %t
// RUN: %status 2 %cpu --quiet -o %t.profile %t | FileCheck %s

#include <cstdio>

__global__ void idle() {}

int main() {
  // CHECK: cudaSuccess
  puts(cudaGetErrorName(cudaFree(nullptr)));
  // CHECK: no-ptx.cu:[[#@LINE+1]]: idle can't be run on the CPU: the program holds no PTX
  idle<<<1, 1>>>();
  // CHECK-NOT: went on
  puts("went on");
}
