// A battery's charge for each site and each of 24 hours. The edit takes blocks of 192 threads for
// those of a site's 24.
__global__ void battery_before(const float *supply, float *out, int steps) {
  float power = supply[global_x()], charge = 0, heat = 0;
  for (int step = 0; step < steps; step++) {
    float current = power * (1 - charge);
    charge += 0.002F * current - 0.001F * heat * charge;
    heat = 0.99F * heat + 0.01F * current * current;
  }
  out[global_x()] = charge;
}

__global__ void battery_after(const float *supply, float *out, int steps) {
  float power = supply[global_x()], charge = 0, heat = 0;
  for (int step = 0; step < steps; step++) {
    float current = power * (1 - charge);
    charge += 0.002F * current - 0.001F * heat * charge;
    heat = 0.99F * heat + 0.01F * current * current;
  }
  out[global_x()] = charge;
}

PAIR(battery, "thread-increase") {
  int sites = bench.size(sms * 320, 8), steps = bench.size(800, 20);
  float *supply = bench.floats(sites * 24), *out = bench.output(sites * 24, 1e-5);
  auto before = [=] {
    battery_before<<<sites, 24>>>(supply, out, steps); // edit: battery
  };
  bench.run(before, [=] { battery_after<<<sites / 8, 192>>>(supply, out, steps); });
}

// Counts the bits in which each shard differs from its replica, a block for each shard. The edit
// takes 1,024 threads for 64.
__global__ void scrub_before(const uint2 *shards, const uint2 *replicas, int *out, int length) {
  int flipped = 0;
  for (int k = threadIdx.x; k < length; k += blockDim.x) {
    uint2 a = shards[blockIdx.x * length + k], b = replicas[blockIdx.x * length + k];
    flipped += __popc(a.x ^ b.x) + __popc(a.y ^ b.y);
  }
  flipped = warp_sum(flipped);
  if (threadIdx.x % 32 == 0)
    atomicAdd(&out[blockIdx.x], flipped);
}

__global__ void scrub_after(const uint2 *shards, const uint2 *replicas, int *out, int length) {
  int flipped = 0;
  for (int k = threadIdx.x; k < length; k += blockDim.x) {
    uint2 a = shards[blockIdx.x * length + k], b = replicas[blockIdx.x * length + k];
    flipped += __popc(a.x ^ b.x) + __popc(a.y ^ b.y);
  }
  flipped = warp_sum(flipped);
  if (threadIdx.x % 32 == 0)
    atomicAdd(&out[blockIdx.x], flipped);
}

PAIR(scrub, "thread-increase") {
  int count = bench.size(sms, 2), length = bench.size(81920, 1100);
  auto *shards = reinterpret_cast<uint2 *>(bench.integers(2 * count * length));
  auto *replicas = reinterpret_cast<uint2 *>(bench.integers(2 * count * length));
  int *out = bench.output<int>(count);
  auto before = [=] {
    scrub_before<<<count, 64>>>(shards, replicas, out, length); // edit: scrub
  };
  bench.run(before, [=] { scrub_after<<<count, 1024>>>(shards, replicas, out, length); });
}
