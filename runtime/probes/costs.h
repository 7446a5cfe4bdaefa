// What one request costs, as docs/counts.md defines it. Include an implementation of warp.h first;
// the unit tests bring one that runs on the CPU.
#ifndef WARPTALLY_PROBES_COSTS_H
#define WARPTALLY_PROBES_COSTS_H

#include <stdbool.h>
#include <stdint.h>

enum { SECTOR_BYTES = 32, WORD_BYTES = 4, WAVEFRONT_BYTES = 128 };

// The same in every lane. Neither part exceeds the number of active lanes.
struct cost {
  uint32_t ideal;
  uint32_t excess;
};

WARP_INLINE uint32_t count_lanes(uint32_t mask) {
  return (uint32_t)__builtin_popcount(mask);
}

WARP_INLINE bool is_leader(uint32_t mask) {
  return !(mask & warp_lanes_below());
}

// One lane for each distinct key. Keys usually ascend, and then a look at the neighbour will do,
// which is much cheaper than a match.
WARP_INLINE uint32_t distinct_lanes(uint32_t mask, uint32_t key) {
  uint32_t below = mask & warp_lanes_below();
  uint32_t neighbour = below ? warp_highest(below) : warp_lane();
  uint32_t previous = warp_read(mask, key, neighbour);
  uint32_t distinct = warp_ballot(mask, !below || previous != key);
  if (__builtin_expect(!warp_all(mask, previous <= key), 0))
    distinct = warp_ballot(mask, is_leader(warp_match(mask, key)));
  return distinct;
}

WARP_INLINE struct cost global_cost(uint32_t mask, uint64_t address, uint32_t size) {
  uint32_t sectors = count_lanes(distinct_lanes(mask, (uint32_t)(address / SECTOR_BYTES)));
  uint32_t packed = (count_lanes(mask) * size + SECTOR_BYTES - 1) / SECTOR_BYTES;
  uint32_t ideal = sectors < packed ? sectors : packed;
  return (struct cost){ideal, sectors - ideal};
}

// The aligned run of `count` lanes that this lane is in.
WARP_INLINE uint32_t lanes_around(uint32_t count) {
  return ~0U >> (32 - count) << (warp_lane() & -count);
}

// The lanes whose address differs from that of lane `i ^ distance`, where that one is active.
WARP_INLINE uint32_t unpaired_lanes(uint32_t mask, uint32_t address, uint32_t distance) {
  uint32_t partner = warp_lane() ^ distance;
  uint32_t theirs = warp_read(mask, address, partner);
  return warp_ballot(mask, (mask >> partner & 1) && theirs != address);
}

// Shared memory serves wide accesses in groups of lanes. This is the size of this lane's group.
WARP_INLINE uint32_t group_size(uint32_t mask, uint32_t address, uint32_t width, bool is_load) {
  uint32_t lanes = WAVEFRONT_BYTES / width;
  if (width == WORD_BYTES || !is_load)
    return lanes;
  uint32_t two_groups = lanes_around(2 * lanes);
  bool neighbours_pair = !(unpaired_lanes(mask, address, 1) & two_groups);
  bool alternates_pair = !(unpaired_lanes(mask, address, 2) & two_groups);
  return neighbours_pair || alternates_pair ? 2 * lanes : lanes;
}

// The lanes that shared memory serves along with this one, for elements of `width` bytes.
struct group {
  uint32_t width;
  uint32_t number;
  uint32_t lanes;
};

WARP_INLINE uint32_t width_in_banks(uint32_t size) {
  return size < WORD_BYTES ? WORD_BYTES : size;
}

WARP_INLINE struct group group_of(uint32_t width, uint32_t count) {
  if (width == WORD_BYTES)
    return (struct group){width, 0, ~0U};
  return (struct group){width, (warp_lane() & -count) / (WAVEFRONT_BYTES / width),
                        lanes_around(count)};
}

// Those of the candidates that are in this lane's group and use its bank.
WARP_INLINE uint32_t rivals_for_bank(uint32_t mask, struct group group, uint32_t address,
                                     uint32_t candidates) {
  uint32_t rivals = candidates & group.lanes;
  uint32_t element = address / group.width;
  uint32_t banks = WAVEFRONT_BYTES / group.width;
#pragma GCC unroll 5
  for (uint32_t bit = 1; bit < banks; bit <<= 1) {
    uint32_t set = warp_ballot(mask, element & bit);
    rivals &= element & bit ? set : ~set;
  }
  return rivals;
}

// Each group takes as many wavefronts as the most turns that one of its lanes needs.
WARP_INLINE uint32_t count_wavefronts(uint32_t mask, struct group group, uint32_t turns) {
  uint32_t wavefronts = 0;
#pragma GCC unroll 4
  for (uint32_t each = 0; each < group.width / WORD_BYTES; each++)
    wavefronts += warp_max(mask, each == group.number ? turns : 0);
  return wavefronts;
}

// Each group costs the most distinct elements that it has in any one bank.
WARP_INLINE struct cost cost_of_distinct(uint32_t mask, struct group group, uint32_t address,
                                         uint32_t distinct) {
  uint32_t wavefronts =
      count_wavefronts(mask, group, count_lanes(rivals_for_bank(mask, group, address, distinct)));
  uint32_t ideal =
      group.width == WORD_BYTES ? 1 : count_lanes(warp_ballot(mask, is_leader(mask & group.lanes)));
  return (struct cost){ideal, wavefronts - ideal};
}

WARP_INLINE struct cost shared_cost(uint32_t mask, uint32_t address, uint32_t size, bool is_load) {
  uint32_t width = width_in_banks(size);
  struct group group = group_of(width, group_size(mask, address, width, is_load));
  return cost_of_distinct(mask, group, address,
                          distinct_lanes(mask, group.number << 30 | address / width));
}

// The lanes of an atomic take turns at a bank even if their address is the same. That much is
// contention, which no other layout would mend, so it is part of the ideal.
WARP_INLINE struct cost serial_cost(uint32_t mask, uint32_t address, uint32_t size) {
  uint32_t width = width_in_banks(size);
  struct group group = group_of(width, WAVEFRONT_BYTES / width);
  uint32_t rivals = rivals_for_bank(mask, group, address, mask);
  if (warp_all(mask, count_lanes(rivals) == 1))
    return (struct cost){count_wavefronts(mask, group, 1), 0};
  uint32_t ideal =
      count_wavefronts(mask, group, count_lanes(rivals & warp_match(mask, address / width)));
  return (struct cost){ideal, count_wavefronts(mask, group, count_lanes(rivals)) - ideal};
}

// Local memory interleaves the threads' words, so a sector holds one word of each of eight lanes.
enum { QUARTER_LANES = SECTOR_BYTES / WORD_BYTES };

WARP_INLINE bool leads_quarter(uint32_t mask) {
  return is_leader(mask & lanes_around(QUARTER_LANES));
}

WARP_INLINE uint32_t active_quarters(uint32_t mask) {
  return count_lanes((mask | ((mask & 0x7f7f7f7f) + 0x7f7f7f7f)) & 0x80808080);
}

// For one word of each lane's element. The ideal is what the same lanes pay for one address.
WARP_INLINE struct cost local_cost(uint32_t mask, uint32_t address) {
  uint32_t key = warp_lane() / QUARTER_LANES << 30 | address / WORD_BYTES;
  uint32_t ideal = active_quarters(mask);
  return (struct cost){ideal, count_lanes(distinct_lanes(mask, key)) - ideal};
}

WARP_INLINE struct cost constant_cost(uint32_t mask, uint32_t address) {
  return (struct cost){1, count_lanes(distinct_lanes(mask, address)) - 1};
}

// The lanes of an atomic that need not wait for another at their address.
WARP_INLINE uint32_t first_lanes(uint32_t mask, uint64_t address, uint32_t size) {
  return distinct_lanes(mask, (uint32_t)(address / size));
}

// A local or constant request can have an excess only if this holds for its addresses.
WARP_INLINE bool lanes_differ(uint32_t mask, uint32_t value) {
  return !warp_all(mask, value == warp_read(mask, value, warp_highest(mask)));
}

// A quick look, which settles the requests of well-behaved code with one shuffle and one vote. It
// counts no bits, because an SM does that at an eighth of the rate at which it issues instructions.
struct glance {
  bool is_settled; // The same in every lane. If set, the request has no excess,
  bool pays;       // and its cost is the number of lanes that have this set.
};

// With `only_full`, both of these settle a request only if it costs what consecutive addresses
// would.
WARP_INLINE struct glance glance_at_global(uint32_t mask, uint64_t address, uint32_t size,
                                           bool only_full) {
  // If the sectors ascend, and change only at lanes where consecutive elements would change them,
  // they can't be too many. The limit on a step keeps the sum of steps from wrapping around.
  uint32_t lane = warp_lane();
  bool may_change = lane % (SECTOR_BYTES / size) == 0;
  uint32_t sector = (uint32_t)(address / SECTOR_BYTES);
  uint32_t step = sector - warp_read(mask, sector, lane ? lane - 1 : 0);
  uint32_t least = only_full && may_change && lane;
  bool fits = step - least <= (may_change ? 1U << 26 : 0);
  return (struct glance){warp_all(mask, fits & (mask == ~0U)), step || !lane};
}

WARP_INLINE struct glance glance_at_shared(uint32_t mask, uint32_t address, uint32_t size,
                                           bool is_load, bool only_full) {
  uint32_t lane = warp_lane();
  uint32_t start = size < WORD_BYTES ? address & ~(WORD_BYTES - 1U) : address;
  uint32_t distance =
      start - warp_read(mask, start, size <= WORD_BYTES ? warp_highest(mask & -mask) : 0);
  // Addresses within one row of banks cannot conflict.
  if (size <= WORD_BYTES)
    return (struct glance){warp_all(mask, distance < WAVEFRONT_BYTES), is_leader(mask)};
  if (is_load && !only_full && warp_all(mask, !distance & (mask == ~0U)))
    return (struct glance){true, lane < size / (2 * WORD_BYTES)};
  return (struct glance){warp_all(mask, (distance == lane * size) & (mask == ~0U)),
                         lane < size / WORD_BYTES};
}

#endif
