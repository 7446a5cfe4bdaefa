// Handlers are plain loops over all 32 lanes, which the compiler turns into vector code. They
// compute the lanes that are switched off as well, on whatever those hold, and then leave them
// unwritten.
#ifndef WARPTALLY_CPU_EXECUTE_LANES_H
#define WARPTALLY_CPU_EXECUTE_LANES_H

#include "cpu/execute/warp.h"

// Compiled twice: for CPUs with AVX2 and FMA, and for all others. The loader chooses. Such a
// function may have two addresses, so compare none with its name.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORIZED
#endif

#define LANE_BITS_FROM(n) 1U << (n), 1U << ((n) + 1), 1U << ((n) + 2), 1U << ((n) + 3)
#define LANE_BITS                                                                                  \
  LANE_BITS_FROM(0), LANE_BITS_FROM(4), LANE_BITS_FROM(8), LANE_BITS_FROM(12), LANE_BITS_FROM(16), \
      LANE_BITS_FROM(20), LANE_BITS_FROM(24), LANE_BITS_FROM(28)

static const uint32_t lane_bit[LANES] = {LANE_BITS};
static const uint64_t wide_lane_bit[LANES] = {LANE_BITS};

ALWAYS_INLINE uint32_t choose_32(uint32_t mask, uint32_t lane, uint32_t set, uint32_t clear) {
  return (mask & lane_bit[lane]) == lane_bit[lane] ? set : clear;
}

ALWAYS_INLINE uint64_t choose_64(uint32_t mask, uint32_t lane, uint64_t set, uint64_t clear) {
  return (mask & wide_lane_bit[lane]) == wide_lane_bit[lane] ? set : clear;
}

// This lane's bit of a predicate.
ALWAYS_INLINE uint32_t bit_if(bool condition, uint32_t lane) {
  return -(uint32_t)condition & lane_bit[lane];
}

// Writes some lanes of a register whose elements have 4 or 8 bytes.
ALWAYS_INLINE void write_lanes(void *restrict to, const void *restrict from, size_t size,
                               uint32_t lanes) {
  uint32_t *words = to;
  uint64_t *doubles = to;
  // Not memcpy, which would go in halves of vectors, and those the next op is slow to read back.
  typedef uint32_t vector __attribute__((vector_size(32), aligned(4)));
  if (lanes == ALL_LANES)
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES * size / sizeof(vector); i++)
      ((vector *)to)[i] = ((const vector *)from)[i];
  else if (size == 4)
    for (uint32_t i = 0; i < LANES; i++)
      words[i] = choose_32(lanes, i, ((const uint32_t *)from)[i], words[i]);
  else
    for (uint32_t i = 0; i < LANES; i++)
      doubles[i] = choose_64(lanes, i, ((const uint64_t *)from)[i], doubles[i]);
}

ALWAYS_INLINE void write_predicate(uint32_t *to, uint32_t bits, uint32_t lanes) {
  *to = (*to & ~lanes) | (bits & lanes);
}

#define HANDLER(name) const struct op *name(const struct op *op, struct warp *warp, uint32_t lanes)
#define OPERAND(type, index) ((type *)register_at(warp, op->operands[index]))
#define PREDICATE(index) (*OPERAND(uint32_t, index))
#define WRITE(index, values) write_lanes(OPERAND(void, index), values, sizeof *(values), lanes)

// In the expression of the next two, lane i's value of an input.
#define IN(type, index) (OPERAND(const type, index)[i])

// Ends a macro that defines a function, so that it is followed by a semicolon like any declaration.
#define END_DEFINITION _Static_assert(true, "")

// Each defines a handler by what one lane computes.
#define LANEWISE(name, type, ...)                                                                  \
  VECTORIZED HANDLER(name) {                                                                       \
    type results[LANES];                                                                           \
    for (uint32_t i = 0; i < LANES; i++)                                                           \
      results[i] = (type)(__VA_ARGS__);                                                            \
    WRITE(0, results);                                                                             \
    return op + 1;                                                                                 \
  }                                                                                                \
  END_DEFINITION

#define LANEWISE_TEST(name, ...)                                                                   \
  VECTORIZED HANDLER(name) {                                                                       \
    uint32_t bits = 0;                                                                             \
    for (uint32_t i = 0; i < LANES; i++)                                                           \
      bits |= bit_if(__VA_ARGS__, i);                                                              \
    write_predicate(&PREDICATE(0), bits, lanes);                                                   \
    return op + 1;                                                                                 \
  }                                                                                                \
  END_DEFINITION

// The same for what is too slow to compute for lanes that are switched off.
#define LANE_BY_LANE(name, type, ...)                                                              \
  HANDLER(name) {                                                                                  \
    EACH_LANE(i, lanes)                                                                            \
      OPERAND(type, 0)[i] = (type)(__VA_ARGS__);                                                   \
    return op + 1;                                                                                 \
  }                                                                                                \
  END_DEFINITION

// Short names, so that a handler's expression reads like the manual's.
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int64_t s64;
__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 s128;
#define A(type) IN(type, 1)
#define B(type) IN(type, 2)
#define C(type) IN(type, 3)
#define D(type) IN(type, 4)

#endif
