// The uptake of a substrate by saturating kinetics, step by step. The edit uses __fdividef.
__global__ void uptake_before(const float *constants, float *out, int steps) {
  float half = constants[global_x()], substrate = 2, product = 0;
  for (int step = 0; step < steps; step++) {
    float rate = substrate / (half + substrate + 0.1F * product); // edit: uptake
    substrate += 0.004F - 0.01F * rate;
    product = 0.995F * product + 0.01F * rate;
  }
  out[global_x()] = substrate + product;
}

__global__ void uptake_after(const float *constants, float *out, int steps) {
  float half = constants[global_x()], substrate = 2, product = 0;
  for (int step = 0; step < steps; step++) {
    float rate = __fdividef(substrate, half + substrate + 0.1F * product);
    substrate += 0.004F - 0.01F * rate;
    product = 0.995F * product + 0.01F * rate;
  }
  out[global_x()] = substrate + product;
}

PAIR(uptake, "fast-math") {
  int n = bench.size(sms * 512, 128), steps = bench.size(2000, 20);
  float *constants = bench.floats(n, 0.5F, 2), *out = bench.output(n, 1e-3);
  bench.run([=] { uptake_before<<<n / 128, 128>>>(constants, out, steps); },
            [=] { uptake_after<<<n / 128, 128>>>(constants, out, steps); });
}

__device__ __forceinline__ float squared_gap(float4 a, float4 b) {
  float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z, w = a.w - b.w;
  return x * x + y * y + z * z + w * w;
}

// Sums Gaussians around centres in four dimensions. The edit uses __expf.
__global__ void mixture_before(const float4 *points, const float4 *centres, float *out, int count) {
  float4 point = points[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++)
    sum += expf(-squared_gap(point, centres[k])); // edit: mixture
  out[global_x()] = sum;
}

__global__ void mixture_after(const float4 *points, const float4 *centres, float *out, int count) {
  float4 point = points[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++)
    sum += __expf(-squared_gap(point, centres[k]));
  out[global_x()] = sum;
}

PAIR(mixture, "fast-math") {
  int n = bench.size(sms * 6144, 256), count = bench.size(400, 12);
  float4 *points = by_four(bench.floats(4 * n)), *centres = by_four(bench.floats(4 * count));
  float *out = bench.output(n, 1e-4);
  bench.run([=] { mixture_before<<<n / 256, 256>>>(points, centres, out, count); },
            [=] { mixture_after<<<n / 256, 256>>>(points, centres, out, count); });
}
