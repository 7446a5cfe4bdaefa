#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define OK(call) require_success(call, __LINE__)

inline void require_success(cudaError_t status, int line) {
  if (status != cudaSuccess) {
    printf("line %d: %s\n", line, cudaGetErrorName(status));
    exit(99);
  }
}

constexpr int buffer_words = 1 << 14;

// Distinct values that round differently under a fused multiply-add.
inline float *new_buffer() {
  std::vector<float> host(buffer_words);
  for (int i = 0; i < buffer_words; i++)
    host[i] = static_cast<float>(i % 977) / 971 + 0.1F;
  float *buffer = nullptr;
  OK(cudaMalloc(&buffer, buffer_words * sizeof(float)));
  OK(cudaMemcpy(buffer, host.data(), buffer_words * sizeof(float), cudaMemcpyHostToDevice));
  return buffer;
}

// Prints a hash of every bit of the buffer, and frees it.
inline void finish(float *buffer) {
  std::vector<unsigned> host(buffer_words);
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(host.data(), buffer, buffer_words * sizeof(float), cudaMemcpyDeviceToHost));
  unsigned hash = 0;
  for (unsigned word : host)
    hash = hash * 31 + word;
  printf("result %08x\n", hash);
  OK(cudaFree(buffer));
}
