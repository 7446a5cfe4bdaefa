// Integrates stiffening springs. The edit makes a double literal a float.
__global__ void springs_before(const float *start, float *out, float dt, int steps) {
  float x = start[global_x()], v = 0;
  for (int step = 0; step < steps; step++) {
    float square = x * x;
    float force = -x * (1 + square * (0.3F + square * (0.1F + square * 0.02F)));
    v = 0.999 * v; // edit: springs
    v += dt * force;
    x += dt * v;
  }
  out[global_x()] = x;
}

__global__ void springs_after(const float *start, float *out, float dt, int steps) {
  float x = start[global_x()], v = 0;
  for (int step = 0; step < steps; step++) {
    float square = x * x;
    float force = -x * (1 + square * (0.3F + square * (0.1F + square * 0.02F)));
    v = 0.999F * v;
    v += dt * force;
    x += dt * v;
  }
  out[global_x()] = x;
}

PAIR(springs, "strength-reduction") {
  int n = bench.size(1 << 21, 256), steps = 128;
  float *start = bench.floats(n, -1, 1), *out = bench.output(n, 1e-3);
  bench.run([=] { springs_before<<<n / 256, 256>>>(start, out, 0.01F, steps); },
            [=] { springs_after<<<n / 256, 256>>>(start, out, 0.01F, steps); });
}

// Adds a row's, a column's and a channel's bias to a batch of square images. The edit replaces
// 64-bit divisions by shifts and masks.
__global__ void biases_before(const float *in, const float *bias, float *out, size_t side,
                              size_t channels) {
  size_t i = global_x();
  size_t x = i % side;                           // edit: biases
  size_t y = i / side % side;                    // edit: biases
  size_t channel = i / (side * side) % channels; // edit: biases
  out[i] = in[i] + bias[x] + bias[side + y] + bias[2 * side + channel];
}

__global__ void biases_after(const float *in, const float *bias, float *out, int side_log2,
                             size_t channels) {
  size_t i = global_x(), side = size_t{1} << side_log2;
  size_t x = i & (side - 1);
  size_t y = i >> side_log2 & (side - 1);
  size_t channel = i >> 2 * side_log2 & (channels - 1);
  out[i] = in[i] + bias[x] + bias[side + y] + bias[2 * side + channel];
}

PAIR(biases, "strength-reduction") {
  int n = bench.size(1 << 24, 1 << 13);
  float *in = bench.floats(n), *bias = bench.floats(2 * 64 + 32), *out = bench.output(n);
  bench.run([=] { biases_before<<<n / 256, 256>>>(in, bias, out, 64, 32); },
            [=] { biases_after<<<n / 256, 256>>>(in, bias, out, 6, 32); });
}

// Estimates a density with a biweight kernel. The edit multiplies by the width's reciprocal.
__global__ void density_before(const float *at, const float *samples, float *out, int count,
                               float width) {
  float x = at[global_x()], sum = 0;
  for (int j = 0; j < count; j++) {
    float u = (x - samples[j]) / width; // edit: density
    float bump = fmaxf(0, 1 - u * u);
    sum += bump * bump;
  }
  out[global_x()] = sum;
}

__global__ void density_after(const float *at, const float *samples, float *out, int count,
                              float width) {
  float x = at[global_x()], sum = 0, inverse = 1 / width;
  for (int j = 0; j < count; j++) {
    float u = (x - samples[j]) * inverse;
    float bump = fmaxf(0, 1 - u * u);
    sum += bump * bump;
  }
  out[global_x()] = sum;
}

PAIR(density, "strength-reduction") {
  int n = bench.size(1 << 20, 256), count = bench.size(256, 32);
  float *at = bench.floats(n), *samples = bench.floats(count), *out = bench.output(n, 1e-4);
  bench.run([=] { density_before<<<n / 256, 256>>>(at, samples, out, count, 0.3F); },
            [=] { density_after<<<n / 256, 256>>>(at, samples, out, count, 0.3F); });
}
