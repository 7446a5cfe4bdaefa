// nvcc launches through other calls than clang, and has managed variables.
// REQUIRES: nvcc
// RUN: nvcc -arch=sm_90 -cudart shared %s -o %t
// RUN: %preload %t | FileCheck %s
// CHECK: 15 15 managed cudaSuccess

#ifdef __NVCC__
#include <cstdio>

__managed__ int total = 3;

__global__ void add(int term) {
  total += term;
}

int main() {
  total += 2;
  add<<<1, 1>>>(10);
  int copy = 0;
  cudaPointerAttributes attributes;
  cudaMemcpyFromSymbol(&copy, total, sizeof copy);
  cudaPointerGetAttributes(&attributes, &total);
  printf("%d %d %s %s\n", total, copy, attributes.type == cudaMemoryTypeManaged ? "managed" : "?",
         cudaGetErrorName(cudaGetLastError()));
}
#endif
