// Finds each thread's largest magnitude in a long signal. The edit unrolls the loop by hand.
__global__ void peaks_before(const float *in, float *out, size_t n) {
  size_t stride = grid_threads();
  float peak = 0;
  for (size_t i = global_x(); i < n; i += stride) // edit: peaks
    peak = fmaxf(peak, fabsf(in[i]));
  out[global_x()] = peak;
}

__global__ void peaks_after(const float *in, float *out, size_t n) {
  size_t stride = grid_threads(), i = global_x();
  float peak = 0;
  for (; i + 3 * stride < n; i += 4 * stride) {
    float a = in[i], b = in[i + stride], c = in[i + 2 * stride], d = in[i + 3 * stride];
    peak = fmaxf(fmaxf(peak, fmaxf(fabsf(a), fabsf(b))), fmaxf(fabsf(c), fabsf(d)));
  }
  for (; i < n; i += stride)
    peak = fmaxf(peak, fabsf(in[i]));
  out[global_x()] = peak;
}

PAIR(peaks, "loop-unroll") {
  int n = bench.size(1 << 25, 5000), blocks = bench.size(sms * 4, 2);
  float *in = bench.floats(n, -1, 1), *out = bench.output(blocks * 256);
  bench.run([=] { peaks_before<<<blocks, 256>>>(in, out, n); },
            [=] { peaks_after<<<blocks, 256>>>(in, out, n); });
}

// A filter of 64 taps over a shared tile, which pays for its loop at each tap. The edit unrolls it.
__constant__ float fir_taps[64];

__device__ __forceinline__ void fir_load(float *tile, const float *in) {
  tile[threadIdx.x] = in[global_x()];
  if (threadIdx.x < 64)
    tile[threadIdx.x + 256] = in[global_x() + 256];
  __syncthreads();
}

__global__ void fir_before(const float *in, float *out) {
  __shared__ float tile[256 + 64];
  fir_load(tile, in);
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 64; k++) // edit: fir
    sum += fir_taps[k] * tile[threadIdx.x + k];
  out[global_x()] = sum;
}

__global__ void fir_after(const float *in, float *out) {
  __shared__ float tile[256 + 64];
  fir_load(tile, in);
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 64; k++)
    sum += fir_taps[k] * tile[threadIdx.x + k];
  out[global_x()] = sum;
}

PAIR(fir, "loop-unroll") {
  int n = bench.size(1 << 23, 512);
  float *in = bench.floats(n + 64), *out = bench.output(n, 1e-5);
  bench.constant(fir_taps, bench.floats(64));
  bench.run([=] { fir_before<<<n / 256, 256>>>(in, out); },
            [=] { fir_after<<<n / 256, 256>>>(in, out); });
}

// A sparse product in ELLPACK form, with two waits a trip. The edit unrolls it by 8.
__global__ void ell_before(const int *columns, const float *values, const float *x, float *y,
                           int rows, int width) {
  int row = global_x();
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < width; k++) // edit: ell
    sum += values[k * rows + row] * x[columns[k * rows + row]];
  y[row] = sum;
}

__global__ void ell_after(const int *columns, const float *values, const float *x, float *y,
                          int rows, int width) {
  int row = global_x();
  float sum = 0;
#pragma unroll 8
  for (int k = 0; k < width; k++)
    sum += values[k * rows + row] * x[columns[k * rows + row]];
  y[row] = sum;
}

PAIR(ell, "loop-unroll") {
  int rows = bench.size(sms * 768, 256), width = bench.size(128, 19);
  int *columns = bench.input<int>(rows * width, [=](int i) { return (i + i / rows * 520) % rows; });
  float *values = bench.floats(rows * width), *x = bench.floats(rows),
        *y = bench.output(rows, 1e-5);
  bench.run([=] { ell_before<<<rows / 256, 256>>>(columns, values, x, y, rows, width); },
            [=] { ell_after<<<rows / 256, 256>>>(columns, values, x, y, rows, width); });
}
