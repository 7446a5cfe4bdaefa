// The probes that record a warp to be shown, and count nothing. abi.h has the layouts.
#ifndef WARPTALLY_PROBES_RECORDING_H
#define WARPTALLY_PROBES_RECORDING_H

#include "probes/counters.h"

enum { THREADS_PER_BLOCK = 1024, HIGHEST_TICKET = UINT16_MAX }; // at most

// If `is_due`, this lane records that of the lanes of `mask`, the `takers` went their own way. One
// store is all or nothing. Unlike an atomic it needs no branch, which would cost a loop more.
WARP_INLINE void note_split(uint32_t is_due, uint32_t mask, uint32_t takers, uint64_t slot,
                            uint32_t shard, uint32_t split) {
  __asm__ volatile("{ .reg .pred p; .reg .b64 word; setp.ne.u32 p, %0, 0; mov.b64 word, {%1, %2};"
                   "@p st.global.u64 [%3], word" WT_OWN_ACCESS_END "\n}"
                   :
                   : "r"(is_due), "r"(takers), "r"(mask), "l"(slot + shard + split));
}

// Whether the lanes go different ways, and none of them has yet tallied that they did.
uint32_t wt_probe_is_first_split(uint32_t tally, uint32_t mask, uint32_t side) {
  return lanes_differ(mask, side) && warp_all(mask, !tally);
}

OUT_OF_LINE void wt_probe_offer_sides(uint32_t side, uint64_t slot, uint32_t example) {
  offer_example(warp_active(), WT_EXAMPLE_IS_SIDE | side, slot, example);
}

uint32_t wt_probe_has_none_offered(uint32_t has_offered) {
  return warp_all(warp_active(), !has_offered);
}

// A lane of the first block offers at most once at each point, so the point and the first active
// thread tell a request from all others. The earliest have the highest tickets. `offer` is as
// protocol.h describes it.
OUT_OF_LINE void wt_probe_offer_ordinary(uint64_t address, uint64_t slot, uint32_t offer) {
  uint32_t row = __gpu_thread_id_z() * __gpu_num_threads_y() + __gpu_thread_id_y();
  uint32_t thread = row * __gpu_num_threads_x() + __gpu_thread_id_x();
  uint32_t mask = warp_active();
  uint32_t leader = thread / WT_WARP_SIZE * WT_WARP_SIZE + warp_highest(mask & -mask);
  uint64_t ticket = HIGHEST_TICKET - (offer % WT_OFFER_POINTS * THREADS_PER_BLOCK + leader);
  __gpu_global struct wt_example *example =
      (__gpu_global struct wt_example *)slot + offer / WT_OFFER_POINTS;
  raise_to(&example->address[warp_lane()], ticket << WT_ADDRESS_BITS | wt_example_address(address));
}

#endif
