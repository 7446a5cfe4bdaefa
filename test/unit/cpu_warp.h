// probes/warp.h for the CPU. Each lane runs up to the first operation whose inputs are not all
// known, and is then started again; so the code under test must have no side effects.
#ifndef WARPTALLY_TEST_CPU_WARP_H
#define WARPTALLY_TEST_CPU_WARP_H

#include "testing.h"
#include <stdbool.h>
#include <stdlib.h>

#define WARP_INLINE static inline

enum { LANES = 32, MOST_OPERATIONS = 40 };

static struct {
  uint32_t mask;
  uint32_t lane;
  unsigned known; // Operations whose inputs every lane has given.
  unsigned reached;
  uint32_t inputs[MOST_OPERATIONS][LANES];
  jmp_buf restart;
} warp;

static const uint32_t *exchange(uint32_t mask, uint32_t value) {
  assert_int_equal(mask, warp.mask);
  if (warp.reached >= MOST_OPERATIONS)
    abort();
  warp.inputs[warp.reached][warp.lane] = value;
  if (warp.reached == warp.known)
    longjmp(warp.restart, 1);
  return warp.inputs[warp.reached++];
}

static bool run_lane(void (*body)(void)) {
  warp.reached = 0;
  if (setjmp(warp.restart))
    return false;
  body();
  return true;
}

// Fails the test unless all lanes make the same number of operations.
static inline void run_warp(uint32_t mask, void (*body)(void)) {
  warp.mask = mask;
  uint32_t finished = 0;
  for (warp.known = 0; !finished; warp.known++)
    for (warp.lane = 0; warp.lane < LANES; warp.lane++)
      if (mask >> warp.lane & 1)
        finished |= (uint32_t)run_lane(body) << warp.lane;
  assert_int_equal(finished, mask);
}

WARP_INLINE uint32_t warp_lane(void) {
  return warp.lane;
}

WARP_INLINE uint32_t warp_lanes_below(void) {
  return (1U << warp.lane) - 1;
}

WARP_INLINE uint32_t warp_highest(uint32_t lanes) {
  return 31 - (uint32_t)__builtin_clz(lanes);
}

WARP_INLINE uint32_t lanes_with(uint32_t mask, const uint32_t *inputs, uint32_t value) {
  uint32_t lanes = 0;
  for (uint32_t lane = 0; lane < LANES; lane++)
    lanes |= (uint32_t)(inputs[lane] == value) << lane;
  return lanes & mask;
}

WARP_INLINE uint32_t warp_ballot(uint32_t mask, bool vote) {
  return lanes_with(mask, exchange(mask, vote), true);
}

// Inactive lanes agree, which is the more likely to deceive.
WARP_INLINE uint32_t warp_agree(uint32_t mask, uint32_t value, uint32_t bit) {
  uint32_t own = value >> bit & 1;
  return lanes_with(mask, exchange(mask, own), own) | ~mask;
}

WARP_INLINE bool warp_all(uint32_t mask, bool vote) {
  return warp_ballot(mask, vote) == mask;
}

WARP_INLINE uint32_t warp_match(uint32_t mask, uint32_t value) {
  return lanes_with(mask, exchange(mask, value), value);
}

// An inactive lane gives what is most likely to deceive: the reader's own value.
WARP_INLINE uint32_t warp_read(uint32_t mask, uint32_t value, uint32_t from) {
  const uint32_t *inputs = exchange(mask, value);
  return mask >> from & 1 ? inputs[from] : value;
}

WARP_INLINE uint32_t warp_max(uint32_t mask, uint32_t value) {
  const uint32_t *inputs = exchange(mask, value);
  for (uint32_t lane = 0; lane < LANES; lane++)
    if (mask >> lane & 1 && inputs[lane] > value)
      value = inputs[lane];
  return value;
}

#endif
