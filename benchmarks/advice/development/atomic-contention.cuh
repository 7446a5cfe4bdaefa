// A dot product in which every thread adds to the result. The edit sums over the block first.
__global__ void dot_before(const float *a, const float *b, float *out, int n) {
  float sum = 0;
  for (int i = global_x(); i < n; i += grid_threads())
    sum += a[i] * b[i];
  atomicAdd(out, sum); // edit: dot
}

__global__ void dot_after(const float *a, const float *b, float *out, int n) {
  __shared__ float partial[8];
  float sum = 0;
  for (int i = global_x(); i < n; i += grid_threads())
    sum += a[i] * b[i];
  sum = block_sum(sum, partial);
  if (threadIdx.x == 0)
    atomicAdd(out, sum);
}

PAIR(dot, "atomic-contention") {
  int n = bench.size(1 << 24, 2000), blocks = bench.size(sms * 8, 2);
  float *a = bench.floats(n), *b = bench.floats(n), *out = bench.output(1, 1e-3);
  bench.run([=] { dot_before<<<blocks, 256>>>(a, b, out, n); },
            [=] { dot_after<<<blocks, 256>>>(a, b, out, n); });
}

// Each block sums weights by eight labels in shared memory. The edit keeps a copy for each lane.
__global__ void labels_before(const unsigned *labels, const float *weights, float *out, int n) {
  __shared__ float sums[8];
  if (threadIdx.x < 8)
    sums[threadIdx.x] = 0;
  __syncthreads();
  for (int i = global_x(); i < n; i += grid_threads())
    atomicAdd(&sums[labels[i]], weights[i]); // edit: labels
  __syncthreads();
  if (threadIdx.x < 8)
    out[blockIdx.x * 8 + threadIdx.x] = sums[threadIdx.x];
}

__global__ void labels_after(const unsigned *labels, const float *weights, float *out, int n) {
  __shared__ float sums[8][32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  sums[warp][lane] = 0;
  __syncthreads();
  for (int i = global_x(); i < n; i += grid_threads())
    atomicAdd(&sums[labels[i]][lane], weights[i]);
  __syncthreads();
  float sum = warp_sum(sums[warp][lane]);
  if (lane == 0)
    out[blockIdx.x * 8 + warp] = sum;
}

PAIR(labels, "atomic-contention") {
  int n = bench.size(1 << 24, 2000), blocks = bench.size(sms * 8, 2);
  unsigned *labels = bench.integers(n, 8);
  float *weights = bench.floats(n), *out = bench.output(blocks * 8, 1e-4);
  bench.run([=] { labels_before<<<blocks, 256>>>(labels, weights, out, n); },
            [=] { labels_after<<<blocks, 256>>>(labels, weights, out, n); });
}

// Deposits masses that are sorted by cell, about eight to each. The edit sums each run of a warp
// with shuffles, so that only its first lane adds.
__global__ void deposit_before(const int *cells, const float *masses, float *out) {
  int i = global_x();
  atomicAdd(&out[cells[i]], masses[i]); // edit: deposit
}

__global__ void deposit_after(const int *cells, const float *masses, float *out) {
  int i = global_x(), lane = threadIdx.x % 32, cell = cells[i];
  float sum = masses[i];
  bool is_first = __shfl_up_sync(all_lanes, cell, 1) != cell || lane == 0;
  unsigned later_firsts = __ballot_sync(all_lanes, is_first) >> lane >> 1;
  int run = later_firsts ? __ffs(later_firsts) : 32 - lane;
  for (int step = 1; step < 32; step *= 2) {
    float other = __shfl_down_sync(all_lanes, sum, step);
    sum += step < run ? other : 0;
  }
  if (is_first)
    atomicAdd(&out[cell], sum);
}

PAIR(deposit, "atomic-contention") {
  int n = bench.size(1 << 24, 1024), cell = 0;
  int *cells = bench.input<int>(n, [&](int) { return cell += bench.random() % 8 == 0; });
  float *masses = bench.floats(n), *out = bench.output(cell + 1, 1e-5);
  bench.run([=] { deposit_before<<<n / 256, 256>>>(cells, masses, out); },
            [=] { deposit_after<<<n / 256, 256>>>(cells, masses, out); });
}
