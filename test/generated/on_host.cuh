// The dialect as plain C++. A kernel is called once for each thread and phase, and runs that phase.
#pragma once

#include <algorithm>
#include <utility>

struct dim3 {
  u32 x, y, z;

  dim3(u32 x = 0, u32 y = 0, u32 z = 0) : x(x), y(y), z(z) {}
  u32 volume() const { return x * y * z; }
  dim3 place_of(u32 number) const { return {number % x, number / x % y, number / x / y}; }
};

static dim3 gridDim, blockDim, blockIdx, threadIdx;
static u32 current_phase;

#define KERNEL static void
#define CALLEE static u32
#define HELPER inline
#define FENCE
#define KEEP(value)
#define ROLLED
#define fenced(value) (value)
#define hidden(value) (value)
#define opaque(value) (value)

#define TILE(bytes) alignas(16) static u8 tile[bytes]
#define LASTING(type, name, value)                                                                 \
  static type name##_of_thread[1024];                                                              \
  type &name = name##_of_thread[t];                                                                \
  if (current_phase == 0)                                                                          \
  name = value
#define PHASE(number) if (current_phase == (number))
#define BARRIER
#define LAUNCH(kernel, grid, block, phases, ...)                                                   \
  for_each_thread(grid, block, phases, [=] { kernel(__VA_ARGS__); })

#define DEFINE_ATOMIC(name, result)                                                                \
  template <class T> T name(T *at, T value) {                                                      \
    return std::exchange(*at, result);                                                             \
  }
DEFINE_ATOMIC(atomicAdd, *at + value)
DEFINE_ATOMIC(atomicMin, std::min(*at, value))
DEFINE_ATOMIC(atomicMax, std::max(*at, value))
DEFINE_ATOMIC(atomicAnd, value &*at)
DEFINE_ATOMIC(atomicOr, *at | value)
DEFINE_ATOMIC(atomicXor, *at ^ value)
DEFINE_ATOMIC(atomicExch, value)

template <class Body> void for_each_thread(dim3 grid, dim3 block, u32 phases, Body body) {
  gridDim = grid;
  blockDim = block;
  for (u32 number = 0; number < grid.volume(); number++) {
    blockIdx = grid.place_of(number);
    for (current_phase = 0; current_phase < phases; current_phase++) {
      for (u32 thread = 0; thread < block.volume(); thread++) {
        threadIdx = block.place_of(thread);
        body();
      }
    }
  }
}

static void launch_on(void (*launch)(const u8 *, u8 *), const std::vector<u32> &input,
                      std::vector<u32> &output) {
  launch(reinterpret_cast<const u8 *>(input.data()), reinterpret_cast<u8 *>(output.data()));
}
