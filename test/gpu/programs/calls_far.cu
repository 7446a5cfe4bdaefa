// The functions that calls.cu finds only when it is linked.

__device__ float far_product(const float *from) {
  return from[threadIdx.x] * from[64 + threadIdx.x]; // @product
}

__device__ __noinline__ float far_reader(const float *from) {
  return from[2 * threadIdx.x]; // @reader
}
