// Takes steps of Pollard's rho from many starts. The edit makes the modulus a constant.
__global__ void rho_before(const unsigned *starts, unsigned *out, int steps, unsigned modulus) {
  unsigned x = starts[global_x()], sum = 0;
  for (int step = 0; step < steps; step++) {
    x = (x * x + 1) % modulus; // edit: rho
    sum += x;
  }
  out[global_x()] = sum;
}

constexpr unsigned rho_modulus = 65521;

__global__ void rho_after(const unsigned *starts, unsigned *out, int steps) {
  unsigned x = starts[global_x()], sum = 0;
  for (int step = 0; step < steps; step++) {
    x = (x * x + 1) % rho_modulus;
    sum += x;
  }
  out[global_x()] = sum;
}

PAIR(rho, "strength-reduction") {
  int n = bench.size(sms * 4096, 256), steps = bench.size(600, 20);
  unsigned *starts = bench.integers(n, rho_modulus), *out = bench.output<unsigned>(n);
  bench.run([=] { rho_before<<<n / 256, 256>>>(starts, out, steps, rho_modulus); },
            [=] { rho_after<<<n / 256, 256>>>(starts, out, steps); });
}

// The squared error of many candidate lines over one set of points. The edit squares by a product,
// where pow did.
__global__ void misfit_before(const float2 *points, const float2 *lines, float *out, int count) {
  float2 line = lines[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++) {
    float residual = line.x * points[k].x + line.y - points[k].y;
    sum += powf(residual, 2); // edit: misfit
  }
  out[global_x()] = sum;
}

__global__ void misfit_after(const float2 *points, const float2 *lines, float *out, int count) {
  float2 line = lines[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++) {
    float residual = line.x * points[k].x + line.y - points[k].y;
    sum += residual * residual;
  }
  out[global_x()] = sum;
}

PAIR(misfit, "strength-reduction") {
  int n = bench.size(sms * 1536, 128), count = bench.size(1200, 20);
  auto *points = reinterpret_cast<float2 *>(bench.floats(2 * count));
  auto *lines = reinterpret_cast<float2 *>(bench.floats(2 * n, -2, 2));
  float *out = bench.output(n, 1e-4);
  bench.run([=] { misfit_before<<<n / 128, 128>>>(points, lines, out, count); },
            [=] { misfit_after<<<n / 128, 128>>>(points, lines, out, count); });
}
