// Measures the latencies and rates that the advisor's time model takes for a GPU's.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr size_t buffer_bytes = size_t{512} << 20;
constexpr int line_words = 32;

void check(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  fprintf(stderr, "units: %s\n", cudaGetErrorString(error));
  exit(1);
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

// The SM cycles of the quickest of several launches.
template <typename Launch> double cycles_of(Launch launch) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float least = 1e30f;
  for (int round = 0; round < 4; round++) {
    check(cudaEventRecord(start));
    launch(round);
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    least = std::min(least, milliseconds);
  }
  return static_cast<double>(least) * attribute(cudaDevAttrClockRate);
}

__global__ void nothing() {}

__global__ void chase(unsigned *next, int steps) {
  unsigned at = next[1];
  for (int i = 0; i < steps; i++)
    at = next[at];
  next[1] = at;
}

__global__ void sweep(const float4 *in, float *out, size_t count, int passes) {
  float sum = 0;
  for (int pass = 0; pass < passes; pass++)
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
      float4 four = __ldcg(in + i);
      sum += four.x + four.y + four.z + four.w;
    }
  if (sum < 0)
    *out = sum;
}

__global__ void copy(const float4 *__restrict__ in, float4 *__restrict__ out) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __ldg(in + i);
}

__global__ void add(float *sums, unsigned mask, unsigned stride) {
  atomicAdd(sums + (blockIdx.x * blockDim.x + threadIdx.x) * stride % (mask + 1), 1.0f);
}

void measure_latency(const char *level, unsigned *buffer, size_t bytes) {
  constexpr int steps = 40000;
  std::vector<unsigned> order(bytes / sizeof(unsigned) / line_words);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::minstd_rand(order.size()));
  std::vector<unsigned> next(bytes / sizeof(unsigned));
  for (size_t i = 0; i < order.size(); i++)
    next[order[i] * line_words] = order[(i + 1) % order.size()] * line_words;
  check(cudaMemcpy(buffer, next.data(), bytes, cudaMemcpyHostToDevice));
  printf("%-36s %8.1f cycles\n", level,
         cycles_of([&](int) { chase<<<1, 1>>>(buffer, steps); }) / steps);
}

void measure_bandwidths(float4 *buffer) {
  int sms = attribute(cudaDevAttrMultiProcessorCount);
  auto *sum = reinterpret_cast<float *>(buffer);
  constexpr int passes = 50;
  size_t cached = attribute(cudaDevAttrL2CacheSize) / 4;
  auto sectors_from_l2 = [&](int blocks) {
    return static_cast<double>(cached) / 32 * passes / cycles_of([&](int) {
             sweep<<<blocks, 1024>>>(buffer, sum, cached / sizeof *buffer, passes);
           });
  };
  printf("%-36s %8.2f sectors a cycle and SM\n", "L2, to all SMs", sectors_from_l2(2 * sms) / sms);
  printf("%-36s %8.2f sectors a cycle\n", "L2, to one SM", sectors_from_l2(1));
  size_t half = buffer_bytes / 2 / sizeof *buffer;
  double peak = 2.0 * attribute(cudaDevAttrMemoryClockRate) / attribute(cudaDevAttrClockRate) *
                attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
  printf("%-36s %8.2f of its peak\n", "DRAM, copying",
         buffer_bytes / peak /
             cycles_of([&](int) { copy<<<half / 256, 256>>>(buffer, buffer + half); }));
}

void measure_atomics(float *buffer) {
  constexpr int lanes = 1 << 22;
  auto cycles = [&](unsigned mask, unsigned stride) {
    return cycles_of([&](int) { add<<<lanes / 256, 256>>>(buffer, mask, stride); }) / lanes;
  };
  printf("%-36s %8.2f cycles a lane\n", "atomics at one address", cycles(0, 0));
  printf("%-36s %8.4f cycles a lane\n", "atomics, each in its own sector",
         cycles((1 << 21) - 1, 1031));
}

} // namespace

int main() {
  void *buffer = nullptr;
  check(cudaMalloc(&buffer, buffer_bytes));
  measure_latency("a load from L1", static_cast<unsigned *>(buffer), 16 << 10);
  measure_latency("a load from L2", static_cast<unsigned *>(buffer), 4 << 20);
  measure_latency("a load from DRAM", static_cast<unsigned *>(buffer), 256 << 20);
  check(cudaMemset(buffer, 0, buffer_bytes));
  measure_bandwidths(static_cast<float4 *>(buffer));
  measure_atomics(static_cast<float *>(buffer));
  constexpr int blocks = 1 << 20;
  printf("%-36s %8.2f cycles\n", "starting a block",
         cycles_of([](int) { nothing<<<blocks, 32>>>(); }) / blocks);
  check(cudaFree(buffer));
}
