// A block that waits for the one before polls once, however the CPU's threads are scheduled.
// RUN: %cpu_cc %s -o %t && %cpu --exact --cpu-threads 4 -o %t.profile %t | grep -x 64
// RUN: warptally report --format csv %t.profile \
// RUN:   | awk -F, '$1 == "memory" && $6 == "load" { print $12 }' | grep -x 63

#include <cstdio>

__global__ void count_up(volatile int *sums) {
  int before = 0;
  while (blockIdx.x && !(before = sums[blockIdx.x - 1])) {
  }
  for (long long start = clock64(); clock64() - start < 1000000;) {
  }
  sums[blockIdx.x] = before + 1;
}

int main() {
  int *sums = nullptr;
  cudaMallocManaged(&sums, 64 * sizeof(int));
  cudaMemset(sums, 0, 64 * sizeof(int));
  count_up<<<64, 1>>>(sums);
  cudaDeviceSynchronize();
  printf("%d\n", sums[63]);
  cudaFree(sums);
}
