// Times each kernel of kernels.cuh. Prints its name, its median time in microseconds, and a hash of
// every bit of its output.
#include "kernels.cuh"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr int elements = 1 << 26;
constexpr int side = 1 << 13;
constexpr int repeats = 9;

void check(cudaError_t error) {
  if (error != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
    exit(1);
  }
}

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3bU;
  x = (x ^ x >> 16) * 0x45d9f3bU;
  return x ^ x >> 16;
}

// Rows of the sparse matrix have 16 entries on average, and from 1 to 31.
__global__ void fill(float *x, float *y, int *random, int *starts) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = static_cast<float>(scramble(3 * i) % 4096) / 4093;
  y[i] = static_cast<float>(scramble(3 * i + 1) % 4096) / 4093;
  random[i] = static_cast<int>(scramble(3 * i + 2) >> 1);
  starts[i] = static_cast<int>(16 * i + scramble(i) % 16);
}

__global__ void hash(const unsigned *words, unsigned *sum) {
  unsigned part = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < elements;
       i += gridDim.x * blockDim.x)
    part += scramble(words[i] ^ scramble(i));
  atomicAdd(sum, part);
}

template <typename T> T *allocate(size_t count) {
  T *buffer = nullptr;
  check(cudaMalloc(&buffer, count * sizeof(T)));
  check(cudaMemset(buffer, 0, count * sizeof(T)));
  return buffer;
}

// `launch` takes the buffer to write to. The events enclose all that a counted launch puts on the
// stream; the memset ahead of them keeps the GPU busy while the host gets that ready.
template <typename Out, typename Launch> void measure(const char *name, Launch launch) {
  auto *out = allocate<unsigned>(elements + 1);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float ms[repeats];
  for (float &each : ms) {
    check(cudaMemsetAsync(out, 0, elements * sizeof *out));
    check(cudaEventRecord(start));
    launch(reinterpret_cast<Out *>(out));
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&each, start, stop));
  }
  std::sort(ms, ms + repeats);
  unsigned sum = 0;
  hash<<<1024, 256>>>(out, out + elements);
  check(cudaMemcpy(&sum, out + elements, sizeof sum, cudaMemcpyDeviceToHost));
  printf("%s %.1f %08x\n", name, 1000 * ms[repeats / 2], sum);
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  check(cudaFree(out));
}

} // namespace

int main() {
  auto *x = allocate<float>(elements);
  auto *y = allocate<float>(elements);
  auto *random = allocate<int>(elements);
  auto *starts = allocate<int>(elements);
  constexpr int blocks = elements / 256;
  fill<<<blocks, 256>>>(x, y, random, starts);

  constexpr int order = 2048;
  constexpr int rows = elements / 32;
  constexpr int bodies = 1 << 16;
  const dim3 tiles(order / tile, order / tile);
  const dim3 full(tile, tile);
  const dim3 flat(tile, 8);
  measure<float>("streaming", [&](float *out) { streaming<<<blocks, 256>>>(x, y, out, elements); });
  measure<float>("gather", [&](float *out) { gather<<<blocks, 256>>>(x, random, out, elements); });
  measure<float>("transpose", [&](float *out) {
    transpose<<<dim3(side / tile, side / tile), flat>>>(x, out, side);
  });
  measure<float>("naive_product",
                 [&](float *out) { naive_product<<<tiles, full>>>(x, y, out, order); });
  measure<float>("tiled_product",
                 [&](float *out) { tiled_product<<<tiles, full>>>(x, y, out, order); });
  measure<float>("stencil",
                 [&](float *out) { stencil<<<dim3(side / tile, side / 8), flat>>>(x, out, side); });
  measure<float>("reduction", [&](float *out) { reduction<<<blocks / 2, 256>>>(x, out); });
  measure<int>("escape_time", [&](int *out) {
    escape_time<<<dim3(4096 / tile, 4096 / 8), flat>>>(out, 4096, 512);
  });
  measure<float>("sparse_product", [&](float *out) {
    sparse_product<<<rows / 256, 256>>>(starts, random, x, y, out, rows);
  });
  measure<float4>("n_body", [&](float4 *out) {
    n_body<<<bodies / 256, 256>>>(reinterpret_cast<float4 *>(x), out, bodies);
  });
  measure<int>("histogram", [&](int *out) { histogram<<<2048, 256>>>(random, out, elements); });
  measure<float>("scan", [&](float *out) { scan<<<blocks, 256>>>(x, out); });

  check(cudaFree(x));
  check(cudaFree(y));
  check(cudaFree(random));
  check(cudaFree(starts));
}
