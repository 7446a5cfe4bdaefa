__device__ __forceinline__ float cooled(float heat, int steps) {
  for (int step = 0; step < steps; step++)
    heat += 0.001F * (0.5F - heat * heat);
  return heat;
}

// Cools rods of 16 cells, whose first cells then take further steps. The edit gives all the first
// cells of a block to one warp.
__global__ void rods_before(const float *in, float *out, int steps, int further) {
  int i = global_x();
  float heat = cooled(in[i], steps);
  if (i % 16 == 0)                             // edit: rods
    for (int step = 0; step < further; step++) // edit: rods
      heat += 0.002F * (1 - heat * heat);
  out[i] = heat;
}

__global__ void rods_after(const float *in, float *out, int steps, int further) {
  int cell = threadIdx.x / 32, i = blockIdx.x * 512 + threadIdx.x % 32 * 16 + cell;
  float heat = cooled(in[i], steps);
  if (cell == 0)
    for (int step = 0; step < further; step++)
      heat += 0.002F * (1 - heat * heat);
  out[i] = heat;
}

PAIR(rods, "divergence") {
  int n = bench.size(sms * 8192, 512), steps = bench.size(2000, 200), further = steps / 5;
  float *in = bench.floats(n), *out = bench.output(n, 1e-4);
  bench.run([=] { rods_before<<<n / 512, 512>>>(in, out, steps, further); },
            [=] { rods_after<<<n / 512, 512>>>(in, out, steps, further); });
}

/// The squared length of the next random point of a cube whose side is 1,024.
__device__ __forceinline__ unsigned next_radius(unsigned &state) {
  state += 0x9e3779b9U;
  unsigned bits = mix(mix(state)), x = bits & 1023, y = bits >> 10 & 1023, z = bits >> 22;
  return x * x + y * y + z * z;
}

// Draws points of a ball by rejection, where a warp waits for its unluckiest lane at each point.
// The edit makes one loop of the two, so that each lane goes on to its next point.
__global__ void ball_before(const unsigned *seeds, unsigned *out, int points) {
  unsigned state = seeds[global_x()], sum = 0;
  for (int point = 0; point < points; point++) { // edit: ball
    unsigned radius = next_radius(state);
    while (radius >= 1 << 20)      // edit: ball
      radius = next_radius(state); // edit: ball
    sum += radius;
  }
  out[global_x()] = sum;
}

__global__ void ball_after(const unsigned *seeds, unsigned *out, int points) {
  unsigned state = seeds[global_x()], sum = 0;
  for (int point = 0; point < points;) {
    unsigned radius = next_radius(state);
    bool inside = radius < 1 << 20;
    sum += inside ? radius : 0;
    point += inside ? 1 : 0;
  }
  out[global_x()] = sum;
}

PAIR(ball, "divergence") {
  int n = bench.size(sms * 2048, 256), points = bench.size(200, 10);
  unsigned *seeds = bench.integers(n), *out = bench.output<unsigned>(n);
  bench.run([=] { ball_before<<<n / 256, 256>>>(seeds, out, points); },
            [=] { ball_after<<<n / 256, 256>>>(seeds, out, points); });
}
