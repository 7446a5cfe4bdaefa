// From source to finding: a load counts where the machine makes it, and atomics that ptxas combines
// contend only if all warps have one address.
// RUN: %cpu_cc %s -o %t
// RUN: %cpu --exact -o %t.profile %t 2>&1 | FileCheck %s --implicit-check-not=contention
// RUN: warptally report --format json %t.profile \
// RUN:   | jq -r '.kernels[].lines[] | select(.memory[0]) | "\(.line): \(.memory[0].requests) requests"' \
// RUN:   | FileCheck %s --check-prefix=LINES

__global__ void one_counter(int *counter) {
  // CHECK: counts.cu:[[#@LINE+1]]: atomic contention
  atomicAdd(counter, 1);
}

__global__ void counter_for_each_block(int *counters) {
  atomicAdd(counters + blockIdx.x, 1);
}

// Of eight warps only the first enters the loop, and the back end moves the load there.
__global__ void sunk(int *data, unsigned end) {
  // LINES: [[#@LINE+1]]: 1 requests
  int step = data[1024 + threadIdx.x];
#pragma unroll 1
  for (unsigned at = threadIdx.x; at < end; at += 32)
    data[at] ^= step;
}

int main() {
  int *data = nullptr;
  cudaMalloc(&data, 2048 * sizeof(int));
  one_counter<<<256, 256>>>(data);
  counter_for_each_block<<<256, 256>>>(data);
  sunk<<<1, 256>>>(data, 32);
  return cudaFree(data);
}
