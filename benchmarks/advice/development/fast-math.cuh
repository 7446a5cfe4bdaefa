// Adds up sine waves. The edit uses __sinf.
__global__ void waves_before(const float *times, const float *rates, float *out, int count) {
  float t = times[global_x()], sum = 0;
  for (int k = 0; k < count; k++)
    sum += sinf(rates[k] * t); // edit: waves
  out[global_x()] = sum;
}

__global__ void waves_after(const float *times, const float *rates, float *out, int count) {
  float t = times[global_x()], sum = 0;
  for (int k = 0; k < count; k++)
    sum += __sinf(rates[k] * t);
  out[global_x()] = sum;
}

PAIR(waves, "fast-math") {
  int n = bench.size(1 << 21, 256), count = bench.size(64, 8);
  float *times = bench.floats(n), *rates = bench.floats(count, 0, 3), *out = bench.output(n, 1e-4);
  bench.run([=] { waves_before<<<n / 256, 256>>>(times, rates, out, count); },
            [=] { waves_after<<<n / 256, 256>>>(times, rates, out, count); });
}

// The logistic loss of points under many linear models. The edit uses __expf and __logf.
__global__ void loss_before(const float4 *points, const float4 *models, float *out, int count) {
  float4 p = points[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++) {
    float4 m = models[k];
    float margin = p.x * m.x + p.y * m.y + p.z * m.z + p.w * m.w;
    sum += logf(1 + expf(-margin)); // edit: loss
  }
  out[global_x()] = sum;
}

__global__ void loss_after(const float4 *points, const float4 *models, float *out, int count) {
  float4 p = points[global_x()];
  float sum = 0;
  for (int k = 0; k < count; k++) {
    float4 m = models[k];
    float margin = p.x * m.x + p.y * m.y + p.z * m.z + p.w * m.w;
    sum += __logf(1 + __expf(-margin));
  }
  out[global_x()] = sum;
}

PAIR(loss, "fast-math") {
  int n = bench.size(1 << 20, 256), count = bench.size(96, 8);
  float4 *points = by_four(bench.floats(4 * n, -1, 1));
  float4 *models = by_four(bench.floats(4 * count, -1, 1));
  float *out = bench.output(n, 1e-4);
  bench.run([=] { loss_before<<<n / 256, 256>>>(points, models, out, count); },
            [=] { loss_after<<<n / 256, 256>>>(points, models, out, count); });
}

// Tone-maps an image in linear light, until DRAM is the limit. The edit uses __powf and __fdividef.
__global__ void tone_before(const float *in, float *out, float gamma, float inverse) {
  float light = 4 * powf(in[global_x()], gamma); // edit: tone
  float mapped = light / (1 + light);            // edit: tone
  out[global_x()] = powf(mapped, inverse);       // edit: tone
}

__global__ void tone_after(const float *in, float *out, float gamma, float inverse) {
  float light = 4 * __powf(in[global_x()], gamma);
  float mapped = __fdividef(light, 1 + light);
  out[global_x()] = __powf(mapped, inverse);
}

PAIR(tone, "fast-math") {
  int n = bench.size(1 << 24, 512);
  float *in = bench.floats(n, 0.01F, 1), *out = bench.output(n, 1e-4);
  bench.run([=] { tone_before<<<n / 256, 256>>>(in, out, 2.2F, 1 / 2.2F); },
            [=] { tone_after<<<n / 256, 256>>>(in, out, 2.2F, 1 / 2.2F); });
}
