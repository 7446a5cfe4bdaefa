// The warp-wide operations that probes are built from. In each, `mask` is the lanes that take part,
// and all of them make the same call.
#ifndef WARPTALLY_PROBES_WARP_H
#define WARPTALLY_PROBES_WARP_H

#include <gpuintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define WARP_INLINE static inline __attribute__((always_inline))

WARP_INLINE uint32_t warp_active(void) {
  return (uint32_t)__gpu_lane_mask();
}

WARP_INLINE uint32_t warp_lane(void) {
  return __gpu_lane_id();
}

WARP_INLINE uint32_t warp_lanes_below(void) {
  return (uint32_t)__nvvm_read_ptx_sreg_lanemask_lt();
}

// The highest lane of a mask that is not empty. The machine has this as one instruction, but the
// compiler would not find it.
WARP_INLINE uint32_t warp_highest(uint32_t lanes) {
  uint32_t lane = 0;
  __asm__("bfind.u32 %0, %1;" : "=r"(lane) : "r"(lanes));
  return lane;
}

WARP_INLINE uint32_t warp_ballot(uint32_t mask, bool vote) {
  return __nvvm_vote_ballot_sync(mask, vote);
}

// The lanes whose `bit` of the value is as this lane's, and maybe some outside the mask. This tests
// a sign, in assembly so that it stays one. ptxas would move plain tests of bits into fixed
// predicates all at once, and then can fail to allocate the rest.
WARP_INLINE uint32_t warp_agree(uint32_t mask, uint32_t value, uint32_t bit) {
  int32_t own = 0;
  __asm__("shr.s32 %0, %1, 31;" : "=r"(own) : "r"(value << (31 - bit)));
  return ~(warp_ballot(mask, own) ^ (uint32_t)own);
}

WARP_INLINE bool warp_all(uint32_t mask, bool vote) {
  return __nvvm_vote_all_sync(mask, vote);
}

// The value in lane `from`; unspecified if that lane is not in the mask.
WARP_INLINE uint32_t warp_read(uint32_t mask, uint32_t value, uint32_t from) {
  return (uint32_t)__nvvm_shfl_sync_idx_i32(mask, (int)value, (int)from, 31);
}

// The lanes whose value equals this lane's.
WARP_INLINE uint32_t warp_match(uint32_t mask, uint32_t value) {
  return __nvvm_match_any_sync_i32(mask, value);
}

// For values up to 32.
WARP_INLINE uint32_t warp_max(uint32_t mask, uint32_t value) {
#if WT_PROBE_ARCH >= 80
  return __nvvm_redux_sync_umax(value, mask);
#else
  uint32_t most = 0;
  for (uint32_t bit = 32; bit; bit >>= 1)
    if (!warp_all(mask, value < (most | bit)))
      most |= bit;
  return most;
#endif
}

WARP_INLINE uint32_t warp_greatest(uint32_t mask, uint32_t value) {
#if WT_PROBE_ARCH >= 80
  return __nvvm_redux_sync_umax(value, mask);
#else
  for (uint32_t above = 0, most = warp_read(mask, value, warp_highest(mask));;
       most = warp_read(mask, value, warp_highest(above)))
    if (!(above = warp_ballot(mask, value > most)))
      return most;
#endif
}

WARP_INLINE uint32_t warp_least(uint32_t mask, uint32_t value) {
  return ~warp_greatest(mask, ~value);
}

WARP_INLINE uint32_t warp_sum(uint32_t mask, uint32_t value) {
#if WT_PROBE_ARCH >= 80
  return (uint32_t)__nvvm_redux_sync_add((int)value, mask);
#else
  uint32_t sum = 0;
  for (uint32_t bit = 0; !warp_all(mask, !value); bit++, value >>= 1)
    sum += (uint32_t)__builtin_popcount(warp_ballot(mask, value & 1)) << bit;
  return sum;
#endif
}

#endif
