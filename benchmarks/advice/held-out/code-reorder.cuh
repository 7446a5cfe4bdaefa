// The level of each reservoir, day by day, where each day's store holds back the next day's load.
// The edit loads eight days first.
__global__ void reservoir_before(const float *inflow, float *levels, int n, int days) {
  float level = 0;
  for (int week = 0; week < days; week += 8) {
#pragma unroll
    for (int day = 0; day < 8; day++) {
      int at = (week + day) * n + global_x();
      level = fminf(0.9F * level + inflow[at], 5); // edit: reservoir
      levels[at] = level;                          // edit: reservoir
    }
  }
}

__global__ void reservoir_after(const float *inflow, float *levels, int n, int days) {
  float level = 0;
  for (int week = 0; week < days; week += 8) {
    float ahead[8];
#pragma unroll
    for (int day = 0; day < 8; day++)
      ahead[day] = inflow[(week + day) * n + global_x()];
#pragma unroll
    for (int day = 0; day < 8; day++) {
      level = fminf(0.9F * level + ahead[day], 5);
      levels[(week + day) * n + global_x()] = level;
    }
  }
}

PAIR(reservoir, "code-reorder") {
  int n = bench.size(sms * 512, 128), days = bench.size(320, 16);
  float *inflow = bench.floats(n * days), *levels = bench.output(n * days, 1e-5);
  bench.run([=] { reservoir_before<<<n / 128, 128>>>(inflow, levels, n, days); },
            [=] { reservoir_after<<<n / 128, 128>>>(inflow, levels, n, days); });
}

// Shades the fragments that pass a depth test and then a coverage test, as nearly all do. The edit
// loads all three values before the tests.
__global__ void fog_before(const float *depth, const float *cover, const float *tint, float *out) {
  int i = global_x();
  float shade = 0, z = depth[i]; // edit: fog
  if (z < 0.97F) {               // edit: fog
    float alpha = cover[i];      // edit: fog
    if (alpha > 0.03F)           // edit: fog
      shade = tint[i] * alpha;   // edit: fog
  }
  out[i] = shade + z;
}

__global__ void fog_after(const float *depth, const float *cover, const float *tint, float *out) {
  int i = global_x();
  float z = depth[i], alpha = cover[i], colour = tint[i];
  // Multiplying by the tests' result keeps the compiler from sinking the loads below them.
  out[i] = colour * alpha * static_cast<float>(z < 0.97F && alpha > 0.03F) + z;
}

PAIR(fog, "code-reorder") {
  int n = bench.size(20000000, 512);
  float *depth = bench.floats(n), *cover = bench.floats(n), *tint = bench.floats(n);
  float *out = bench.output(n, 1e-5);
  bench.run([=] { fog_before<<<n / 256, 256>>>(depth, cover, tint, out); },
            [=] { fog_after<<<n / 256, 256>>>(depth, cover, tint, out); });
}
