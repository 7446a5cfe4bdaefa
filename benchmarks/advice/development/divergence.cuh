#include <numeric>

// Hashes even and odd keys by different rounds. The edit gives each warp keys of one parity.
__device__ __forceinline__ unsigned even_rounds(unsigned key, int rounds) {
  for (int round = 0; round < rounds; round++)
    key = mix(key + round);
  return key;
}

__device__ __forceinline__ unsigned odd_rounds(unsigned key, int rounds) {
  for (int round = 0; round < rounds; round++)
    key = (key ^ key >> 11) * 0x2c9277b5U + (key >> 5 ^ key << 9);
  return key;
}

__global__ void parity_before(const unsigned *keys, unsigned *out, int rounds) {
  int i = global_x();
  unsigned key = keys[i];
  if (i % 2 == 0)                   // edit: parity
    key = even_rounds(key, rounds); // edit: parity
  else
    key = odd_rounds(key, rounds); // edit: parity
  out[i] = key;
}

__global__ void parity_after(const unsigned *keys, unsigned *out, int rounds) {
  int i = blockIdx.x * 256 + threadIdx.x % 128 * 2 + threadIdx.x / 128;
  unsigned key = keys[i];
  if (i % 2 == 0)
    key = even_rounds(key, rounds);
  else
    key = odd_rounds(key, rounds);
  out[i] = key;
}

PAIR(parity, "divergence") {
  int n = bench.size(1 << 21, 512), rounds = bench.size(96, 8);
  unsigned *keys = bench.integers(n), *out = bench.output<unsigned>(n);
  bench.run([=] { parity_before<<<n / 256, 256>>>(keys, out, rounds); },
            [=] { parity_after<<<n / 256, 256>>>(keys, out, rounds); });
}

// Grows populations, each for its own number of steps. The edit visits each block's in the order of
// their steps, which the host has sorted.
__global__ void growth_before(const float *start, const int *steps, float *out) {
  int i = global_x(), count = steps[i];
  float x = start[i];
  for (int step = 0; step < count; step++) // edit: growth
    x += 0.01F * x * (1 - x) * (x + 0.2F);
  out[i] = x;
}

__global__ void growth_after(const float *start, const int *steps, const int *order, float *out) {
  int i = order[global_x()], count = steps[i];
  float x = start[i];
  for (int step = 0; step < count; step++)
    x += 0.01F * x * (1 - x) * (x + 0.2F);
  out[i] = x;
}

PAIR(growth, "divergence") {
  int n = bench.size(1 << 20, 512), most = bench.size(1024, 32);
  auto steps_of = [=](int i) { return static_cast<int>(mix(i) % most); };
  std::vector<int> sorted(n);
  std::iota(sorted.begin(), sorted.end(), 0);
  for (auto block = sorted.begin(); block != sorted.end(); block += 256)
    std::sort(block, block + 256, [=](int a, int b) { return steps_of(a) < steps_of(b); });
  int *steps = bench.input<int>(n, steps_of);
  int *order = bench.input<int>(n, [&](int i) { return sorted[i]; });
  float *start = bench.floats(n, 0.01F, 0.2F), *out = bench.output(n, 1e-5);
  bench.run([=] { growth_before<<<n / 256, 256>>>(start, steps, out); },
            [=] { growth_after<<<n / 256, 256>>>(start, steps, order, out); });
}

// Hashes the quarter of the keys that pass a filter. The edit first packs a block's into a queue.
__global__ void sieve_before(const unsigned *keys, unsigned *out, int rounds) {
  unsigned key = keys[global_x()];
  if (key % 4 == 0)                             // edit: sieve
    out[global_x()] = even_rounds(key, rounds); // edit: sieve
}

__global__ void sieve_after(const unsigned *keys, unsigned *out, int rounds) {
  __shared__ int queue[256];
  __shared__ unsigned length;
  if (threadIdx.x == 0)
    length = 0;
  __syncthreads();
  if (keys[global_x()] % 4 == 0)
    queue[atomicAdd(&length, 1)] = global_x();
  __syncthreads();
  if (threadIdx.x < length) {
    int i = queue[threadIdx.x];
    out[i] = even_rounds(keys[i], rounds);
  }
}

PAIR(sieve, "divergence") {
  int n = bench.size(1 << 22, 512), rounds = bench.size(96, 8);
  unsigned *keys = bench.integers(n), *out = bench.output<unsigned>(n);
  bench.run([=] { sieve_before<<<n / 256, 256>>>(keys, out, rounds); },
            [=] { sieve_after<<<n / 256, 256>>>(keys, out, rounds); });
}
