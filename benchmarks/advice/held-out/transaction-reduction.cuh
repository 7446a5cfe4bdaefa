__device__ __forceinline__ unsigned corrected(unsigned raw, unsigned dark) {
  return raw > dark ? raw - dark : 0;
}

__device__ __forceinline__ unsigned corrected_two(unsigned raw, unsigned dark) {
  return corrected(raw & 0xffff, dark & 0xffff) | corrected(raw >> 16, dark >> 16) << 16;
}

// Subtracts a dark frame from a 16-bit image. The edit moves eight pixels a lane for one.
__global__ void darks_before(const uint16_t *raw, const uint16_t *dark, uint16_t *out) {
  int i = global_x();
  out[i] = corrected(raw[i], dark[i]); // edit: darks
}

__global__ void darks_after(const uint4 *raw, const uint4 *dark, uint4 *out) {
  int i = global_x();
  uint4 a = raw[i], b = dark[i];
  out[i] = make_uint4(corrected_two(a.x, b.x), corrected_two(a.y, b.y), corrected_two(a.z, b.z),
                      corrected_two(a.w, b.w));
}

PAIR(darks, "transaction-reduction") {
  int n = bench.size(8192 * 4608, 4096);
  auto *raw = bench.integers<uint16_t>(n), *dark = bench.integers<uint16_t>(n, 4000);
  auto *out = bench.output<uint16_t>(n);
  auto wide = [](uint16_t *pixels) { return reinterpret_cast<uint4 *>(pixels); };
  bench.run([=] { darks_before<<<n / 512, 512>>>(raw, dark, out); },
            [=] { darks_after<<<n / 4096, 512>>>(wide(raw), wide(dark), wide(out)); });
}

__constant__ float hull_faces[20 * 4];

// How far each point lies outside a polyhedron of 20 faces. The edit moves the faces to constant
// memory.
__global__ void hull_before(const float *points, const float *faces, float *out, int n) {
  int i = global_x();
  float x = points[i], y = points[n + i], z = points[2 * n + i], outside = 0;
#pragma unroll
  for (int k = 0; k < 20; k++) {
    const float *f = faces + 4 * k;
    outside = fmaxf(outside, f[3] + f[0] * x + f[1] * y + f[2] * z); // edit: hull
  }
  out[i] = outside;
}

__global__ void hull_after(const float *points, float *out, int n) {
  int i = global_x();
  float x = points[i], y = points[n + i], z = points[2 * n + i], outside = 0;
#pragma unroll
  for (int k = 0; k < 20; k++) {
    const float *f = hull_faces + 4 * k;
    outside = fmaxf(outside, f[3] + f[0] * x + f[1] * y + f[2] * z);
  }
  out[i] = outside;
}

PAIR(hull, "transaction-reduction") {
  int n = bench.size(12 << 20, 512);
  float *points = bench.floats(3 * n, -1, 1), *faces = bench.floats(20 * 4, -1, 1);
  float *out = bench.output(n, 1e-5);
  bench.constant(hull_faces, faces);
  bench.run([=] { hull_before<<<n / 256, 256>>>(points, faces, out, n); },
            [=] { hull_after<<<n / 256, 256>>>(points, out, n); });
}
