// A buffer's last use is a call to cuBLAS, on a stream of its own. Prints "ok" or "WRONG", and the
// MiB released before the frees.
#include "check.cuh"
#include <cublas_v2.h>
#include <warptally/early_free.h>

int main() {
  constexpr int n = 4096;
  constexpr size_t bytes = sizeof(float) * n * n;
  static size_t released;
  wt_on_release([](size_t count, void *) { released += count; }, nullptr);
  std::vector<float> ones(size_t{n} * n, 1);
  cublasHandle_t handle = nullptr;
  cudaStream_t stream = nullptr;
  float *factor = nullptr, *product = nullptr, *junk = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaMalloc(&factor, bytes));
  OK(cudaMalloc(&product, bytes));
  bool is_right = !cublasCreate(&handle) && !cublasSetStream(handle, stream) &&
                  !cublasSetVector(n * n, sizeof(float), ones.data(), 1, factor, 1);
  OK(cudaMemset(product, 0, bytes));
  OK(cudaDeviceSynchronize());
  const float one = 1;
  for (int round = 0; round < 20; round++)
    is_right &= !cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, factor, n, factor, n,
                             &one, product, n);
  OK(cudaMalloc(&junk, bytes));
  size_t seen = released;
  OK(cudaMemset(junk, 0, bytes));
  OK(cudaDeviceSynchronize());
  float last = 0;
  OK(cudaMemcpy(&last, product + n * n - 1, sizeof last, cudaMemcpyDeviceToHost));
  for (float *buffer : {factor, product, junk})
    OK(cudaFree(buffer));
  printf("%s %zu\n", is_right && last == 20 * n ? "ok" : "WRONG", seen >> 20);
}
