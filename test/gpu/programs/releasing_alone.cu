// A program that makes no stream and no thread, where a release may wait for the whole device. The
// thread's own stream needs no making, and its kernel waits for the host. Prints "ok", and
// the MiB released.
#include "check.cuh"
#include <warptally/early_free.h>

__global__ void wait_for(const volatile int *flag) {
  while (!*flag) {
  }
}

int main() {
  constexpr size_t bytes = size_t{1} << 20;
  static size_t released;
  wt_on_release([](size_t count, void *) { released += count; }, nullptr);
  int *flag = nullptr, *first = nullptr, *second = nullptr;
  OK(cudaMallocHost(&flag, sizeof *flag));
  *flag = 0;
  OK(cudaMalloc(&first, bytes));
  OK(cudaMalloc(&second, bytes));
  OK(cudaMemset(first, 0, bytes));
  OK(cudaDeviceSynchronize());
  wait_for<<<1, 1, 0, cudaStreamPerThread>>>(flag);
  bool are_apart = first != second; // The last use of both, which queues nothing.
  OK(cudaStreamQuery(cudaStreamPerThread) == cudaErrorNotReady ? cudaSuccess : cudaErrorUnknown);
  *const_cast<volatile int *>(flag) = 1;
  OK(cudaDeviceSynchronize());
  printf("%s %zu\n", are_apart ? "ok" : "WRONG", released / bytes);
}
