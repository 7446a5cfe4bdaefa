// Libraries come and go with their kernels and variables, and leave alone a template that the
// program has too. Each thread may have its own default stream.
// RUN: %plain_cc -Xclang -fgpu-default-stream=per-thread \
// RUN:   -fPIC -shared -DCUDA_API_PER_THREAD_DEFAULT_STREAM -DLIBRARY %s -o %t.a.so
// RUN: cp %t.a.so %t.b.so
// RUN: %plain_cc -rdynamic %s -o %t
// RUN: %preload %t %t.a.so %t.b.so | FileCheck %s
// RUN: %preload WARPTALLY_CPU_QUEUE=deferred %t %t.a.so %t.b.so | FileCheck %s

#include <cstdio>
#include <dlfcn.h>

template <int Factor> __global__ void scale(int *value) {
  *value *= Factor;
}

#ifdef LIBRARY
static __device__ int calls = 1;

static __global__ void add_calls(int *value) {
  *value += calls++;
}

extern "C" bool step(int *value) {
  scale<10><<<1, 1>>>(value);
  add_calls<<<1, 1>>>(value);
  unsigned long long ids[2] = {};
  cudaStreamGetId(nullptr, &ids[0]);
  cudaStreamGetId(cudaStreamPerThread, &ids[1]);
  return ids[0] == ids[1];
}
#else
static void *open_and_step(const char *path, int *value) {
  void *library = dlopen(path, RTLD_NOW);
  if (!reinterpret_cast<bool (*)(int *)>(dlsym(library, "step"))(value))
    puts("not the thread's own stream");
  return library;
}

int main(int, char **argv) {
  int *value = nullptr;
  cudaMallocManaged(&value, sizeof *value);
  *value = 0;
  void *first = open_and_step(argv[1], value);
  open_and_step(argv[2], value);
  dlclose(first);
  open_and_step(argv[2], value);
  open_and_step(argv[1], value);
  scale<10><<<1, 1>>>(value);
  cudaDeviceSynchronize();
  // CHECK-NOT: stream
  // CHECK: 11210 cudaSuccess
  printf("%d %s\n", *value, cudaGetErrorName(cudaGetLastError()));
}
#endif
