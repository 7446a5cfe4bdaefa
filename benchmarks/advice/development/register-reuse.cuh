// A plain matrix product that adds into its result in memory. The edit sums in a register.
__global__ void product_before(const float *a, const float *b, float *c, int n, int depth) {
  int row = global_y(), column = global_x();
  c[row * n + column] = 0;
  for (int k = 0; k < depth; k++)
    c[row * n + column] += a[row * depth + k] * b[k * n + column]; // edit: product
}

__global__ void product_after(const float *a, const float *b, float *c, int n, int depth) {
  int row = global_y(), column = global_x();
  float sum = 0;
  for (int k = 0; k < depth; k++)
    sum += a[row * depth + k] * b[k * n + column];
  c[row * n + column] = sum;
}

PAIR(product, "register-reuse") {
  int n = bench.size(1024, 32), depth = bench.size(256, 16);
  float *a = bench.floats(n * depth), *b = bench.floats(depth * n), *c = bench.output(n * n, 1e-5);
  dim3 grid(n / 32, n / 8), block(32, 8);
  bench.run([=] { product_before<<<grid, block>>>(a, b, c, n, depth); },
            [=] { product_after<<<grid, block>>>(a, b, c, n, depth); });
}

// Sums the first twelve powers of each column's readings. The edit makes their number a constant,
// where a loop of unknown length put the array in local memory.
__global__ void moments_before(const float *in, float *out, int n, int rows, int orders) {
  float sums[12] = {}; // edit: moments
  for (int row = 0; row < rows; row++) {
    float reading = in[row * n + global_x()], power = 1;
    for (int k = 0; k < orders; k++) { // edit: moments
      power *= reading;
      sums[k] += power; // edit: moments
    }
  }
  for (int k = 0; k < orders; k++)
    out[k * n + global_x()] = sums[k];
}

__global__ void moments_after(const float *in, float *out, int n, int rows) {
  float sums[12] = {};
  for (int row = 0; row < rows; row++) {
    float reading = in[row * n + global_x()], power = 1;
    for (float &sum : sums) {
      power *= reading;
      sum += power;
    }
  }
  for (int k = 0; k < 12; k++)
    out[k * n + global_x()] = sums[k];
}

PAIR(moments, "register-reuse") {
  int n = bench.size(sms * 2048, 256), rows = bench.size(128, 16);
  float *in = bench.floats(n * rows, 0.5F, 1), *out = bench.output(12 * n, 1e-5);
  bench.run([=] { moments_before<<<n / 256, 256>>>(in, out, n, rows, 12); },
            [=] { moments_after<<<n / 256, 256>>>(in, out, n, rows); });
}

// Runs a cascade of 32 low-pass filters on each channel. The edit drops the demand for eight blocks
// an SM, which left 32 registers and so forced spills.
__device__ __forceinline__ void cascade(const float *in, float *out, int n, int rows) {
  float stages[32] = {}; // edit: cascade
#pragma unroll 1
  for (int row = 0; row < rows; row++) {
    float signal = in[row * n + global_x()];
#pragma unroll
    for (float &stage : stages)
      signal = stage += 0.9F * (signal - stage); // edit: cascade
  }
  out[global_x()] = stages[31];
}

__global__ void __launch_bounds__(256, 8)                          // edit: cascade
    cascade_before(const float *in, float *out, int n, int rows) { // edit: cascade
  cascade(in, out, n, rows);                                       // edit: cascade
}

__global__ void __launch_bounds__(256) cascade_after(const float *in, float *out, int n, int rows) {
  cascade(in, out, n, rows);
}

PAIR(cascade, "register-reuse") {
  int n = bench.size(sms * 256 * 24, 256), rows = bench.size(48, 8);
  float *in = bench.floats(n * rows), *out = bench.output(n, 1e-5);
  bench.run([=] { cascade_before<<<n / 256, 256>>>(in, out, n, rows); },
            [=] { cascade_after<<<n / 256, 256>>>(in, out, n, rows); });
}
