// Records every fourth point of each cubic's orbit. The edit loads the four coefficients once,
// where each store made the compiler load them again.
__global__ void orbit_before(const float *cubics, float *out, int n, int points) {
  const float *c = cubics + global_x();
  float x = 0;
  for (int point = 0; point < points; point++) {
    for (int k = 0; k < 4; k++)
      x = ((c[3 * n] * x + c[2 * n]) * x + c[n]) * x + c[0]; // edit: orbit
    out[point * n + global_x()] = x;
  }
}

__global__ void orbit_after(const float *cubics, float *out, int n, int points) {
  const float *c = cubics + global_x();
  float x = 0, c0 = c[0], c1 = c[n], c2 = c[2 * n], c3 = c[3 * n];
  for (int point = 0; point < points; point++) {
    for (int k = 0; k < 4; k++)
      x = ((c3 * x + c2) * x + c1) * x + c0;
    out[point * n + global_x()] = x;
  }
}

PAIR(orbit, "register-reuse") {
  int n = bench.size(sms * 64, 64), points = bench.size(1000, 8);
  float *cubics = bench.floats(4 * n, -0.25F, 0.25F), *out = bench.output(points * n, 1e-5);
  bench.run([=] { orbit_before<<<n / 64, 64>>>(cubics, out, n, points); },
            [=] { orbit_after<<<n / 64, 64>>>(cubics, out, n, points); });
}

// Sums each account's payments by their eight classes. The edit selects among registers, where an
// index from the data put the sums in local memory.
__global__ void ledger_before(const unsigned *payments, unsigned *out, int n, int rows) {
  unsigned sums[8] = {}; // edit: ledger
  for (int row = 0; row < rows; row++) {
    unsigned payment = payments[row * n + global_x()];
    sums[payment % 8] += payment / 8; // edit: ledger
  }
  for (int k = 0; k < 8; k++)
    out[k * n + global_x()] = sums[k];
}

__global__ void ledger_after(const unsigned *payments, unsigned *out, int n, int rows) {
  unsigned sums[8] = {};
  for (int row = 0; row < rows; row++) {
    unsigned payment = payments[row * n + global_x()];
#pragma unroll
    for (unsigned k = 0; k < 8; k++)
      sums[k] += payment % 8 == k ? payment / 8 : 0;
  }
  for (int k = 0; k < 8; k++)
    out[k * n + global_x()] = sums[k];
}

PAIR(ledger, "register-reuse") {
  int n = bench.size(sms * 2048, 256), rows = bench.size(160, 12);
  unsigned *payments = bench.integers(n * rows, 100000), *out = bench.output<unsigned>(8 * n);
  bench.run([=] { ledger_before<<<n / 256, 256>>>(payments, out, n, rows); },
            [=] { ledger_after<<<n / 256, 256>>>(payments, out, n, rows); });
}
