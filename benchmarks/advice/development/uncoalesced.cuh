// A five-point stencil whose lanes go down a column. The edit swaps the axes.
__global__ void heat_before(const float *in, float *out, int pitch) {
  int i = (global_x() + 1) * pitch + global_y(); // edit: heat
  float across = in[i - 1] + in[i + 1];          // edit: heat
  float along = in[i - pitch] + in[i + pitch];   // edit: heat
  out[i] = 0.25F * (across + along);             // edit: heat
}

__global__ void heat_after(const float *in, float *out, int pitch) {
  int i = (global_y() + 1) * pitch + global_x();
  float across = in[i - 1] + in[i + 1];
  float along = in[i - pitch] + in[i + pitch];
  out[i] = 0.25F * (across + along);
}

PAIR(heat, "uncoalesced") {
  int side = bench.size(4096, 32), pitch = side + 32, n = (side + 2) * pitch;
  float *in = bench.floats(n), *out = bench.output(n);
  dim3 grid(side / 32, side / 8), block(32, 8);
  bench.run([=] { heat_before<<<grid, block>>>(in, out, pitch); },
            [=] { heat_after<<<grid, block>>>(in, out, pitch); });
}

// The squared length of each row. The edit gives a row to a warp, and not to a thread.
__global__ void lengths_before(const float *in, float *out, int width) {
  int row = global_x();
  float sum = 0;
  for (int k = 0; k < width; k++) {
    float value = in[row * width + k]; // edit: lengths
    sum += value * value;
  }
  out[row] = sum;
}

__global__ void lengths_after(const float *in, float *out, int width) {
  int row = global_x() / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < width; k += 32) {
    float value = in[row * width + k];
    sum += value * value;
  }
  sum = warp_sum(sum);
  if (lane == 0)
    out[row] = sum;
}

PAIR(lengths, "uncoalesced") {
  int rows = bench.size(sms * 1024, 256), width = bench.size(264, 40);
  float *in = bench.floats(rows * width), *out = bench.output(rows, 1e-5);
  bench.run([=] { lengths_before<<<rows / 256, 256>>>(in, out, width); },
            [=] { lengths_after<<<rows / 8, 256>>>(in, out, width); });
}

// Each particle's momentum, from two of its six fields. The edit keeps an array for each field.
struct Particle {
  float x, y, z, speed, charge, mass;
};

__global__ void momenta_before(const Particle *particles, float *out) {
  int i = global_x();
  out[i] = particles[i].mass * particles[i].speed; // edit: momenta
}

__global__ void momenta_after(const float *masses, const float *speeds, float *out) {
  int i = global_x();
  out[i] = masses[i] * speeds[i];
}

PAIR(momenta, "uncoalesced") {
  int n = bench.size(1 << 23, 1024);
  auto mass = [](int i) { return unit_float(mix(2 * i)); };
  auto speed = [](int i) { return unit_float(mix(2 * i + 1)); };
  auto *particles =
      bench.input<Particle>(n, [=](int i) { return Particle{0, 0, 0, speed(i), 0, mass(i)}; });
  float *masses = bench.input<float>(n, mass), *speeds = bench.input<float>(n, speed);
  float *out = bench.output(n);
  bench.run([=] { momenta_before<<<n / 256, 256>>>(particles, out); },
            [=] { momenta_after<<<n / 256, 256>>>(masses, speeds, out); });
}
