// Takes second differences in a grid-stride loop. The edit fills the GPU, where there were 32
// blocks.
__device__ __forceinline__ void curvature(const float *in, float *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads())
    out[i] = in[i] - 2 * in[i + 1] + in[i + 2];
}
__global__ void curvature_before(const float *in, float *out, int n) {
  curvature(in, out, n);
}
__global__ void curvature_after(const float *in, float *out, int n) {
  curvature(in, out, n);
}

PAIR(curvature, "block-increase") {
  int n = bench.size(1 << 24, 10000), blocks = bench.size(sms * 8, 40);
  float *in = bench.floats(n + 2), *out = bench.output(n);
  auto before = [=] {
    curvature_before<<<32, 256>>>(in, out, n); // edit: curvature
  };
  bench.run(before, [=] { curvature_after<<<blocks, 256>>>(in, out, n); });
}

// The potential of charges at probes. The edit divides the same threads into four times the blocks.
__device__ __forceinline__ void potential(const float4 *probes, const float4 *charges, float *out,
                                          int count) {
  float4 p = probes[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++) {
    float4 c = charges[k];
    float x = c.x - p.x, y = c.y - p.y, z = c.z - p.z;
    sum += c.w * rsqrtf(x * x + y * y + z * z + 0.01F);
  }
  out[global_x()] = sum;
}
__global__ void potential_before(const float4 *probes, const float4 *charges, float *out,
                                 int count) {
  potential(probes, charges, out, count);
}
__global__ void potential_after(const float4 *probes, const float4 *charges, float *out,
                                int count) {
  potential(probes, charges, out, count);
}

PAIR(potential, "block-increase") {
  int n = bench.size(65536, 1024), count = bench.size(2048, 8);
  float4 *probes = by_four(bench.floats(4 * n));
  float4 *charges = by_four(bench.floats(4 * count));
  float *out = bench.output(n);
  auto before = [=] {
    potential_before<<<n / 1024, 1024>>>(probes, charges, out, count); // edit: potential
  };
  bench.run(before, [=] { potential_after<<<n / 256, 256>>>(probes, charges, out, count); });
}

// The highest points of random walks, in a grid-stride loop. The edit takes 264 blocks for 100.
__device__ __forceinline__ void walks(int *out, int n, int steps) {
  for (int i = global_x(); i < n; i += grid_threads()) {
    int position = 0, highest = 0;
    for (int step = 0; step < steps; step++) {
      position += __popc(mix(i * steps + step)) - 16;
      highest = max(highest, position);
    }
    out[i] = highest;
  }
}
__global__ void walks_before(int *out, int n, int steps) {
  walks(out, n, steps);
}
__global__ void walks_after(int *out, int n, int steps) {
  walks(out, n, steps);
}

PAIR(walks, "block-increase") {
  int n = bench.size(6600 * 1024, 3000), steps = bench.size(48, 4);
  int few = bench.size(100, 1), many = bench.size(sms * 2, 2), *out = bench.output<int>(n);
  auto before = [=] {
    walks_before<<<few, 1024>>>(out, n, steps); // edit: walks
  };
  bench.run(before, [=] { walks_after<<<many, 1024>>>(out, n, steps); });
}
