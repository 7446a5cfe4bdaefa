// Blends two arrays. The edit takes blocks of 256 threads for those of 32.
__device__ __forceinline__ void blend(const float *a, const float *b, float *out) {
  int i = global_x();
  out[i] = a[i] + 0.25F * (b[i] - a[i]);
}
__global__ void blend_before(const float *a, const float *b, float *out) {
  blend(a, b, out);
}
__global__ void blend_after(const float *a, const float *b, float *out) {
  blend(a, b, out);
}

PAIR(blend, "thread-increase") {
  int n = bench.size(1 << 23, 1024);
  float *a = bench.floats(n), *b = bench.floats(n), *out = bench.output(n);
  auto before = [=] {
    blend_before<<<n / 32, 32>>>(a, b, out); // edit: blend
  };
  bench.run(before, [=] { blend_after<<<n / 256, 256>>>(a, b, out); });
}

// Each pixel's distance to the nearest site. The edit takes blocks of 16x16 for those of 4x4.
__device__ __forceinline__ void voronoi(const float2 *sites, float *out, int side, int count) {
  float x = static_cast<float>(global_x()), y = static_cast<float>(global_y()), least = 1e30F;
  for (int k = 0; k < count; k++) {
    float2 site = sites[k];
    least = fminf(least, (site.x - x) * (site.x - x) + (site.y - y) * (site.y - y));
  }
  out[global_y() * side + global_x()] = least;
}
__global__ void voronoi_before(const float2 *sites, float *out, int side, int count) {
  voronoi(sites, out, side, count);
}
__global__ void voronoi_after(const float2 *sites, float *out, int side, int count) {
  voronoi(sites, out, side, count);
}

PAIR(voronoi, "thread-increase") {
  int side = bench.size(1024, 32), count = bench.size(512, 8);
  auto *sites = reinterpret_cast<float2 *>(bench.floats(2 * count, 0, 1024));
  float *out = bench.output(side * side);
  dim3 fine(side / 4, side / 4), coarse(side / 16, side / 16);
  auto before = [=] {
    voronoi_before<<<fine, dim3(4, 4)>>>(sites, out, side, count); // edit: voronoi
  };
  bench.run(before, [=] { voronoi_after<<<coarse, dim3(16, 16)>>>(sites, out, side, count); });
}

// Stretches keys by hashing, a block for each table. The edit takes 512 threads for 128.
__device__ __forceinline__ void stretch(const unsigned *keys, unsigned *out, int length) {
  for (int i = threadIdx.x; i < length; i += blockDim.x) {
    unsigned key = keys[blockIdx.x * length + i];
    for (int round = 0; round < 32; round++)
      key = mix(key + round);
    out[blockIdx.x * length + i] = key;
  }
}
__global__ void stretch_before(const unsigned *keys, unsigned *out, int length) {
  stretch(keys, out, length);
}
__global__ void stretch_after(const unsigned *keys, unsigned *out, int length) {
  stretch(keys, out, length);
}

PAIR(stretch, "thread-increase") {
  int tables = bench.size(sms, 2), length = bench.size(16384, 600);
  unsigned *keys = bench.integers(tables * length), *out = bench.output<unsigned>(tables * length);
  auto before = [=] {
    stretch_before<<<tables, 128>>>(keys, out, length); // edit: stretch
  };
  bench.run(before, [=] { stretch_after<<<tables, 512>>>(keys, out, length); });
}
