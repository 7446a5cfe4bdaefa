// Divides each row of 256 by its sum. The edit sums with shuffles where one thread did it alone.
__global__ void row_share_before(const float *in, float *out) {
  __shared__ float row[256];
  __shared__ float total;
  float value = in[global_x()];
  row[threadIdx.x] = value;
  __syncthreads();
  if (threadIdx.x == 0) { // edit: row_share
    float sum = 0;
    for (int i = 0; i < 256; i++) // edit: row_share
      sum += row[i];              // edit: row_share
    total = sum;
  }
  __syncthreads(); // edit: row_share
  out[global_x()] = value / total;
}

__global__ void row_share_after(const float *in, float *out) {
  __shared__ float partial[8];
  float value = in[global_x()];
  out[global_x()] = value / block_sum(value, partial);
}

PAIR(row_share, "warp-balance") {
  int rows = bench.size(65536, 4);
  float *in = bench.floats(rows * 256), *out = bench.output(rows * 256, 1e-5);
  bench.run([=] { row_share_before<<<rows, 256>>>(in, out); },
            [=] { row_share_after<<<rows, 256>>>(in, out); });
}

// Scores each vector of 256 against all queries. The edit replaces a tree of barriers by shuffles.
__global__ void scores_before(const float *vectors, const float *queries, float *out, int count) {
  __shared__ float terms[256];
  int t = threadIdx.x;
  float mine = vectors[global_x()];
  for (int q = 0; q < count; q++) {
    terms[t] = mine * queries[q * 256 + t];
    __syncthreads();                            // edit: scores
    for (int half = 128; half > 0; half /= 2) { // edit: scores
      if (t < half)                             // edit: scores
        terms[t] += terms[t + half];            // edit: scores
      __syncthreads();                          // edit: scores
    }
    if (t == 0)
      out[blockIdx.x * count + q] = terms[0];
  }
}

__global__ void scores_after(const float *vectors, const float *queries, float *out, int count) {
  __shared__ float partial[2][8];
  int t = threadIdx.x;
  float mine = vectors[global_x()];
  for (int q = 0; q < count; q++) {
    float sum = block_sum(mine * queries[q * 256 + t], partial[q & 1]);
    if (t == 0)
      out[blockIdx.x * count + q] = sum;
  }
}

PAIR(scores, "warp-balance") {
  int n = bench.size(sms * 32, 3), count = bench.size(32, 3);
  float *vectors = bench.floats(n * 256), *queries = bench.floats(count * 256);
  float *out = bench.output(n * count, 1e-5);
  bench.run([=] { scores_before<<<n, 256>>>(vectors, queries, out, count); },
            [=] { scores_after<<<n, 256>>>(vectors, queries, out, count); });
}

// Digests 2,048 keys again and again, salted by the last digest. Each warp took one of eight uneven
// buckets; the edit deals the keys out over the whole block.
__global__ void digest_before(const unsigned *keys, const int *starts, unsigned *out, int rounds) {
  __shared__ unsigned partial[2][8];
  const unsigned *mine = keys + blockIdx.x * 2048;
  int warp = threadIdx.x / 32, first = starts[warp] + threadIdx.x % 32, end = starts[warp + 1];
  unsigned salt = 1;
  for (int round = 0; round < rounds; round++) {
    unsigned sum = 0;
    for (int i = first; i < end; i += 32)      // edit: digest
      sum += mix(mix(mix(mine[i] ^ salt)));    // edit: digest
    salt = block_sum(sum, partial[round & 1]); // edit: digest
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = salt;
}

__global__ void digest_after(const unsigned *keys, const int *starts, unsigned *out, int rounds) {
  __shared__ unsigned partial[2][8];
  const unsigned *mine = keys + blockIdx.x * 2048;
  int first = starts[0] + threadIdx.x, end = starts[8];
  unsigned salt = 1;
  for (int round = 0; round < rounds; round++) {
    unsigned sum = 0;
    for (int i = first; i < end; i += 256)
      sum += mix(mix(mix(mine[i] ^ salt)));
    salt = block_sum(sum, partial[round & 1]);
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = salt;
}

PAIR(digest, "warp-balance") {
  int blocks = bench.size(sms, 2), rounds = bench.size(128, 3);
  unsigned *keys = bench.integers(blocks * 2048), *out = bench.output<unsigned>(blocks);
  int *starts = bench.input<int>(9, [](int i) { return i * 128 + (i > 2 ? 1024 : 0); });
  bench.run([=] { digest_before<<<blocks, 256>>>(keys, starts, out, rounds); },
            [=] { digest_after<<<blocks, 256>>>(keys, starts, out, rounds); });
}
