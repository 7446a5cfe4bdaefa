// The highest of each lot's 96 bids, with its bidder in the low bits. The edit takes the maximum
// over each warp first.
__global__ void auction_before(const unsigned *bids, unsigned long long *best) {
  unsigned i = global_x();
  unsigned long long offer = static_cast<unsigned long long>(bids[i]) << 32 | i;
  atomicMax(&best[i / 96], offer); // edit: auction
}

__global__ void auction_after(const unsigned *bids, unsigned long long *best) {
  unsigned i = global_x();
  unsigned long long offer = static_cast<unsigned long long>(bids[i]) << 32 | i;
#pragma unroll
  for (int step = 16; step > 0; step /= 2)
    offer = max(offer, __shfl_xor_sync(all_lanes, offer, step));
  if (i % 32 == 0)
    atomicMax(&best[i / 96], offer);
}

PAIR(auction, "atomic-contention") {
  int lots = bench.size(100000, 8);
  unsigned *bids = bench.integers(lots * 96);
  auto *best = bench.output<unsigned long long>(lots);
  bench.run([=] { auction_before<<<lots / 4, 384>>>(bids, best); },
            [=] { auction_after<<<lots / 4, 384>>>(bids, best); });
}

// Bins an image's pixels four by four. The edit sums the four lanes of a bin with shuffles, so that
// one of them adds.
__global__ void binning_before(const float *image, float *bins, int width) {
  int x = global_x(), y = blockIdx.y;
  float light = image[y * width + x];
  atomicAdd(&bins[y / 4 * (width / 4) + x / 4], light); // edit: binning
}

__global__ void binning_after(const float *image, float *bins, int width) {
  int x = global_x(), y = blockIdx.y;
  float light = image[y * width + x];
  light += __shfl_xor_sync(all_lanes, light, 1);
  light += __shfl_xor_sync(all_lanes, light, 2);
  if (x % 4 == 0)
    atomicAdd(&bins[y / 4 * (width / 4) + x / 4], light);
}

PAIR(binning, "atomic-contention") {
  int width = bench.size(5120, 512), height = bench.size(2880, 8);
  float *image = bench.floats(width * height), *bins = bench.output(width * height / 16, 1e-5);
  dim3 grid(width / 512, height);
  bench.run([=] { binning_before<<<grid, 512>>>(image, bins, width); },
            [=] { binning_after<<<grid, 512>>>(image, bins, width); });
}
