// Small functions that the kernels of the advisor's benchmark share.
#ifndef WARPTALLY_BENCHMARKS_ADVICE_COMMON_CUH
#define WARPTALLY_BENCHMARKS_ADVICE_COMMON_CUH

/// The SMs of an H100 or H200, which the launch shapes are chosen for.
constexpr int sms = 132;
constexpr unsigned all_lanes = 0xffffffff;

__host__ __device__ __forceinline__ constexpr unsigned mix(unsigned x) {
  x = (x ^ x >> 15) * 0x9e3779b1U;
  x = (x ^ x >> 13) * 0x7a4d3c6bU;
  return x ^ x >> 16;
}

/// A float in [0, 1) from the upper bits.
__host__ __device__ __forceinline__ constexpr float unit_float(unsigned bits) {
  return static_cast<float>(bits >> 8) * 0x1p-24F;
}

__device__ __forceinline__ int global_x() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ __forceinline__ int global_y() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}
__device__ __forceinline__ int grid_threads() {
  return gridDim.x * blockDim.x;
}

/// Floats that are aligned to 16 bytes, as vectors.
__host__ __device__ __forceinline__ float4 *by_four(float *floats) {
  return reinterpret_cast<float4 *>(floats);
}
__host__ __device__ __forceinline__ const float4 *by_four(const float *floats) {
  return reinterpret_cast<const float4 *>(floats);
}

/// Loads 16 bytes at once, where clang would copy a float4 from memory to memory in halves.
__device__ __forceinline__ float4 load_four(const float4 *from) {
  return make_float4(from->x, from->y, from->z, from->w);
}

/// Gives every lane the sum.
template <typename T> __device__ __forceinline__ T warp_sum(T value) {
#pragma unroll
  for (int step = 16; step > 0; step /= 2)
    value += __shfl_xor_sync(all_lanes, value, step);
  return value;
}

/// Gives every thread of a block of 256 the sum. A barrier must come before `partial` is used
/// again.
template <typename T> __device__ __forceinline__ T block_sum(T value, T (&partial)[8]) {
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = value;
  __syncthreads();
  T sum = 0;
#pragma unroll
  for (T part : partial)
    sum += part;
  return sum;
}

#endif
