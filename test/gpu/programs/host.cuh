// The parts of the program that tries CUDA's host calls. All that it prints is the same on any GPU.
#pragma once

#include "check.cuh"

// Prints the call and its status, and says so if the last error differs.
#define TRY(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) ((__VA_ARGS__), show(#__VA_ARGS__, cudaPeekAtLastError()))
#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

inline void show(const char *call, cudaError_t status) {
  cudaError_t last = cudaGetLastError();
  printf("%s: %s", call, cudaGetErrorName(status));
  if (last != status)
    printf(", last error %s", cudaGetErrorName(last));
  puts("");
}

// Every file that launches this has its own copy.
template <int Factor> __global__ void scale_and_add(int *value, int term) {
  *value = *value * Factor + term;
}

// Appends a decimal digit, so that the value tells the order in which work ran.
inline void append(int *value, int digit, cudaStream_t stream = nullptr) {
  scale_and_add<10><<<1, 1, 0, stream>>>(value, digit);
}

inline int *new_value() {
  int *value = nullptr;
  OK(cudaMalloc(&value, sizeof *value));
  OK(cudaMemset(value, 0, sizeof *value));
  OK(cudaDeviceSynchronize());
  return value;
}

// Reads the value once all work is done, and clears it.
inline int take(int *value) {
  int result = 0;
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost));
  OK(cudaMemset(value, 0, sizeof *value));
  OK(cudaDeviceSynchronize());
  return result;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  OK(cudaEventCreateWithFlags(&event, flags));
  return event;
}

void allocations();
void pools();
void copies();
void boxes();
void symbols();
void streams();
void waiting();
void spinning();
void captures();
void graphs();
