// Local and constant memory, generic pointers, colliding atomics and predicated conditions;
// spaces.test holds the answers. Each kernel runs once, as one block of a full warp and 12 lanes.
#include "check.cuh"

#define LANE (threadIdx.x % 32)

__constant__ float weights[64];

__global__ void locals(float *data, int trips, unsigned one) {
  volatile float words[8];
  volatile double wide[4];
  words[0] = data[threadIdx.x]; // @local_fixed
  for (int i = 1; i < 8; i++)
    words[i] = 1;
  for (volatile double &each : wide)
    each = 2;
  float sum = words[LANE % 4];                // @local_indexed
  sum += static_cast<float>(wide[LANE % 2]);  // @local_wide
  sum += words[(threadIdx.x / 32 * one) % 8]; // @local_alike
#pragma unroll 1
  for (int i = 0; i < trips; i++) {
    sum += words[i];              // @local_loop_uniform
    sum += words[(i + LANE) % 8]; // @local_loop_indexed
  }
  data[threadIdx.x] = sum;
}

__global__ void constants(float *data, int trips) {
  float sum = weights[60];  // @constant_fixed
  sum += weights[LANE % 5]; // @constant_indexed
#pragma unroll 1
  for (int i = 0; i < trips; i++) {
    sum += weights[i];            // @constant_loop_uniform
    sum += weights[i + LANE / 8]; // @constant_loop_indexed
  }
  data[threadIdx.x] = sum;
}

struct Pair {
  float values[2];
};

// Lanes take turns at five spaces, in one instruction.
__global__ void anywhere(float *data, const __grid_constant__ Pair pair, int trips) {
  __shared__ float staged[2];
  float own[2] = {data[0], data[1]};
  if (threadIdx.x < 2)
    staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  const float *volatile places[] = {data, staged, own, weights, pair.values};
  const float *four = places[LANE % 4];
  const float *five = places[LANE % 5];
  float sum = four[LANE / 4 % 2]; // @generic
#pragma unroll 1
  for (int i = 0; i < trips; i++)
    sum += five[i % 2]; // @generic_loop
  data[64 + threadIdx.x] = sum;
}

__global__ void atomics(unsigned *counts, int trips) {
  __shared__ unsigned bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(counts, threadIdx.x);           // @one_address
  atomicAdd(counts + 64 + threadIdx.x, 1U); // @own_addresses
#pragma unroll 1
  for (int i = 0; i < trips; i++)
    atomicAdd(bins + (LANE + i) % 4, LANE); // @four_bins
  __syncthreads();
  counts[128 + threadIdx.x] = bins[threadIdx.x];
}

__global__ void chooses(float *data, int trips) {
  float value = data[threadIdx.x];
#pragma unroll 1
  for (int i = 0; i < trips; i++)
    if ((LANE + i) % 2) // @short_if
      value *= 3;
  data[threadIdx.x] = value;
}

int main() {
  constexpr int threads = 44;
  float *data = new_buffer();
  OK(cudaMemcpyToSymbol(weights, data, sizeof weights, 0, cudaMemcpyDeviceToDevice));
  locals<<<1, threads>>>(data, 3, 1);
  constants<<<1, threads>>>(data + 256, 3);
  anywhere<<<1, threads>>>(data + 512, {{1, 2}}, 3);
  atomics<<<1, threads>>>(reinterpret_cast<unsigned *>(data + 1024), 3);
  chooses<<<1, threads>>>(data + 2048, 3);
  finish(data);
}
