// Converts temperatures, each thread a run of six. The edit interleaves a block's runs.
__global__ void kelvin_before(const float *__restrict__ in, float *__restrict__ out) {
#pragma unroll
  for (int k = 0; k < 6; k++) {
    int i = global_x() * 6 + k;        // edit: kelvin
    out[i] = in[i] * 0.5556F + 255.4F; // edit: kelvin
  }
}

__global__ void kelvin_after(const float *__restrict__ in, float *__restrict__ out) {
#pragma unroll
  for (int k = 0; k < 6; k++) {
    int i = (blockIdx.x * 6 + k) * 256 + threadIdx.x;
    out[i] = in[i] * 0.5556F + 255.4F;
  }
}

PAIR(kelvin, "uncoalesced") {
  int blocks = bench.size(18000, 2), n = blocks * 256 * 6;
  float *in = bench.floats(n, -40, 120), *out = bench.output(n, 1e-6);
  bench.run([=] { kelvin_before<<<blocks, 256>>>(in, out); },
            [=] { kelvin_after<<<blocks, 256>>>(in, out); });
}

// The city-block distance from each query to each of 256 codes of 64 values, which stay in cache.
// The edit stores the codes by columns.
__global__ void codebook_before(const float *queries, const float *codes, float *out, int width) {
  const float *query = queries + blockIdx.x * width;
  float sum = 0;
  for (int k = 0; k < width; k++)
    sum += fabsf(query[k] - codes[threadIdx.x * width + k]); // edit: codebook
  out[global_x()] = sum;
}

__global__ void codebook_after(const float *queries, const float *codes, float *out, int width) {
  const float *query = queries + blockIdx.x * width;
  float sum = 0;
  for (int k = 0; k < width; k++)
    sum += fabsf(query[k] - codes[k * 256 + threadIdx.x]);
  out[global_x()] = sum;
}

PAIR(codebook, "uncoalesced") {
  int count = bench.size(sms * 80, 2), width = 64;
  float *queries = bench.floats(count * width), *out = bench.output(count * 256, 1e-5);
  float *rows = bench.input<float>(256 * width, [](int i) { return unit_float(mix(i)); });
  float *columns = bench.input<float>(
      256 * width, [=](int i) { return unit_float(mix(i % 256 * width + i / 256)); });
  bench.run([=] { codebook_before<<<count, 256>>>(queries, rows, out, width); },
            [=] { codebook_after<<<count, 256>>>(queries, columns, out, width); });
}
