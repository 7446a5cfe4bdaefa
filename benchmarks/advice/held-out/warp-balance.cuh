// How far each of 128 prices lies below the highest so far. The edit finds the running maximum by
// shuffles, where one thread walked the series.
__global__ void drawdown_before(const float *prices, float *out) {
  __shared__ float highest[128];
  float price = prices[global_x()];
  highest[threadIdx.x] = price;
  __syncthreads();                // edit: drawdown
  if (threadIdx.x == 0)           // edit: drawdown
    for (int k = 1; k < 128; k++) // edit: drawdown
      highest[k] = fmaxf(highest[k], highest[k - 1]);
  __syncthreads(); // edit: drawdown
  out[global_x()] = highest[threadIdx.x] - price;
}

__global__ void drawdown_after(const float *prices, float *out) {
  __shared__ float highest[4];
  float price = prices[global_x()], high = price;
#pragma unroll
  for (int step = 1; step < 32; step *= 2)
    high = fmaxf(high, __shfl_up_sync(all_lanes, high, step));
  if (threadIdx.x % 32 == 31)
    highest[threadIdx.x / 32] = high;
  __syncthreads();
#pragma unroll
  for (unsigned warp = 0; warp < 3; warp++)
    high = fmaxf(high, warp < threadIdx.x / 32 ? highest[warp] : high);
  out[global_x()] = high - price;
}

PAIR(drawdown, "warp-balance") {
  int series = bench.size(60000, 3);
  float *prices = bench.floats(series * 128, 10, 20), *out = bench.output(series * 128);
  bench.run([=] { drawdown_before<<<series, 128>>>(prices, out); },
            [=] { drawdown_after<<<series, 128>>>(prices, out); });
}

__device__ __forceinline__ unsigned pad_word(unsigned seed) {
#pragma unroll
  for (int round = 0; round < 4; round++)
    seed = mix(seed + round);
  return seed;
}

// Chains values through a table of 1,024 words that is made afresh for each epoch. The edit has
// the whole block make the table, where its first two warps did.
__global__ void rekey_before(const unsigned *in, unsigned *out, int epochs) {
  __shared__ unsigned table[1024];
  unsigned value = in[global_x()];
  for (int epoch = 0; epoch < epochs; epoch++) {
    if (threadIdx.x < 64)                          // edit: rekey
      for (int k = threadIdx.x; k < 1024; k += 64) // edit: rekey
        table[k] = pad_word(epoch * 1024 + k);
    __syncthreads(); // edit: rekey
    for (int k = 0; k < 16; k++)
      value = mix(value ^ table[(threadIdx.x + 61 * k) % 1024]);
    __syncthreads(); // edit: rekey
  }
  out[global_x()] = value;
}

__global__ void rekey_after(const unsigned *in, unsigned *out, int epochs) {
  __shared__ unsigned table[1024];
  unsigned value = in[global_x()];
  for (int epoch = 0; epoch < epochs; epoch++) {
    for (int k = threadIdx.x; k < 1024; k += 512)
      table[k] = pad_word(epoch * 1024 + k);
    __syncthreads();
    for (int k = 0; k < 16; k++)
      value = mix(value ^ table[(threadIdx.x + 61 * k) % 1024]);
    __syncthreads();
  }
  out[global_x()] = value;
}

PAIR(rekey, "warp-balance") {
  int blocks = bench.size(sms, 1), epochs = bench.size(120, 2);
  unsigned *in = bench.integers(blocks * 512), *out = bench.output<unsigned>(blocks * 512);
  bench.run([=] { rekey_before<<<blocks, 512>>>(in, out, epochs); },
            [=] { rekey_after<<<blocks, 512>>>(in, out, epochs); });
}
