// Kernels whose counts follow from reasoning; constructs.sh holds the answers. A line under test
// ends in "// @name". Each kernel runs once, as 2 blocks of 64 threads, unless main says otherwise.
#include "check.cuh"

#define TID (blockIdx.x * blockDim.x + threadIdx.x)
#define LANE (threadIdx.x % 32)

__device__ __noinline__ float fetch(const float *from, unsigned at) {
  return from[at]; // @callee
}

// Three trips through global memory with a stride of two, and one through shared memory.
__global__ void calls(float *data, int trips) {
  __shared__ float staged[64];
  staged[threadIdx.x] = data[TID];
  __syncthreads();
  float sum = fetch(staged, threadIdx.x ^ 1);
#pragma unroll 1
  for (int i = 0; i < trips; i++)
    sum += fetch(data + 1024 + 256 * i, 2 * TID);
  data[TID] = sum;
}

// Even lanes read shared memory and odd lanes global memory, in one instruction.
__global__ void mixed(float *data) {
  __shared__ float staged[64];
  staged[threadIdx.x] = data[TID];
  __syncthreads();
  const float *volatile from = LANE % 2 ? data + 1024 : staged;
  const float *pointer = from;
  float value = pointer[threadIdx.x]; // @mixed
  data[TID] = value;
}

// The second warp of each block goes three ways, and the first only one.
__global__ void cases(float *data, int trips) {
  float value = data[TID];
  switch (threadIdx.x < 32 ? 0 : LANE % 4) { // @switch
  case 0:
    for (int i = 0; i < trips; i++)
      value = value * value + 1;
    break;
  case 1:
    for (int i = 0; i < trips; i++)
      value = sqrtf(value);
    break;
  case 2:
    for (int i = 0; i < trips; i++)
      value = 1 / value;
    break;
  default:
    data[4096 + TID] = value;
  }
  data[TID] = value;
}

// Blocks of 40 threads: a full warp and one of 8 lanes.
__global__ void narrow(float *data) {
  data[threadIdx.x + 64 * blockIdx.x] = 1; // @narrow
}

// Lane n leaves the loop, and the kernel, on trip n / 8.
__global__ void leaves(float *data, int trips) {
#pragma unroll 1
  for (int i = 0; i < trips; i++) {
    data[128 * i + TID] = static_cast<float>(i); // @leaves
    if (LANE / 8 == i)
      asm volatile("exit;");
  }
}

__device__ __noinline__ void leave_if(bool is_done) {
  if (is_done)
    asm volatile("exit;");
}

// The same, with the exit in a callee.
__global__ void leaves_in_callee(float *data, int trips) {
#pragma unroll 1
  for (int i = 0; i < trips; i++) {
    data[4096 + 128 * i + TID] = static_cast<float>(i); // @leaves_in_callee
    leave_if(LANE / 8 == i);
  }
}

// ptxas reads the four words with one instruction.
__global__ void merged(float *data) {
  __shared__ float staged[256];
  for (unsigned i = threadIdx.x; i < 256; i += blockDim.x)
    staged[i] = data[1024 + i];
  __syncthreads();
  const float *own = staged + 4 * threadIdx.x;
  data[TID] = own[0] * own[1] + own[2] * own[3]; // @merged
}

// Products that the compiler fuses with later sums, across many loads.
__global__ void rounding(float *data) {
  const float *in = data + 1024 + TID;
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 24; i += 4)
    sum += in[33 * i] * in[33 * (i + 1)] + in[33 * (i + 2)] * in[33 * (i + 3)];
  data[TID] += sum;
}

// More registers than 1,024 threads can have, once probes are added without a cap.
__global__ void crowded(float *data, int trips) {
  float sums[40] = {};
  for (int trip = 0; trip < trips; trip++)
#pragma unroll
    for (int i = 0; i < 40; i++)
      sums[i] = sums[i] * 0.5F + data[4096 + threadIdx.x + 37 * i + trip];
  float total = 0;
#pragma unroll
  for (float sum : sums)
    total = total * 0.75F + sum;
  data[2048 + threadIdx.x] = total;
}

__global__ void opaque(float *data) {
  float value = 0;
  asm volatile("ld.global.f32 %0, [%1];" : "=f"(value) : "l"(data + TID)); // @assembly
  data[TID] = value + 1;
}

int main() {
  float *data = new_buffer();
  calls<<<2, 64>>>(data, 3);
  mixed<<<2, 64>>>(data);
  cases<<<2, 64>>>(data, 2);
  merged<<<2, 64>>>(data);
  opaque<<<2, 64>>>(data);
  finish(data);
  data = new_buffer();
  rounding<<<2, 64>>>(data);
  crowded<<<1, 1024>>>(data, 5);
  finish(data);
  data = new_buffer();
  narrow<<<2, 40>>>(data);
  leaves<<<2, 64>>>(data, 10);
  leaves_in_callee<<<2, 64>>>(data, 10);
  finish(data);
}
