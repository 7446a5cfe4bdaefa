// How probes write to a launch's slot. Include warp.h first.
#ifndef WARPTALLY_PROBES_COUNTERS_H
#define WARPTALLY_PROBES_COUNTERS_H

#include "abi/abi.h"
#include "probes/costs.h"
#include "probes/protocol.h"

// A run of counters. Probes take it as their last parameters, and the pass makes a copy of a probe
// for each value of the very last.
struct place {
  uint64_t slot;
  uint32_t shard;         // In bytes from the slot.
  uint32_t offset;        // In bytes from the shard.
  bool is_for_all_blocks; // The first block counts for all of a launch's blocks.
};

#define PLACE_PARAMETERS uint64_t slot, uint32_t shard, uint32_t offset, bool is_for_all_blocks
#define PLACE ((struct place){slot, shard, offset, is_for_all_blocks})

// A twin calls these, since inlining them would cost ptxas minutes for some kernels. A kernel needs
// their registers beside its own, so they call nothing themselves and take no mask.
#define OUT_OF_LINE __attribute__((noinline))

enum { WARPS_PER_SM = 64 }; // at most

WARP_INLINE struct place place_at(struct place first, uint32_t counter) {
  first.offset += counter * (uint32_t)sizeof(uint64_t);
  return first;
}

// Adds this lane's amounts to a run's first counters, `times` over.
WARP_INLINE void add_own(struct place first, uint32_t times, uint32_t count,
                         const int64_t *amounts) {
  // The last term is zero. If ptxas knew that all lanes have one address, it would elect a leader.
  uint64_t address =
      first.slot + (first.shard + first.offset + (warp_lanes_below() >> (WT_WARP_SIZE - 1)));
  uint64_t weight = times;
  if (first.is_for_all_blocks)
    weight *= (uint64_t)__gpu_num_blocks_x() * (__gpu_num_blocks_y() * __gpu_num_blocks_z());
#pragma unroll
  for (uint32_t i = 0; i < count; i++)
    if (amounts[i])
      __asm__ volatile("red.global.add.u64 [%0], %1" WT_OWN_ACCESS_END
                       :
                       : "l"(address + i * sizeof(uint64_t)), "l"(amounts[i] * weight));
}

#define ADD_OWN(first, times, ...)                                                                 \
  add_own(first, times, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t),                        \
          (const int64_t[]){__VA_ARGS__})

// The lanes of `mask` leave those of `before`.
WARP_INLINE void count_fork(uint32_t mask, uint32_t before, uint32_t times, struct place first) {
  if (is_leader(mask))
    ADD_OWN(first, times, 1, count_lanes(~mask), mask != before);
}

// A plain load, which may give an old value from this SM's cache, and asks to stay there.
WARP_INLINE uint32_t peek(__gpu_global const uint32_t *word) {
  uint32_t value = 0;
  __asm__ volatile("ld.global.L1::evict_last.u32 %0, [%1]" WT_OWN_ACCESS_END
                   : "=r"(value)
                   : "l"(word));
  return value;
}

WARP_INLINE void raise_to(__gpu_global void *word, uint64_t value) {
  __asm__ volatile("red.global.max.u64 [%0], %1" WT_OWN_ACCESS_END : : "l"(word), "l"(value));
}

// Records this request, unless another has been recorded.
WARP_INLINE void offer_example(uint32_t mask, uint64_t address, uint64_t slot, uint32_t number) {
  __gpu_global struct wt_example *example = (__gpu_global struct wt_example *)slot + number;
  if (__builtin_expect(peek(&example->mask), 1))
    return;
  // Of the warps that get here at once, the one with the highest ticket wins every word. None may
  // ask an atomic who won: ptxas takes a loop that reads an atomic's result for a spin lock, and
  // lets its lanes drift apart, which the untouched kernel's would not.
  uint32_t ticket =
      (uint32_t)__nvvm_read_ptx_sreg_smid() * WARPS_PER_SM + __nvvm_read_ptx_sreg_warpid();
  if (is_leader(mask))
    raise_to(example, (uint64_t)ticket << 32 | mask);
  if (peek(&example->ticket) <= ticket)
    raise_to(&example->address[warp_lane()],
             (uint64_t)ticket << WT_ADDRESS_BITS | wt_example_address(address));
}

#endif
