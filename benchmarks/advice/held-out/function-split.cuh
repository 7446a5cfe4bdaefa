/// Turns eight amplitudes by `Count` stages of 128 plane rotations, each made of three shears whose
/// factors are in the instructions.
template <int First, int Count> __device__ __forceinline__ void mesh_stages(float (&v)[8]) {
#pragma unroll
  for (int k = 0; k < 128; k++) {
    float t = static_cast<float>(First * 128 + k + 1) / 8192;
    int a = (2 * k + k / 4 % 2) % 8, b = (a + 1) % 8;
    v[a] = fmaf(v[b], -t, v[a]);
    v[b] = fmaf(v[a], 2 * t / (1 + t * t), v[b]);
    v[a] = fmaf(v[b], -t, v[a]);
  }
  if constexpr (Count > 1)
    mesh_stages<First + 1, Count - 1>(v);
}

template <int First, int Count>
__device__ __forceinline__ void mesh_pass(const float *in, float *out, int n) {
  float v[8];
#pragma unroll
  for (int k = 0; k < 8; k++)
    v[k] = in[k * n];
  mesh_stages<First, Count>(v);
#pragma unroll
  for (int k = 0; k < 8; k++)
    out[k * n] = v[k];
}

// Sends signals through a generated mesh of rotations, of 216 KiB. The edit makes three loops, each
// with a third of the mesh.
__global__ void mesh_before(const float *in, float *out, int n) { // edit: mesh
  for (int i = global_x(); i < n; i += grid_threads())            // edit: mesh
    mesh_pass<0, 36>(in + i, out + i, n);                         // edit: mesh
}

__global__ void mesh_after(const float *in, float *out, int n) {
  for (int i = global_x(); i < n; i += grid_threads())
    mesh_pass<0, 12>(in + i, out + i, n);
  for (int i = global_x(); i < n; i += grid_threads())
    mesh_pass<12, 12>(out + i, out + i, n);
  for (int i = global_x(); i < n; i += grid_threads())
    mesh_pass<24, 12>(out + i, out + i, n);
}

PAIR(mesh, "function-split") {
  int blocks = bench.size(sms, 1), n = blocks * 192 * bench.size(20, 2);
  float *in = bench.floats(8 * n, -1, 1), *out = bench.output(8 * n, 1e-4);
  bench.run([=] { mesh_before<<<blocks, 192>>>(in, out, n); },
            [=] { mesh_after<<<blocks, 192>>>(in, out, n); });
}

/// Advances four chaotic maps by `Count` runs of 256 steps, each with a constant of its own.
template <int First, int Count> __device__ __forceinline__ void seal_runs(float (&w)[4]) {
#pragma unroll
  for (int k = First * 256; k < First * 256 + 256; k++)
    w[k % 4] = fmaf(-w[k % 4], w[k % 4], 1.6F + static_cast<float>(k) * 0x1p-17F);
  if constexpr (Count > 1)
    seal_runs<First + 1, Count - 1>(w);
}

template <int First> __device__ __forceinline__ void seal(float reading, float (&w)[4]) {
#pragma unroll
  for (float &word : w)
    word = 0.5F * (word + reading);
  seal_runs<First, 22>(w);
}

// Keeps two independent seals of each column of readings, by 88 KiB of code each. The edit gives
// each seal a kernel.
__global__ void seals_before(const float *in, float4 *out, int rows) { // edit: seals
  float a[4] = {0, 0.1F, 0.2F, 0.3F}, b[4] = {0, 0.1F, 0.2F, 0.3F};
  for (int row = 0; row < rows; row++) { // edit: seals
    float reading = in[row * grid_threads() + global_x()];
    seal<0>(reading, a);  // edit: seals
    seal<22>(reading, b); // edit: seals
  }
  out[global_x()] = make_float4(a[0], a[1], a[2], a[3]);
  out[grid_threads() + global_x()] = make_float4(b[0], b[1], b[2], b[3]);
}

__global__ void seals_after(const float *in, float4 *out, int rows) {
  float a[4] = {0, 0.1F, 0.2F, 0.3F};
  for (int row = 0; row < rows; row++)
    seal<0>(in[row * grid_threads() + global_x()], a);
  out[global_x()] = make_float4(a[0], a[1], a[2], a[3]);
}

__global__ void seals_after2(const float *in, float4 *out, int rows) {
  float b[4] = {0, 0.1F, 0.2F, 0.3F};
  for (int row = 0; row < rows; row++)
    seal<22>(in[row * grid_threads() + global_x()], b);
  out[grid_threads() + global_x()] = make_float4(b[0], b[1], b[2], b[3]);
}

PAIR(seals, "function-split") {
  int blocks = bench.size(sms * 2, 1), rows = bench.size(28, 2);
  float *in = bench.floats(blocks * 64 * rows);
  float4 *out = by_four(bench.output(blocks * 64 * 8));
  bench.run([=] { seals_before<<<blocks, 64>>>(in, out, rows); },
            [=] {
              seals_after<<<blocks, 64>>>(in, out, rows);
              seals_after2<<<blocks, 64>>>(in, out, rows);
            });
}
