// A naive matrix product. With an argument, that many blocks of 1,024 threads then pass over the
// result without changing it, to show what a large grid costs in memory.
#include "product.h"

#include <cstdlib>
#include <vector>

__global__ void product(const float *a, const float *b, float *c, int side) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < side; k++)
    sum += a[row * side + k] * b[k * side + column];
  c[row * side + column] = sum;
}

__global__ void sweep(float *c) {
  __shared__ float tile[12 * 1024];
  tile[threadIdx.x] = c[(blockIdx.x * blockDim.x + threadIdx.x) % ELEMENTS];
  __syncthreads();
  if (tile[blockDim.x - 1 - threadIdx.x] > 1e9F)
    c[threadIdx.x] = 0;
}

int main(int argc, char **argv) {
  std::vector<float> host(ELEMENTS);
  float *matrices[3];
  for (int i = 0; i < 3; i++) {
    fill(host.data(), 3 + 2 * i);
    cudaMalloc(&matrices[i], sizeof(float) * ELEMENTS);
    cudaMemcpy(matrices[i], host.data(), sizeof(float) * ELEMENTS, cudaMemcpyHostToDevice);
  }
  double start = seconds();
  product<<<dim3(SIDE / 16, SIDE / 16), dim3(16, 16)>>>(matrices[0], matrices[1], matrices[2],
                                                        SIDE);
  cudaDeviceSynchronize();
  double elapsed = seconds() - start;
  if (argc > 1)
    sweep<<<strtoul(argv[1], nullptr, 10), 1024>>>(matrices[2]);
  cudaMemcpy(host.data(), matrices[2], sizeof(float) * ELEMENTS, cudaMemcpyDeviceToHost);
  print_outcome(elapsed, host.data());
  for (float *matrix : matrices)
    cudaFree(matrix);
  return cudaGetLastError() != cudaSuccess;
}
