// The words that generated kernels are written in. They compile as CUDA and as plain C++.
#pragma once

#include "arithmetic.h"
#include <cstdio>
#include <vector>

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
struct alignas(16) u128 {
  u32 x, y, z, w;
};

#ifdef __CUDA__
#include "on_device.cuh"
#else
#include "on_host.cuh"
#endif

HELPER u32 narrow(u32 value) {
  return value;
}
HELPER u32 narrow(u16 value) {
  return value;
}
HELPER u32 narrow(u8 value) {
  return value;
}
HELPER u32 narrow(u64 value) {
  return u32(value) + u32(value >> 32) * weight_of_word(1);
}
HELPER u32 narrow(const u128 &value) {
  return value.x + value.y * weight_of_word(1) + value.z * weight_of_word(2) +
         value.w * weight_of_word(3);
}

template <class T> HELPER T widen(u32 value) {
  if constexpr (sizeof(T) == 16)
    return {value, stored_word(value, 1), stored_word(value, 2), stored_word(value, 3)};
  else
    return T(u64(stored_word(value, 1)) << 32 | value);
}

// Each access is followed by a fence, and each branch has one before it and one in each arm.
#define ELEMENT(type, buffer, index) ((type *)(buffer))[index]
#define GATHER(target, value)                                                                      \
  target = gather(target, narrow(value));                                                          \
  KEEP(target)
#define LOAD(target, type, buffer, index) GATHER(target, ELEMENT(const type, buffer, index))
#define STORE(type, buffer, index, value)                                                          \
  ELEMENT(type, buffer, index) = widen<type>(value);                                               \
  FENCE
// The compiler must not know an atomic's address or operand, or it may choose a cheaper form.
#define ATOMIC(update, type, buffer, index, value)                                                 \
  update(&ELEMENT(type, buffer, hidden(index)), widen<type>(hidden(value)))
#define UPDATE(...)                                                                                \
  ATOMIC(__VA_ARGS__);                                                                             \
  FENCE
#define FETCH(target, ...) GATHER(target, ATOMIC(__VA_ARGS__))
#define TEST(condition) fenced(condition)

#define POSITIONS(type)                                                                            \
  const type x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;                                    \
  const type block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;               \
  const type width = blockDim.x, block_threads = blockDim.x * blockDim.y * blockDim.z;             \
  const type grid_threads = block_threads * type(gridDim.x * gridDim.y * gridDim.z);               \
  const type column = blockIdx.x * blockDim.x + x, row = blockIdx.y * blockDim.y + y;              \
  const type t = (z * type(blockDim.y) + y) * width + x;                                           \
  const type g = block * block_threads + t;                                                        \
  type i0, i1, i2
#define KERNEL_VARIABLES(type, small_values)                                                       \
  POSITIONS(type);                                                                                 \
  LASTING(u32, a, initial_word(g));                                                                \
  LASTING(u32, b, initial_word(block));                                                            \
  LASTING(int, k, block % (small_values))
#define CALLEE_VARIABLES(type, small_values)                                                       \
  POSITIONS(type);                                                                                 \
  int k = block % (small_values)

static std::vector<u32> initial_words(size_t bytes) {
  std::vector<u32> words(bytes / sizeof(u32));
  for (size_t i = 0; i < words.size(); i++)
    words[i] = initial_word(i);
  return words;
}

// Prints a hash of all that the kernel leaves in its output.
static void run(const char *name, void (*launch)(const u8 *, u8 *), size_t output_bytes) {
  static std::vector<u32> input = initial_words(INPUT_BYTES);
  std::vector<u32> output = initial_words(output_bytes);
  launch_on(launch, input, output);
  u64 hash = 0;
  for (u32 word : output)
    hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
  printf("%s %016llx\n", name, hash);
}
