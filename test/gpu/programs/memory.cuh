// What the cases of memory.cu share. Their buffers are large, and their kernels touch little.
#pragma once

#include "check.cuh"

constexpr size_t mib = size_t{1} << 20;
constexpr int mib_words = mib / sizeof(int);

// Both ends of a buffer of one MiB.
static __device__ int end_index() {
  return threadIdx.x ? mib_words - 1 : 0;
}

static __global__ void bump(int *p) {
  p[end_index()]++;
}

static __global__ void add(int *to, const int *from) {
  to[end_index()] += from[end_index()];
}

inline int *fresh(size_t bytes = mib) {
  int *p = nullptr;
  OK(cudaMalloc(&p, bytes)); // @fresh
  return p;
}

inline void work_on(int *p, int launches) {
  for (int i = 0; i < launches; i++)
    bump<<<1, 2>>>(p); // @work_on
}

template <typename... Pointers> void free_all(Pointers... pointers) {
  (OK(cudaFree(pointers)), ...); // @free_all
}

// memory_far.cu. The last three have the names of libraries, which is all that the plugin goes by.
void obtain_far(int **p, size_t bytes);
extern "C" void cublasStandIn(int *p);
extern "C" void cusparseStandInDescribe(int *p);
extern "C" void cusparseStandInRun(int *p);
