// One kernel for each kind of access that is not a plain load or store. A warp runs it once for
// each pattern, which gives every lane an element, or switches it off with a negative one.
#include "check.cuh"
#include "kernel_list.cuh"

#include <cuda_pipeline_primitives.h>

constexpr int patterns = 20;
constexpr int shared_words = 8192;

constexpr int element(int pattern, int lane) {
  const int choices[patterns] = {lane,
                                 5,
                                 lane / 2,
                                 lane % 8,
                                 lane * 2,
                                 lane * 3,
                                 lane * 8,
                                 lane + 1,
                                 lane + 2,
                                 31 - lane,
                                 lane ^ 1,
                                 lane % 4 * 8 + lane / 4,
                                 lane / 4 * 12 + lane % 4,
                                 lane / 8 * 9 + lane % 8,
                                 lane ^ lane / 8,
                                 lane * lane * 7 % 61,
                                 lane < 8 ? lane : -1,
                                 lane % 2 ? -1 : lane,
                                 lane % 3 ? -1 : lane * 5 % 97,
                                 -1};
  return choices[pattern];
}

extern __shared__ uint4 room[];

struct Lane {
  int number;
  int element;
  const char *in;
  char *out;

  template <typename T> __device__ const T *input(int at) const {
    return reinterpret_cast<const T *>(in) + at;
  }
  template <typename T> __device__ T *output(int at) const {
    return reinterpret_cast<T *>(out) + at;
  }
  __device__ int any_element() const { return element < 0 ? number : element; }
};

template <typename T> __device__ T *shared(int at) {
  return reinterpret_cast<T *>(room) + at;
}

__device__ unsigned offset_of(const void *pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// The result depends on every word of shared memory, and on what each step returns.
template <bool ForAllLanes, unsigned (*Step)(Lane)>
__device__ void for_each_pattern(const int *elements, const char *in, char *out, unsigned *sums) {
  int lane = static_cast<int>(threadIdx.x);
#pragma unroll 1
  for (int at = lane; at < shared_words; at += 32)
    *shared<int>(at) = at;
  unsigned sum = 0;
#pragma unroll 1
  for (int pattern = 0; pattern < patterns; pattern++) {
    __syncthreads();
    int element = elements[32 * pattern + lane];
    if (ForAllLanes || element >= 0)
      sum = sum * 31 + Step({lane, element, in, out});
  }
  __syncthreads();
#pragma unroll 1
  for (int at = lane; at < shared_words; at += 32)
    sum = sum * 31 + *shared<int>(at);
  sums[lane] += sum;
}

using Kernel = void (*)(const int *, const char *, char *, unsigned *);

#define DEFINE(name, for_all_lanes)                                                                \
  __device__ __forceinline__ unsigned name##_step(Lane l);                                         \
  __global__ void name(const int *elements, const char *in, char *out, unsigned *sums) {           \
    for_each_pattern<for_all_lanes, name##_step>(elements, in, out, sums);                         \
  }                                                                                                \
  static const Listed<Kernel> name##_listed(name);                                                 \
  __device__ __forceinline__ unsigned name##_step(Lane l)
#define KERNEL(name) DEFINE(name, false)
#define WARP_KERNEL(name) DEFINE(name, true)

//===--- Copies ---===//

template <typename T, int Count> struct Record {
  T fields[Count];
};

template <typename T> __device__ unsigned copy(Lane l) {
  *l.output<T>(l.element) = *l.input<T>(l.element);
  return 0;
}

KERNEL(copy_float4) {
  return copy<float4>(l);
}
KERNEL(copy_words) {
  return copy<Record<int, 5>>(l);
}
KERNEL(copy_halves) {
  return copy<Record<short, 3>>(l);
}
KERNEL(copy_longest_inline) {
  return copy<Record<double, 8>>(l);
}
KERNEL(copy_shortest_loop) {
  return copy<Record<int, 17>>(l);
}
KERNEL(copy_from_bytes) {
  __builtin_memcpy(l.output<double2>(l.element), l.input<char>(l.element), 14);
  return 0;
}
KERNEL(copy_to_shared) {
  *shared<Record<int, 3>>(l.element) = *l.input<Record<int, 3>>(l.element);
  return 0;
}
KERNEL(copy_within_shared) {
  *shared<Record<int, 4>>(1024 + l.number) = *shared<Record<int, 4>>(l.element);
  return 0;
}
KERNEL(move_from_shared) {
  __builtin_memmove(l.output<Record<int, 20>>(l.element), shared<Record<int, 20>>(l.element), 80);
  return 0;
}
KERNEL(fill_record) {
  *l.output<Record<int, 6>>(l.element) = {};
  return 0;
}
KERNEL(fill_any_length) {
  __builtin_memset(l.output<int4>(l.element), 7, l.element % 4);
  return 0;
}

//===--- Inline assembly ---===//

KERNEL(asm_load_vector) {
  uint4 value = __ldg(l.input<uint4>(l.element));
  return value.x + value.y + value.z + value.w;
}
KERNEL(asm_offsets) {
  unsigned sum = 0;
  asm volatile("{ .reg .u32 a, b; // two loads; one store\n"
               "  ld.global.cs.u32 a, [%1+16];\n"
               "  ld.global.nc.L1::no_allocate.u16 b, [%1 + %3];\n"
               "  add.u32 %0, a, b;\n"
               "  st.global.cs.u8 [%2+-1], 3; }"
               : "=r"(sum)
               : "l"(l.input<int>(l.element)), "l"(l.output<int>(l.element + 8)), "n"(66)
               : "memory");
  return sum;
}
KERNEL(asm_shared) {
  uint2 value;
  asm volatile("ld.shared.v2.u32 {%0, %1}, [%2+8];"
               : "=r"(value.x), "=r"(value.y)
               : "r"(offset_of(shared<uint2>(l.element))));
  return value.x * value.y;
}
KERNEL(asm_converted) {
  asm volatile("{ .reg .u64 wide; .reg .u32 narrow; cvta.to.shared.u64 wide, %0;"
               "cvt.u32.u64 narrow, wide; st.shared.u32 [narrow], %1; }"
               :
               : "l"(shared<int>(l.element)), "r"(l.element)
               : "memory");
  return 0;
}
KERNEL(asm_generic) {
  unsigned value = 0;
  const int *pointer = l.number < 20 ? l.input<int>(l.element) : shared<int>(l.element);
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(pointer) : "memory");
  return value;
}
WARP_KERNEL(asm_guarded) {
  unsigned value = 0;
  asm volatile("{ .reg .pred p; setp.ge.s32 p, %3, 0; @p ld.global.u32 %0, [%1];"
               "@!p ld.shared.u32 %0, [%2]; }"
               : "+r"(value)
               : "l"(l.input<int>(l.element)), "r"(offset_of(shared<int2>(l.number))),
                 "r"(l.element));
  return value;
}
KERNEL(asm_atomics) {
  asm volatile("red.release.gpu.global.xor.b64 [%0], 1; red.shared.max.s32 [%1], %2;"
               :
               : "l"(l.output<long>(l.element)), "r"(offset_of(shared<int>(l.element))),
                 "r"(l.number)
               : "memory");
  return 0;
}

//===--- Asynchronous copies ---===//

// Lanes that shared a target would race, and those that copy nothing would not write it.
__device__ bool is_first_at_element(Lane l) {
  return __ffs(static_cast<int>(__match_any_sync(__activemask(), l.element))) == l.number + 1;
}

template <typename T> __device__ unsigned copy_async(Lane l, int to, int from) {
  __pipeline_memcpy_async(shared<T>(to), l.input<T>(from), sizeof(T));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  return 0;
}

template <typename T> __device__ unsigned scatter_async(Lane l, int from) {
  return is_first_at_element(l) ? copy_async<T>(l, l.element, from) : 0;
}

KERNEL(async4_gather) {
  return copy_async<int>(l, l.number, l.element);
}
KERNEL(async8_scatter) {
  return scatter_async<int2>(l, l.number);
}
KERNEL(async8_both) {
  return scatter_async<int2>(l, l.element + 3);
}
KERNEL(async16_gather) {
  return copy_async<int4>(l, l.number, l.element);
}
KERNEL(async16_scatter) {
  return scatter_async<int4>(l, l.number);
}
KERNEL(async16_both) {
  return scatter_async<int4>(l, l.element);
}
KERNEL(async16_cached) {
  __nvvm_cp_async_ca_shared_global_16(
      (__attribute__((address_space(3))) void *)shared<int4>(l.number),
      (const __attribute__((address_space(1))) void *)l.input<int4>(l.element));
  __nvvm_cp_async_wait_all();
  return 0;
}
WARP_KERNEL(async4_zeros) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2; cp.async.wait_all;"
               :
               : "r"(offset_of(shared<int>(l.number))), "l"(l.input<int>(l.any_element())),
                 "r"(l.element < 0 ? 0 : 4)
               : "memory");
  return 0;
}

//===--- Rows of matrices ---===//

WARP_KERNEL(load_one_matrix) {
  unsigned value = 0;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];"
               : "=r"(value)
               : "l"(shared<int4>(l.any_element())));
  return value;
}
WARP_KERNEL(load_four_matrices) {
  uint4 value;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
               : "r"(offset_of(shared<int4>(l.any_element()))));
  return value.x + 3 * value.y + 5 * value.z + 7 * value.w;
}
WARP_KERNEL(store_two_matrices) {
  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};"
               :
               : "r"(offset_of(shared<int4>(l.number * 8 + l.any_element() % 8))),
                 "r"(l.number * 0x10203), "r"(l.element)
               : "memory");
  return 0;
}

//===--- Atomics in shared memory ---===//

KERNEL(atomic_add) {
  atomicAdd(shared<int>(l.element), l.number);
  return 0;
}
KERNEL(atomic_count) {
  atomicAdd(shared<int>(l.element), 1);
  return 0;
}
KERNEL(atomic_uniform) {
  atomicMax(shared<int>(3), l.element);
  return 0;
}
KERNEL(atomic_uniform_read) {
  unsigned bit = 1U << (l.number & 31);
  return (atomicOr(shared<unsigned>(3), bit) & bit) != 0;
}
KERNEL(atomic_increment) {
  atomicInc(shared<unsigned>(l.element), ~0U);
  return 0;
}
KERNEL(atomic_swap) {
  atomicCAS(shared<int>(l.element), l.element, 1);
  return 0;
}
KERNEL(atomic_exchange8) {
  atomicExch(shared<unsigned long long>(l.element), 9);
  return 0;
}
KERNEL(atomic_float) {
  atomicAdd(shared<float>(l.element % 32), 1);
  return 0;
}

//===--- Local memory ---===//

// Every element is written first, and one is then read at the lane's index.
template <typename T, int Count> __device__ unsigned look_up(Lane l) {
  T table[Count];
#pragma unroll
  for (int i = 0; i < Count; i++)
    table[i] = static_cast<T>(l.number * i + l.element);
  return static_cast<unsigned>(table[l.element % Count]);
}

KERNEL(local_in_registers) {
  return look_up<int, 16>(l);
}
KERNEL(local_words) {
  return look_up<int, 130>(l);
}
KERNEL(local_doubles) {
  return look_up<double, 6>(l);
}

int main() {
  std::vector<int> host(32 * patterns);
  for (int i = 0; i < 32 * patterns; i++)
    host[i] = element(i / 32, i % 32);
  int *elements = nullptr;
  OK(cudaMalloc(&elements, host.size() * sizeof(int)));
  OK(cudaMemcpy(elements, host.data(), host.size() * sizeof(int), cudaMemcpyHostToDevice));
  float *in = new_buffer();
  float *out = new_buffer();
  float *sums = new_buffer();
  for (Kernel kernel : Listed<Kernel>::all())
    kernel<<<1, 32, shared_words * sizeof(int)>>>(elements, reinterpret_cast<char *>(in),
                                                  reinterpret_cast<char *>(out),
                                                  reinterpret_cast<unsigned *>(sums));
  OK(cudaFree(elements));
  OK(cudaFree(in));
  finish(out);
  finish(sums);
}
