// The host's floating-point settings and the kernel's stay apart.
// RUN: %cpu_cc %s -o %t && %cpu -o %t.profile %t | FileCheck %s
// CHECK: 0x1p+0 0x1p-140 inf, and the host's settings are as they were

#include <cfenv>
#include <cstdio>
#include <xmmintrin.h>

__global__ void compute(float *values, float one, float tiny) {
  values[0] = one + tiny;
  values[1] = tiny * tiny;
  values[2] = one / (one - 1);
}

int main() {
  float *values = nullptr;
  cudaMallocManaged(&values, 3 * sizeof(float));
  fesetround(FE_UPWARD);
  feenableexcept(FE_DIVBYZERO);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  unsigned before = _mm_getcsr() & ~_MM_EXCEPT_MASK;
  compute<<<1, 1>>>(values, 1, 0x1p-70F);
  cudaDeviceSynchronize();
  bool is_kept = (_mm_getcsr() & ~_MM_EXCEPT_MASK) == before;
  printf("%a %a %a, and the host's settings are %s\n", values[0], values[1], values[2],
         is_kept ? "as they were" : "changed");
  cudaFree(values);
}
