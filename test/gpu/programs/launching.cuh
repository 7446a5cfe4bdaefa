#pragma once

#include "check.cuh"

#include <atomic>
#include <dlfcn.h>
#include <thread>

// The same function, but as code built without the plugin calls it.
#define UNHOOKED(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_DEFAULT, #name))

// Each warp of these makes one request to load, and one to store.
template <int Name> __global__ void add(int *sums, int amount) {
  sums[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

// Gives up after some seconds, so that a failure is no hang.
__global__ void hold(const volatile int *gate, int *sums) {
  long long start = clock64();
  while (!*gate && clock64() - start < 1LL << 33) {
  }
  *sums = *sums * 10 + *gate;
}

inline int *new_sums() {
  int *sums = nullptr;
  OK(cudaMalloc(&sums, buffer_words * sizeof(int)));
  OK(cudaMemset(sums, 0, buffer_words * sizeof(int)));
  OK(cudaDeviceSynchronize());
  return sums;
}

// Prints the first sum.
inline void show(const int *sums) {
  int first = 0;
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(&first, sums, sizeof first, cudaMemcpyDeviceToHost));
  printf("%d\n", first);
}

inline cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

// Captures this thread's default stream.
template <typename Work>
cudaGraph_t capture(Work work, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaGraph_t graph = nullptr;
  OK(cudaStreamBeginCapture(nullptr, mode));
  work();
  OK(cudaStreamEndCapture(nullptr, &graph));
  return graph;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphInstantiate(&executable, graph));
  return executable;
}

inline void replay(cudaGraphExec_t executable, int times = 1) {
  for (int i = 0; i < times; i++)
    OK(cudaGraphLaunch(executable, nullptr));
}

// The parameters of a node that runs one of `add`.
class Adding {
public:
  Adding(void (*kernel)(int *, int), int *sums, int amount, unsigned blocks = 1)
      : sums(sums), amount(amount),
        node{reinterpret_cast<void *>(kernel), blocks, 32, 0, arguments, nullptr} {}
  const cudaKernelNodeParams *get() const { return &node; }

private:
  int *sums;
  int amount;
  void *arguments[2] = {static_cast<void *>(&sums), &amount};
  cudaKernelNodeParams node;
};
