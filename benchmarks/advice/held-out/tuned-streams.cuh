// Tuned kernels that DRAM bounds.

// Multiplies two spectra, two complex numbers a lane.
__global__ void spectra_tuned(const float4 *__restrict__ a, const float4 *__restrict__ b,
                              float4 *__restrict__ out) {
  float4 p = a[global_x()], q = b[global_x()];
  out[global_x()] = make_float4(p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x, p.z * q.z - p.w * q.w,
                                p.z * q.w + p.w * q.z);
}

__global__ void harness_spectra(const float *a, const float *b, float *out) {
  int i = 2 * global_x();
  out[i] = a[i] * b[i] - a[i + 1] * b[i + 1];
  out[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
}

TUNED(spectra) {
  int n = bench.size(24 << 20, 1024);
  float *a = bench.floats(n), *b = bench.floats(n), *out = bench.output(n, 1e-5);
  bench.run([=] { spectra_tuned<<<n / 1024, 256>>>(by_four(a), by_four(b), by_four(out)); },
            [=] { harness_spectra<<<n / 512, 256>>>(a, b, out); });
}

// Scales each row of 768 to a mean square of one. A warp holds the row in registers.
__global__ void rms_tuned(const float4 *__restrict__ in, float4 *__restrict__ out) {
  int first = global_x() / 32 * 192 + threadIdx.x % 32;
  float4 v[6];
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 6; k++) {
    v[k] = load_four(in + first + 32 * k);
    sum += v[k].x * v[k].x + v[k].y * v[k].y + v[k].z * v[k].z + v[k].w * v[k].w;
  }
  float s = rsqrtf(warp_sum(sum) * (1.0F / 768));
#pragma unroll
  for (int k = 0; k < 6; k++)
    out[first + 32 * k] = make_float4(v[k].x * s, v[k].y * s, v[k].z * s, v[k].w * s);
}

__global__ void harness_rms(const float *in, float *out) {
  int first = global_x() * 768;
  float sum = 0;
  for (int k = 0; k < 768; k++)
    sum += in[first + k] * in[first + k];
  for (int k = 0; k < 768; k++)
    out[first + k] = in[first + k] / sqrtf(sum / 768);
}

TUNED(rms) {
  int rows = bench.size(40960, 32);
  float *in = bench.floats(rows * 768, -1, 1), *out = bench.output(rows * 768, 1e-4);
  bench.run([=] { rms_tuned<<<rows / 4, 128>>>(by_four(in), by_four(out)); },
            [=] { harness_rms<<<rows / 32, 32>>>(in, out); });
}

__device__ __forceinline__ float middle(float a, float b, float c) {
  return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c));
}

// The median of three frames, four pixels a lane.
__global__ void despeckle_tuned(const float4 *__restrict__ in, float4 *__restrict__ out, int n) {
  int i = global_x();
  float4 a = in[i], b = in[n + i], c = in[2 * n + i];
  out[i] = make_float4(middle(a.x, b.x, c.x), middle(a.y, b.y, c.y), middle(a.z, b.z, c.z),
                       middle(a.w, b.w, c.w));
}

__global__ void harness_despeckle(const float *in, float *out, int n) {
  int i = global_x();
  out[i] = middle(in[i], in[n + i], in[2 * n + i]);
}

TUNED(despeckle) {
  int n = bench.size(18 << 20, 1024);
  float *in = bench.floats(3 * n), *out = bench.output(n);
  bench.run([=] { despeckle_tuned<<<n / 1024, 256>>>(by_four(in), by_four(out), n / 4); },
            [=] { harness_despeckle<<<n / 256, 256>>>(in, out, n); });
}

// Gathers rows of 512 from a large table, a warp for each, with four wide loads a lane in flight.
__global__ void pick_tuned(const int *__restrict__ picks, const float4 *__restrict__ table,
                           float4 *__restrict__ out) {
  int row = global_x() / 32, lane = threadIdx.x % 32;
  const float4 *from = table + picks[row] * 128 + lane;
  float4 v[4];
#pragma unroll
  for (int k = 0; k < 4; k++)
    v[k] = load_four(from + 32 * k);
#pragma unroll
  for (int k = 0; k < 4; k++)
    out[row * 128 + 32 * k + lane] = make_float4(2 * v[k].x, 2 * v[k].y, 2 * v[k].z, 2 * v[k].w);
}

__global__ void harness_pick(const int *picks, const float *table, float *out) {
  out[global_x()] = 2 * table[picks[blockIdx.x] * 512 + threadIdx.x];
}

TUNED(pick) {
  int rows = bench.size(65536, 8);
  int *picks = bench.input<int>(rows, [=](int i) { return i * 12347 % rows; });
  float *table = bench.floats(rows * 512), *out = bench.output(rows * 512);
  bench.run([=] { pick_tuned<<<rows / 8, 256>>>(picks, by_four(table), by_four(out)); },
            [=] { harness_pick<<<rows, 512>>>(picks, table, out); });
}
