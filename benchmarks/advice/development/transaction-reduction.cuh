// Masks one stream of bytes with another. The edit moves 16 bytes a lane for one.
__global__ void mask_before(const unsigned char *in, const unsigned char *key, unsigned char *out) {
  int i = global_x();
  out[i] = in[i] ^ key[i]; // edit: mask
}

__global__ void mask_after(const unsigned char *in, const unsigned char *key, unsigned char *out) {
  int i = global_x();
  uint4 a = reinterpret_cast<const uint4 *>(in)[i], b = reinterpret_cast<const uint4 *>(key)[i];
  reinterpret_cast<uint4 *>(out)[i] = make_uint4(a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w);
}

PAIR(mask, "transaction-reduction") {
  int n = bench.size(1 << 25, 4096);
  auto *in = bench.integers<unsigned char>(n), *key = bench.integers<unsigned char>(n);
  auto *out = bench.output<unsigned char>(n);
  bench.run([=] { mask_before<<<n / 256, 256>>>(in, key, out); },
            [=] { mask_after<<<n / 4096, 256>>>(in, key, out); });
}

// Rectifies an array. The edit moves four floats a lane for one.
__global__ void rectify_before(const float *in, float *out) {
  int i = global_x();
  out[i] = fmaxf(in[i], 0); // edit: rectify
}

__global__ void rectify_after(const float *in, float *out) {
  int i = global_x();
  float4 v = by_four(in)[i];
  by_four(out)[i] = make_float4(fmaxf(v.x, 0), fmaxf(v.y, 0), fmaxf(v.z, 0), fmaxf(v.w, 0));
}

PAIR(rectify, "transaction-reduction") {
  int n = bench.size(1 << 25, 2048);
  float *in = bench.floats(n, -1, 1), *out = bench.output(n);
  bench.run([=] { rectify_before<<<n / 256, 256>>>(in, out); },
            [=] { rectify_after<<<n / 1024, 256>>>(in, out); });
}

// Evaluates a series of 64 terms. The edit moves the coefficients to constant memory.
__constant__ float series_terms[64];

__global__ void series_before(const float *in, const float *terms, float *out) {
  float x = in[global_x()], sum = 0;
#pragma unroll
  for (int k = 0; k < 64; k++)
    sum = fmaf(sum, x, terms[k]); // edit: series
  out[global_x()] = sum;
}

__global__ void series_after(const float *in, float *out) {
  float x = in[global_x()], sum = 0;
#pragma unroll
  for (int k = 0; k < 64; k++)
    sum = fmaf(sum, x, series_terms[k]);
  out[global_x()] = sum;
}

PAIR(series, "transaction-reduction") {
  int n = bench.size(1 << 24, 512);
  float *in = bench.floats(n, -1, 1), *terms = bench.floats(64), *out = bench.output(n);
  bench.constant(series_terms, terms);
  bench.run([=] { series_before<<<n / 256, 256>>>(in, terms, out); },
            [=] { series_after<<<n / 256, 256>>>(in, out); });
}
