// Sites are the accesses that ptxas leaves, as the machine code of the same kernels shows.
// REQUIRES: cuobjdump
// RUN: %device_ir %s | %sites | grep -E ' (shared|global) ' > %t.sites
// RUN: grep 'shared load' %t.sites | FileCheck %s --implicit-check-not=load
// RUN: %clang -O3 --cuda-device-only -c %s -o %t.cubin
// RUN: cuobjdump -sass %t.cubin | awk -f %root/test/support/machine-accesses.awk | sort > %t.sass
// RUN: cut -d ' ' -f 1,4-6 %t.sites | sed s/atomic/load/ | sort | diff %t.sass -

#define KERNEL(name)                                                                               \
  static __device__ __forceinline__ void name##_body(float *data, float *tile, int count);         \
  extern "C" __global__ void name(float *data, int count) {                                        \
    __shared__ float tile[4096];                                                                   \
    tile[threadIdx.x] = data[threadIdx.x];                                                         \
    __syncthreads();                                                                               \
    name##_body(data + threadIdx.x, tile + 4 * threadIdx.x, count);                                \
    __syncthreads();                                                                               \
    asm volatile("" : : "l"(tile) : "memory");                                                     \
  }                                                                                                \
  static __device__ __forceinline__ void name##_body(float *data, float *tile,                     \
                                                     [[maybe_unused]] int count)

// To LLVM this may change any memory, and to ptxas none.
static __device__ __forceinline__ float shuffled(float value) {
  asm volatile("shfl.sync.up.b32 %0, %0, 1, 0, -1;" : "+f"(value) : : "memory");
  return value;
}

// CHECK: loaded_twice {{.*}} load 4
KERNEL(loaded_twice) {
  float first = shuffled(tile[1]);
  *data = first * tile[1];
}

KERNEL(just_stored) {
  tile[1] = static_cast<float>(count);
  float first = shuffled(1);
  *data = first * tile[1];
}

KERNEL(global_twice) {
  float first = shuffled(data[64]);
  tile[1] = first * data[64];
}

// CHECK-COUNT-2: other_store_between {{.*}} load 4
KERNEL(other_store_between) {
  tile[1024] = shuffled(tile[0]);
  *data = shuffled(1) * tile[0];
}

// CHECK-COUNT-2: barrier_between {{.*}} load 4
KERNEL(barrier_between) {
  float first = tile[0];
  __syncwarp();
  *data = first * tile[1];
}

// CHECK-COUNT-2: division_between {{.*}} load 4
KERNEL(division_between) {
  float first = 3 / tile[0];
  *data = first * tile[1];
}

// CHECK: across_a_branch {{.*}} load 8
KERNEL(across_a_branch) {
  if (tile[0] > 0)
    data[64] = 1;
  *data = tile[1];
}

// CHECK-COUNT-2: first_in_a_branch {{.*}} load 4
KERNEL(first_in_a_branch) {
  if (count > 0)
    data[64] = tile[0];
  *data = tile[1];
}

// CHECK-COUNT-2: store_in_a_loop {{.*}} load 4
KERNEL(store_in_a_loop) {
  float sum = tile[0];
#pragma unroll 1
  for (int step = 0; step < count; step++) {
    sum = shuffled(sum) * tile[0];
    tile[1024] = sum;
  }
  *data = sum;
}

KERNEL(stores_in_a_row) {
  tile[0] = shuffled(1);
  tile[1] = shuffled(2);
  *data = 0;
}

KERNEL(stores_by_turns) {
  tile[0] = shuffled(1);
  tile[1024] = shuffled(2);
  tile[1] = shuffled(3);
  *data = 0;
}

// The back end gives the loop a pointer of its own, whose alignment decides.
// CHECK: aligned_loop {{.*}} load 16
KERNEL(aligned_loop) {
  float sum = 0;
#pragma unroll 1
  for (int row = 0; row < 16; row++, tile += 128)
    sum += tile[0] * tile[1] + tile[2] * tile[3];
  *data = sum;
}

// A pointer that is itself misaligned hides the alignment of what lies around it.
// CHECK-COUNT-4: misaligned_loop {{.*}} load 4
KERNEL(misaligned_loop) {
  float sum = 0;
  const float *last = tile + 3;
  do {
    sum += last[-3] * last[-2] + last[-1] * last[0];
    last += shuffled(sum) > 0 ? 128 : 256;
  } while (sum < 100);
  *data = sum;
}

// CHECK: either_buffer {{.*}} load 16
KERNEL(either_buffer) {
  int offset = 0;
#pragma unroll 1
  for (int step = 0; step < count; step++)
    offset = shuffled(1) > 0 ? 2048 ^ offset : offset + 4;
  *data = tile[offset] * tile[offset + 1] + tile[offset + 2] * tile[offset + 3];
}

// CHECK-COUNT-2: difference {{.*}} load 4
KERNEL(difference) {
  const float *own = tile + (8 * static_cast<int>(blockIdx.x) - 4 * static_cast<int>(blockIdx.y));
  *data = own[0] * own[1];
}

// In shared memory, ptxas makes this atomic a load and a loop around a swap.
KERNEL(swap_loop_between) {
  atomicAdd(tile, data[64]);
  *data = data[64];
}
