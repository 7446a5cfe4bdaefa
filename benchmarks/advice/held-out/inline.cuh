__device__ __noinline__ float4 compose_called(float4 p, float4 q) { // edit: attitude
  return make_float4(
      p.w * q.x + p.x * q.w + p.y * q.z - p.z * q.y, p.w * q.y - p.x * q.z + p.y * q.w + p.z * q.x,
      p.w * q.z + p.x * q.y - p.y * q.x + p.z * q.w, p.w * q.w - p.x * q.x - p.y * q.y - p.z * q.z);
}

__device__ __forceinline__ float4 compose_inlined(float4 p, float4 q) {
  return make_float4(
      p.w * q.x + p.x * q.w + p.y * q.z - p.z * q.y, p.w * q.y - p.x * q.z + p.y * q.w + p.z * q.x,
      p.w * q.z + p.x * q.y - p.y * q.x + p.z * q.w, p.w * q.w - p.x * q.x - p.y * q.y - p.z * q.z);
}

// Turns each body again and again by its own quaternion. The edit inlines their product.
__global__ void attitude_before(const float *rates, float4 *out, int steps) {
  float rate = rates[global_x()];
  float4 turn = make_float4(rate, 2 * rate, -rate, 1 - 3 * rate * rate), pose = turn;
  for (int step = 0; step < steps; step++)
    pose = compose_called(pose, turn); // edit: attitude
  out[global_x()] = pose;
}

__global__ void attitude_after(const float *rates, float4 *out, int steps) {
  float rate = rates[global_x()];
  float4 turn = make_float4(rate, 2 * rate, -rate, 1 - 3 * rate * rate), pose = turn;
  for (int step = 0; step < steps; step++)
    pose = compose_inlined(pose, turn);
  out[global_x()] = pose;
}

PAIR(attitude, "inline") {
  int n = bench.size(sms * 3072, 256), steps = bench.size(500, 10);
  float *rates = bench.floats(n, 0, 0.02F);
  float4 *out = by_four(bench.output(4 * n, 2e-3));
  bench.run([=] { attitude_before<<<n / 256, 256>>>(rates, out, steps); },
            [=] { attitude_after<<<n / 256, 256>>>(rates, out, steps); });
}

__device__ __noinline__ float echo_called(const float *trace, float time) { // edit: beam
  int at = static_cast<int>(time);
  return trace[at] + (time - static_cast<float>(at)) * (trace[at + 1] - trace[at]);
}

__device__ __forceinline__ float echo_inlined(const float *trace, float time) {
  int at = static_cast<int>(time);
  return trace[at] + (time - static_cast<float>(at)) * (trace[at + 1] - trace[at]);
}

// Sums delayed traces into a beam. The edit inlines the interpolation, whose loads can then overlap
// those of the next traces.
__global__ void beam_before(const float *traces, float *out, int count, int length) {
  float time = 0.5F * static_cast<float>(global_x()), sum = 0;
#pragma unroll 4
  for (int k = 0; k < count; k++, time += 0.25F)
    sum += echo_called(traces + k * length, time); // edit: beam
  out[global_x()] = sum;
}

__global__ void beam_after(const float *traces, float *out, int count, int length) {
  float time = 0.5F * static_cast<float>(global_x()), sum = 0;
#pragma unroll 4
  for (int k = 0; k < count; k++, time += 0.25F)
    sum += echo_inlined(traces + k * length, time);
  out[global_x()] = sum;
}

PAIR(beam, "inline") {
  int n = bench.size(sms * 256, 128), count = bench.size(288, 8), length = n / 2 + count;
  float *traces = bench.floats(count * length), *out = bench.output(n, 1e-5);
  bench.run([=] { beam_before<<<n / 128, 128>>>(traces, out, count, length); },
            [=] { beam_after<<<n / 128, 128>>>(traces, out, count, length); });
}
