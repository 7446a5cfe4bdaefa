// What one request of cp.async costs. Both of its addresses matter, but each side's excess is only
// what is wrong with its own: the rest is part of its ideal. As for costs.h, include warp.h first.
#ifndef WARPTALLY_PROBES_ASYNC_COSTS_H
#define WARPTALLY_PROBES_ASYNC_COSTS_H

#include "probes/costs.h"

// The cache has the same banks as shared memory, and lanes take turns at those of either side. The
// target costs extra as far as a lane's turn there is later than at its source, which is only an
// estimate if both sides have conflicts. A lane that only writes zeros has no source.
WARP_INLINE struct cost cached_target_cost(uint32_t mask, uint32_t target, uint64_t source,
                                           uint32_t size) {
  struct group group = group_of(size, WAVEFRONT_BYTES / size);
  uint32_t readers = rivals_for_bank(mask, group, (uint32_t)source, warp_ballot(mask, source));
  uint32_t writers = rivals_for_bank(mask, group, target, mask);
  uint32_t read_turn = source ? count_lanes(readers & warp_lanes_below()) : 0;
  uint32_t write_turn = count_lanes(writers & warp_lanes_below());
  uint32_t ideal = count_wavefronts(mask, group, read_turn + 1);
  uint32_t excess =
      count_wavefronts(mask, group, write_turn > read_turn ? write_turn - read_turn : 0);
  uint32_t most = count_lanes(mask) - ideal; // A wavefront serves at least one lane.
  return (struct cost){ideal, excess < most ? excess : most, 0};
}

// A copy that bypasses the cache moves half a sector for each lane. Two halves travel as one parcel
// if they make up a sector at both ends.
enum { HALF_BYTES = SECTOR_BYTES / 2 };

// The lanes that share this lane's parcel.
WARP_INLINE uint32_t parcel_lanes(uint32_t mask, uint32_t target, uint64_t source) {
  return warp_match(mask, (uint32_t)(source / SECTOR_BYTES)) &
         warp_match(mask, target ^ ((uint32_t)source & HALF_BYTES));
}

WARP_INLINE uint32_t count_leaders(uint32_t mask, uint32_t peers) {
  return count_lanes(warp_ballot(mask, is_leader(peers)));
}

WARP_INLINE struct cost uncached_source_cost(uint32_t mask, uint64_t source, uint32_t target) {
  uint32_t excess = global_cost(mask, source, HALF_BYTES).excess;
  return (struct cost){count_leaders(mask, parcel_lanes(mask, target, source)) - excess, excess, 0};
}

// A wavefront takes parcels from one line to one row of banks. They must fill the same halves of
// their sectors, and agree in the two lowest bits by which their places differ. It delivers no
// sector twice.
WARP_INLINE struct cost uncached_target_cost(uint32_t mask, uint32_t target, uint64_t source) {
  uint32_t low = (uint32_t)source;
  uint32_t parcel = parcel_lanes(mask, target, source);
  uint32_t upper = warp_ballot(mask, low & HALF_BYTES);
  uint32_t halves = !!(parcel & upper) << 1 | !!(parcel & ~upper);
  uint32_t shape = ((low ^ target) & (HALF_BYTES | SECTOR_BYTES)) | halves;
  uint32_t line = warp_match(mask, (uint32_t)(source / WAVEFRONT_BYTES));
  uint32_t wavefront = line & warp_match(mask, (target & -(uint32_t)WAVEFRONT_BYTES) | shape);
  uint32_t twice = wavefront & warp_match(mask, low / SECTOR_BYTES) & ~parcel;
  uint32_t needs_another = warp_ballot(mask, twice) & wavefront;
  uint32_t wavefronts = count_leaders(mask, wavefront) +
                        count_lanes(warp_ballot(mask, needs_another && is_leader(wavefront)));
  uint32_t avoidable = wavefronts - count_leaders(mask, line);
  uint32_t conflicts = shared_cost(mask, target, HALF_BYTES, false).excess;
  uint32_t excess = conflicts < avoidable ? conflicts : avoidable;
  return (struct cost){wavefronts - excess, excess, 0};
}

#endif
