// The pass says when its counts will be of little use, and is silent otherwise.
// RUN: %clang %plugin -O3 -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=LINES
// RUN: %clang %plugin -O0 -gline-tables-only -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=SLOW
// RUN: %clang %plugin -O2 -g -c %s -o %t.o 2>&1 | count 0
// RUN: not clang++ --cuda-path=$CUDA_HOME %plugin --cuda-gpu-arch=sm_70 -nocudalib -O3 -gline-tables-only -w \
// RUN:   --cuda-device-only -S -emit-llvm %s -o - 2>&1 | FileCheck %s --check-prefix=OLD

// LINES: warning: warptally: no line tables{{.*}}add -gline-tables-only
// SLOW: warning: warptally: device code is not optimised{{.*}}add -O2 or -O3
// OLD: error: warptally: kernels must be built for sm_75 or later, not for 'sm_70'

__global__ void kernel(float *out) {
  out[threadIdx.x] = 1;
}
