// wmma's loads and stores, for each layout that ptxas has. Each kernel multiplies once for each of
// several strides, with all its matrices in shared memory, or in global, or behind generic
// pointers.
#include "check.cuh"
#include "kernel_list.cuh"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int shared_bytes = 32768;
enum Place : char { in_global, in_shared, in_either };

// Small whole numbers, whose sums are exact in any order.
template <typename T> __device__ void fill(char *memory, int bytes) {
#pragma unroll 1
  for (unsigned at = threadIdx.x; at < bytes / sizeof(T); at += 32)
    reinterpret_cast<T *>(memory)[at] = static_cast<T>(static_cast<float>(at * at % 7 % 3));
}

template <int M, int N, int K, typename Input, typename Sum, typename Stored, typename LayoutA,
          typename LayoutB, layout_t Layout, Place Where>
__device__ void multiply(char *global, float *results, bool prefers_shared) {
  extern __shared__ __align__(128) char room[];
  char *in = Where == in_shared || (Where == in_either && prefers_shared) ? room : global;
  char *out = in + shared_bytes / 2;
  fill<Stored>(in, shared_bytes / 2);
  fill<Sum>(out, shared_bytes / 2);
#pragma unroll 1
  for (unsigned padding = 0; padding <= 96; padding += 16) {
    fragment<matrix_a, M, N, K, Input, LayoutA> a;
    fragment<matrix_b, M, N, K, Input, LayoutB> b;
    fragment<accumulator, M, N, K, Sum> sum;
    unsigned stride = 32 + padding / sizeof(Stored), sum_stride = 32 + padding / sizeof(Sum);
    __syncthreads();
    load_matrix_sync(a, reinterpret_cast<const Stored *>(in), stride);
    load_matrix_sync(b, reinterpret_cast<const Stored *>(in + shared_bytes / 4), stride);
    load_matrix_sync(sum, reinterpret_cast<const Sum *>(out), sum_stride, Layout);
    mma_sync(sum, a, b, sum);
    store_matrix_sync(reinterpret_cast<Sum *>(out), sum, sum_stride, Layout);
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned at = threadIdx.x; at < 1024; at += 32)
    results[at] += static_cast<float>(reinterpret_cast<Sum *>(out)[at]);
}

using Kernel = void (*)(char *, float *, bool);

#define KERNEL(name, ...)                                                                          \
  __global__ void name(char *global, float *results, bool prefers_shared) {                        \
    multiply<__VA_ARGS__>(global, results, prefers_shared);                                        \
  }                                                                                                \
  static const Listed<Kernel> name##_listed(name);
// Between them, these have both layouts of each matrix in both spaces.
#define KERNELS(name, ...)                                                                         \
  KERNEL(name##_global_rows, __VA_ARGS__, row_major, col_major, mem_row_major, in_global)          \
  KERNEL(name##_global_columns, __VA_ARGS__, col_major, row_major, mem_col_major, in_global)       \
  KERNEL(name##_shared_rows, __VA_ARGS__, row_major, col_major, mem_row_major, in_shared)          \
  KERNEL(name##_shared_columns, __VA_ARGS__, col_major, row_major, mem_col_major, in_shared)

KERNELS(half_square, 16, 16, 16, half, float, half)
KERNELS(half_tall, 32, 8, 16, half, half, half)
KERNELS(bfloat_wide, 8, 32, 16, __nv_bfloat16, float, __nv_bfloat16)
KERNELS(byte_tall, 32, 8, 16, signed char, int, signed char)
KERNELS(tf32, 16, 16, 8, precision::tf32, float, float)
KERNELS(double, 8, 8, 4, double, double, double)
KERNEL(half_generic, 16, 16, 16, half, float, half, row_major, row_major, mem_row_major, in_either)

int main() {
  float *global = new_buffer(), *results = new_buffer();
  for (Kernel kernel : Listed<Kernel>::all())
    kernel<<<1, 32, shared_bytes>>>(reinterpret_cast<char *>(global), results, true);
  OK(cudaFree(global));
  finish(results);
}
