// Advice from counts and static facts alone.
// RUN: %cpu_cc -O3 %s -o %t && %cpu --quiet -o %t.jsonl -- %t
// RUN: %advise --format json %t.jsonl > %t.json
// RUN: jq -r '.findings | sort_by(.kernel)[] | "\(.kernel): \(.kind): \(.advice); \(.caveat)"' \
// RUN:   %t.json | FileCheck %s --implicit-check-not=plain_
// RUN: jq -e 'all(.findings[]; .speedup_from == "counts" and .saved_ns == null)' %t.json
// RUN: %advise %t.jsonl | grep '^clangs_frame: clang left the array of 96 B .* nvcc may not'
// RUN: %advise %t.jsonl | grep 'coarsely estimated, from simulated counts'
//
// The profile has what the runtime knows of the device and of a launch's buffers.
// RUN: jq -se 'map(select(.type == "device"))[0].l2_bytes == 52428800 and \
// RUN:   (map(select(.type == "launches").given_bytes) | unique) == [65536, 131072]' %t.jsonl

constexpr int n = 16384;

__device__ int position() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

// CHECK: clangs_frame: register-reuse: put `#pragma unroll` {{.*}}; nvcc unrolls more than clang
__global__ void clangs_frame(const float *in, float *out, int rows) {
  float sums[24] = {};
  for (int row = 0; row < rows; row++) {
    float power = in[position()];
#pragma unroll 1
    for (int k = 0; k < 24; k++) // NOLINT(modernize-loop-convert)
      sums[k] += power *= 0.5F;
  }
  out[position()] = sums[0] + sums[23];
}

// CHECK: half_warps: thread-increase: launch {{.*}} threads; what assumes 16 threads must change
__global__ void half_warps(const float *in, float *out) {
  out[position()] = in[position()] + 1;
}

// CHECK: squares: strength-reduction: multiply instead
__global__ void squares(const float *in, float *out, int count) {
  float sum = 0;
  for (int k = 0; k < count; k++)
    sum += powf(in[position()] + static_cast<float>(k), 2.0F);
  out[position()] = sum;
}

// None of the rest gets advice.

__global__ void plain_sum(const float *in, float *out) {
  out[position()] = in[position()] + 1;
}

__global__ void plain_single_thread(float *out) {
  *out = 1;
}

// A float can't hold the literal.
__global__ void plain_tiny_literal(const float *in, float *out, int count) {
  float x = in[position()];
  for (int k = 0; k < count; k++)
    x = static_cast<float>(x * 0.5 + 1e-300);
  out[position()] = x;
}

// Each block has a tile of its own, and the SMs are full.
__global__ void plain_tiles(const float *in, float *out) {
  __shared__ float tile[1024];
  for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x)
    tile[i] = in[blockIdx.x * 1024 + i];
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = tile[1023 - threadIdx.x];
}

int main() {
  float *in = nullptr;
  float *out = nullptr;
  cudaMalloc(&in, n * sizeof *in);
  cudaMalloc(&out, n * sizeof *out);
  cudaMemset(in, 0, n * sizeof *in);
  clangs_frame<<<n / 256, 256>>>(in, out, 4);
  half_warps<<<n / 16, 16>>>(in, out);
  squares<<<n / 256, 256>>>(in, out, 8);
  plain_sum<<<n / 256, 256>>>(out, out);
  plain_single_thread<<<1, 1>>>(out);
  plain_tiny_literal<<<n / 256, 256>>>(in, out, 32);
  plain_tiles<<<n / 1024, 256>>>(in, out);
  cudaFree(in);
  return cudaFree(out);
}
