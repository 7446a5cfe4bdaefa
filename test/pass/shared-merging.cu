// Sites follow ptxas in merging neighbouring shared accesses, and only where it does.
// RUN: %device_ir %s | %sites | grep 'shared load' | FileCheck %s --implicit-check-not=load
//
// In relocatable code, ptxas does not know where the arrays will lie.
// RUN: %device_ir -fgpu-rdc -foffload-lto %s | %sites | FileCheck %s --check-prefix=LINKED
// LINKED-COUNT-3: three_of_four {{.*}} shared load 4

#define KERNEL(name, declarations, sum)                                                            \
  extern "C" __global__ void name(float *data) {                                                   \
    __shared__ declarations;                                                                       \
    tile[threadIdx.x] = data[threadIdx.x];                                                         \
    __syncthreads();                                                                               \
    const float *own = tile + 4 * threadIdx.x;                                                     \
    data[threadIdx.x] = sum;                                                                       \
  }

// CHECK: three_of_four {{.*}} load 16
KERNEL(three_of_four, float tile[256], own[1] + own[2] + own[3])
// CHECK: aligned_pair {{.*}} load 8
KERNEL(aligned_pair, float tile[256], own[2] + own[3])
// CHECK: straddling_pair {{.*}} load 4
// CHECK: straddling_pair {{.*}} load 4
KERNEL(straddling_pair, float tile[256], own[1] + own[2])

// The first array leaves the second misaligned.
// CHECK-COUNT-2: misaligned {{.*}} load 4 tile
// CHECK: misaligned {{.*}} load 4 odd
extern "C" __global__ void misaligned(float *data) {
  __shared__ float odd[33];
  __shared__ float tile[256];
  odd[threadIdx.x] = tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  const float *own = tile + 4 * threadIdx.x;
  data[threadIdx.x] = own[0] + own[1] + odd[threadIdx.x ^ 1];
}

// The back end makes the second index from the first, as first + 7 * lane, and so hides its
// alignment. CHECK-COUNT-2: derived {{.*}} load 4
extern "C" __global__ void derived(float *data, int row) {
  __shared__ float tile[4096];
  int lane = static_cast<int>(threadIdx.x);
  tile[256 * row + lane] = data[lane];
  __syncthreads();
  const float *own = tile + (256 * row + 8 * lane);
  data[lane] = own[0] + own[1];
}

// Scalars that lie side by side merge as the elements of an array do.
// CHECK: scalars {{.*}} load 8
extern "C" __global__ void scalars(int *data) {
  __shared__ int start, length;
  if (threadIdx.x == 0)
    start = data[0], length = data[1];
  __syncthreads();
  data[threadIdx.x] = start * length;
}
