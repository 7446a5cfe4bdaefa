// Each before version has about 160 KiB of hot code, where an SM caches 128 KiB.

/// One term of a generated model: four polynomials, whose coefficients are in the instructions.
template <int Term> __device__ __forceinline__ float model_term(float x) {
  float a = x, b = x, c = x, d = x;
#pragma unroll
  for (int k = 0; k < 64; k++) {
    float coefficient = static_cast<float>(Term * 64 + k + 1) / 4096;
    a = fmaf(a, x, coefficient);
    b = fmaf(b, x, -coefficient);
    c = fmaf(c, -x, coefficient);
    d = fmaf(d, -x, 1 - coefficient);
  }
  return a * c + b * d;
}

template <int First, int Count> __device__ __forceinline__ float model_terms(float x, float sum) {
  if constexpr (Count == 0)
    return sum;
  else
    return model_terms<First + 1, Count - 1>(x, sum + model_term<First>(x));
}

// Sums a model of 40 terms over each thread's samples. The edit makes four loops of ten terms.
__global__ void surrogate_before(const float *in, float *out, int n) { // edit: surrogate
  float sum = 0;
  for (int i = global_x(); i < n; i += grid_threads()) // edit: surrogate
    sum = model_terms<0, 40>(in[i], sum);              // edit: surrogate
  out[global_x()] = sum;
}

template <int First> __device__ __forceinline__ float surrogate_part(const float *in, int n) {
  float sum = 0;
  for (int i = global_x(); i < n; i += grid_threads())
    sum = model_terms<First, 10>(in[i], sum);
  return sum;
}

__global__ void surrogate_after(const float *in, float *out, int n) {
  out[global_x()] = surrogate_part<0>(in, n) + surrogate_part<10>(in, n) +
                    surrogate_part<20>(in, n) + surrogate_part<30>(in, n);
}

PAIR(surrogate, "function-split") {
  int blocks = bench.size(sms, 1), n = blocks * 128 * bench.size(32, 2);
  float *in = bench.floats(n, -0.9F, 0.9F), *out = bench.output(blocks * 128, 1e-3);
  bench.run([=] { surrogate_before<<<blocks, 128>>>(in, out, n); },
            [=] { surrogate_after<<<blocks, 128>>>(in, out, n); });
}

template <int First, int Count> __device__ __forceinline__ uint4 cipher_rounds(uint4 s) {
#pragma unroll
  for (unsigned k = First * 64; k < First * 64 + 64; k++) {
    s.x = s.x * (2 * k + 0x9e3779b1U) + s.y;
    s.z = s.z * (2 * k + 0x7a4d3c6bU) + s.w;
    s.y = __funnelshift_l(s.y, s.y, 7) ^ s.z;
    s.w = __funnelshift_l(s.w, s.w, 19) ^ s.x;
  }
  if constexpr (Count == 1)
    return s;
  else
    return cipher_rounds<First + 1, Count - 1>(s);
}

// Enciphers blocks by 1,792 unrolled rounds. The edit makes two kernels of half the rounds.
__global__ void cipher_before(const uint4 *in, uint4 *out, int n) { // edit: cipher
  for (int i = global_x(); i < n; i += grid_threads())              // edit: cipher
    out[i] = cipher_rounds<0, 28>(in[i]);                           // edit: cipher
}

__global__ void cipher_after(const uint4 *in, uint4 *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads())
    out[i] = cipher_rounds<0, 14>(in[i]);
}

__global__ void cipher_after2(uint4 *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads())
    out[i] = cipher_rounds<14, 14>(out[i]);
}

PAIR(cipher, "function-split") {
  int blocks = bench.size(sms * 2, 1), n = blocks * 128 * bench.size(16, 2);
  auto *in = reinterpret_cast<uint4 *>(bench.integers(4 * n));
  auto *out = reinterpret_cast<uint4 *>(bench.output<unsigned>(4 * n));
  bench.run([=] { cipher_before<<<blocks, 128>>>(in, out, n); },
            [=] {
              cipher_after<<<blocks, 128>>>(in, out, n);
              cipher_after2<<<blocks, 128>>>(out, n);
            });
}

/// Shades a sample if its material is among `Count` from `First` on.
template <int First, int Count>
__device__ __forceinline__ void shade(int material, const float *in, float *out) {
  if (material == First)
    *out = model_terms<First * 5, 5>(*in, 0);
  else if constexpr (Count > 1)
    shade<First + 1, Count - 1>(material, in, out);
}

// Shades runs of 32 samples by one of eight materials, so warps are all over the code. The edit
// makes a kernel for each four materials.
__global__ void shade_before(const int *kinds, const float *in, float *out, int n) { // edit: shade
  for (int i = global_x(); i < n; i += grid_threads())                               // edit: shade
    shade<0, 8>(kinds[i / 32], in + i, out + i);                                     // edit: shade
}

__global__ void shade_after(const int *kinds, const float *in, float *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads())
    shade<0, 4>(kinds[i / 32], in + i, out + i);
}

__global__ void shade_after2(const int *kinds, const float *in, float *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads())
    shade<4, 4>(kinds[i / 32], in + i, out + i);
}

PAIR(shade, "function-split") {
  int blocks = bench.size(sms * 4, 1), warps = blocks * 8, n = warps * 32 * bench.size(32, 8);
  // Each warp meets all materials equally often, from a start of its own.
  int *kinds = bench.input<int>(n / 32, [=](int i) { return (mix(i % warps) + i / warps) % 8; });
  float *in = bench.floats(n, -0.9F, 0.9F), *out = bench.output(n, 1e-4);
  bench.run([=] { shade_before<<<blocks, 256>>>(kinds, in, out, n); },
            [=] {
              shade_after<<<blocks, 256>>>(kinds, in, out, n);
              shade_after2<<<blocks, 256>>>(kinds, in, out, n);
            });
}
