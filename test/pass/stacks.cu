// A twin calls clones only if ptxas can work out how much stack it needs. The linker says when not.
// RUN: %device_ir -fgpu-rdc %s > %t.ll
// RUN: cat %t.ll | %sites | grep 'overflow the stack' | cut -d' ' -f1 | uniq \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: llc -mcpu=sm_90 -mattr=+ptx80 %t.ll -o %t.ptx && ptxas -c -arch sm_90 %t.ptx -o %t.o
// RUN: nvlink -arch sm_90 %t.o -o %t.cubin 2>&1 | grep -oP "(?<='__wt_twin_)\w+" | sort \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not={{.}}
// CHECK: alike
// CHECK: recursive

// NOLINTBEGIN(bugprone-dynamic-static-initializers, misc-no-recursion)
__device__ int (*of_integer)(long);
__device__ double (*of_pair)(int, int);

// To ptxas, this could be calling itself.
__device__ float calls_alike(float *cell) {
  return *cell + static_cast<float>(of_integer(1));
}

__device__ double calls_other(double *cell) {
  return *cell + of_pair(1, 2);
}

__device__ double add(int a, int b) {
  return a + b;
}

__device__ float (*first)(float *) = calls_alike;
__device__ double (*second)(double *) = calls_other;
__device__ double (*third)(int, int) = add;

__device__ __noinline__ int depth(int n) {
  return n < 2 ? n : depth(n - 1) * depth(n - 2) + 1;
}
// NOLINTEND(bugprone-dynamic-static-initializers, misc-no-recursion)

extern "C" __global__ void alike(float *out) {
  *out = first(out);
}

extern "C" __global__ void other(double *out) {
  *out = second(out);
}

extern "C" __global__ void recursive(int *out) {
  *out = depth(*out);
}
