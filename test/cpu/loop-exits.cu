// As on a GPU, lanes run a loop's side exits in the turn that takes them, and meet again behind its
// main exit. Each check gives a line, its requests and its lanes.
// RUN: %cpu_cc %s -o %t && %cpu --exact --quiet -o %t.profile %t
// RUN: warptally report --format csv %t.profile \
// RUN:   | awk -F, '$1 == "memory" { print $4, $12, $13 }' | sort -n | FileCheck %s

__global__ void search(volatile int *out, unsigned turns, unsigned last) {
  unsigned i = 0;
#pragma unroll 1
  do {
    if (threadIdx.x % 8 == i) {
      // CHECK: [[@LINE+1]] 3 12
      out[threadIdx.x] = 1;
      break;
    }
    if (threadIdx.x == last - 8 * i) {
      // CHECK: [[@LINE+1]] 3 3
      reinterpret_cast<volatile char *>(out)[256 + threadIdx.x] = 1;
      return;
    }
  } while (++i < turns);
  // CHECK: [[@LINE+1]] 1 29
  reinterpret_cast<volatile short *>(out)[64 + threadIdx.x] = 1;
}

int main() {
  int *out = nullptr;
  cudaMalloc(&out, 128 * sizeof(int));
  search<<<1, 32>>>(out, 3, 31);
  return cudaFree(out);
}
