// The device code that the pass puts into twins. It is compiled to bitcode and embedded in the
// plugin; pass/device/probes/ProbeLibrary.h is the caller's view of it. This file has the probes of
// control flow. A `mask` is always the lanes that make the call, and a `split` is where in the
// shard a divergent warp is recorded, in bytes; or zero.
#include "probes/warp.h"

#include "probes/access_probes.h"
#include "probes/recording.h"

uint32_t wt_probe_mask(void) {
  return warp_active();
}

// In bytes from the slot. Both `shards` and the result are the same throughout an SM.
uint32_t wt_probe_shard(uint32_t shards, uint32_t first, uint32_t bytes) {
  return first + ((uint32_t)__nvvm_read_ptx_sreg_smid() & (shards - 1)) * bytes;
}

// ptxas would make three instructions of a plain sum.
WARP_INLINE uint32_t one_more_if(uint32_t tally, uint32_t condition) {
  __asm__("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.u32 %0, %0, 1; }"
          : "+r"(tally)
          : "r"(condition));
  return tally;
}

// This and the next two add 1 to the tally of at most one lane.
uint32_t wt_probe_lead(uint32_t tally, uint32_t mask) {
  return one_more_if(tally, is_leader(mask));
}

// If the lanes disagree. A vote would cost ptxas a second path, for lanes that have yet to meet.
// A lane records only the first time that it tallies.
uint32_t wt_probe_split(uint32_t tally, uint32_t mask, uint32_t taken, uint64_t slot,
                        uint32_t shard, uint32_t split) {
  uint32_t takers = mask;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p activemask.b32 %0; }"
                   : "+r"(takers)
                   : "r"(taken));
  bool leads = (takers != mask) & is_leader(takers);
  // What is added is zero in a leader. It keeps ptxas from holding the address throughout a loop.
  if (split)
    note_split(leads & !tally, mask, takers, slot, shard + (takers & warp_lanes_below()), split);
  return one_more_if(tally, leads);
}

uint32_t wt_probe_split_ways(uint32_t tally, uint32_t mask, uint32_t way) {
  return one_more_if(tally, lanes_differ(mask, way) && is_leader(mask));
}

uint32_t wt_probe_differs(uint32_t mask, uint32_t value) {
  return lanes_differ(mask, value);
}

uint32_t wt_probe_is_first_block(void) {
  return !(__gpu_block_id_x() | __gpu_block_id_y() | __gpu_block_id_z());
}

// Whether a warp may hold threads of several rows of the block. It doesn't matter if the rows have
// `seamless` threads and lie in one plane.
uint32_t wt_probe_has_broken_rows(uint32_t seamless) {
  uint32_t width = __gpu_num_threads_x();
  return width % WT_WARP_SIZE && !(seamless && width == seamless && __gpu_num_threads_z() == 1);
}

OUT_OF_LINE void wt_probe_passage(PLACE_PARAMETERS) {
  uint32_t mask = warp_active();
  count_fork(mask, mask, 1, PLACE);
}

// For a passage whose `lanes` may since have met others, or parted.
OUT_OF_LINE void wt_probe_earlier_passage(uint32_t lanes, PLACE_PARAMETERS) {
  count_fork(lanes, lanes, 1, PLACE);
}

OUT_OF_LINE void wt_probe_fork(uint32_t before, uint32_t split, PLACE_PARAMETERS) {
  uint32_t takers = warp_active();
  count_fork(takers, before, 1, PLACE);
  uint32_t is_due = is_leader(takers) & (takers != before) & (split != 0);
  note_split(is_due, before, takers, slot, shard, split);
}

// Counts the passage of `lanes` less an earlier one, in which this lane was among `before`.
OUT_OF_LINE void wt_probe_regroup(uint32_t lanes, uint32_t before, PLACE_PARAMETERS) {
  int32_t gained = is_leader(lanes);
  int32_t lost = is_leader(before);
  ADD_OWN(PLACE, 1, gained - lost,
          gained * (int32_t)count_lanes(~lanes) - lost * (int32_t)count_lanes(~before));
}

OUT_OF_LINE void wt_probe_count(uint32_t amount, PLACE_PARAMETERS) {
  ADD_OWN(PLACE, 1, amount);
}

// Whether the lanes' tallies have a sum of 32 bits. If not, each lane has to flush its own.
WARP_INLINE bool can_sum(uint32_t mask, uint32_t tally) {
  return warp_all(mask, tally <= UINT32_MAX / WT_WARP_SIZE);
}

// Each lane has tallied the passages that it led, and those that it took part in.
WARP_INLINE void count_passages(uint32_t led, uint32_t joined, struct place first) {
  ADD_OWN(first, 1, led, (int64_t)led * WT_WARP_SIZE - joined);
}

OUT_OF_LINE void wt_probe_flush_passages(uint32_t joined, uint32_t led, PLACE_PARAMETERS) {
  uint32_t mask = warp_active();
  if (can_sum(mask, joined)) {
    led = warp_sum(mask, led);
    joined = warp_sum(mask, joined);
    if (!is_leader(mask))
      return;
  }
  count_passages(led, joined, PLACE);
}

// The same where each lane took part in the first `trips` passages.
OUT_OF_LINE void wt_probe_flush_trips(uint32_t trips, PLACE_PARAMETERS) {
  uint32_t mask = warp_active();
  uint32_t most = warp_greatest(mask, trips);
  if (most <= UINT32_MAX / WT_WARP_SIZE) {
    trips = warp_sum(mask, trips);
    if (!is_leader(mask))
      return;
  }
  count_passages(is_leader(mask) ? most : 0, trips, PLACE);
}

// For the lanes whose tally is not zero.
OUT_OF_LINE void wt_probe_flush_divergence(uint32_t tally, PLACE_PARAMETERS) {
  uint32_t mask = warp_active();
  if (can_sum(mask, tally)) {
    tally = warp_sum(mask, tally);
    if (!is_leader(mask))
      return;
  }
  ADD_OWN(PLACE, 1, tally, is_leader(mask));
}

// Adds 1 to each counter whose bit some lane has set.
OUT_OF_LINE void wt_probe_flush_bits(uint32_t bits, PLACE_PARAMETERS) {
  uint32_t mask = warp_active();
#pragma nounroll
  for (uint32_t counter = 0; !warp_all(mask, !bits); counter++, bits >>= 1)
    if (!warp_all(mask, !(bits & 1)) && is_leader(mask))
      ADD_OWN(place_at(PLACE, counter), 1, 1);
}

// Adds to this lane's tally of how often a branch out of a loop diverged, and records the first
// trip in which it did. The lane reached that branch in the first `trips`, and `has_left` there in
// the last of them.
OUT_OF_LINE uint32_t wt_probe_early_leaver(uint32_t tally, uint32_t trips, uint32_t has_left,
                                           uint64_t slot, uint32_t shard, uint32_t split) {
  uint32_t mask = warp_active();
  uint32_t leavers = warp_ballot(mask, has_left);
  uint32_t most = warp_greatest(mask, trips);
  uint32_t peers = warp_match(mask, trips);
  bool leads = has_left && is_leader(peers & leavers) && (trips < most || peers & ~leavers);
  uint32_t first = warp_least(mask, leads ? trips : UINT32_MAX);
  note_split(leads & (trips == first) & !tally & (split != 0), warp_ballot(mask, trips >= first),
             peers & leavers, slot, shard, split);
  return tally + leads;
}
