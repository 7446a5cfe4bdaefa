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
  uint32_t repeats; // For words of shared memory only: the lanes whose word an earlier lane has.
};

WARP_INLINE uint32_t count_lanes(uint32_t mask) {
  return (uint32_t)__builtin_popcount(mask);
}

WARP_INLINE bool is_leader(uint32_t mask) {
  return !(mask & warp_lanes_below());
}

// Those of the candidates that have the same lowest `bits` as this lane.
WARP_INLINE uint32_t lanes_that_agree(uint32_t mask, uint32_t candidates, uint32_t value,
                                      uint32_t bits) {
#pragma GCC unroll 6
  for (uint32_t bit = 0; bit < bits; bit++)
    candidates &= warp_agree(mask, value, bit);
  return candidates;
}

// Those of the suspects that have this lane's key. A match takes a turn for each distinct value, so
// lanes that suspect no other all give it the same.
WARP_INLINE uint32_t match_suspects(uint32_t mask, uint32_t suspects, uint32_t key) {
  return suspects & warp_match(mask, suspects & (suspects - 1) ? key : 0);
}

// As a match, but quicker if there are many keys.
WARP_INLINE uint32_t lanes_among_many(uint32_t mask, uint32_t key) {
  enum { HASH_BITS = 6 };
  uint32_t hash = key * 0x9e3779b1 >> (32 - HASH_BITS);
  return match_suspects(mask, lanes_that_agree(mask, mask, hash, HASH_BITS), key);
}

// One lane for each distinct key. Keys usually ascend, and then a look at the neighbour will do.
WARP_INLINE uint32_t distinct_lanes(uint32_t mask, uint32_t key) {
  enum { FEW_KEYS = 10 };
  uint32_t below = mask & warp_lanes_below();
  uint32_t previous = warp_read(mask, key, warp_highest(below | 1));
  uint32_t changes = warp_ballot(mask, !below || previous != key);
  if (__builtin_expect(warp_all(mask, !below || previous <= key), 1))
    return changes;
  return warp_ballot(mask,
                     is_leader(count_lanes(changes) <= FEW_KEYS ? warp_match(mask, key)
                                                                : lanes_among_many(mask, key)));
}

WARP_INLINE struct cost global_cost(uint32_t mask, uint64_t address, uint32_t size) {
  uint32_t sectors = count_lanes(distinct_lanes(mask, (uint32_t)(address / SECTOR_BYTES)));
  uint32_t packed = (count_lanes(mask) * size + SECTOR_BYTES - 1) / SECTOR_BYTES;
  uint32_t ideal = sectors < packed ? sectors : packed;
  return (struct cost){ideal, sectors - ideal, 0};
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
  return lanes_that_agree(mask, candidates & group.lanes, address / group.width,
                          (uint32_t)__builtin_ctz(WAVEFRONT_BYTES / group.width));
}

// Each group takes as many wavefronts as the most turns that one of its lanes needs.
WARP_INLINE uint32_t count_wavefronts(uint32_t mask, struct group group, uint32_t turns) {
  uint32_t wavefronts = 0;
#pragma GCC unroll 4
  for (uint32_t each = 0; each < group.width / WORD_BYTES; each++)
    wavefronts += warp_max(mask, each == group.number ? turns : 0);
  return wavefronts;
}

// Those of a lane's rivals for its bank that have its element too.
WARP_INLINE uint32_t lanes_at_element(uint32_t mask, uint32_t address, uint32_t rivals) {
  enum { ROW_BITS = 2 };
  uint32_t row = address / WAVEFRONT_BYTES;
  return match_suspects(mask, lanes_that_agree(mask, rivals, row, ROW_BITS), row);
}

// Each group costs the most distinct elements that it has in any one bank.
WARP_INLINE struct cost shared_cost(uint32_t mask, uint32_t address, uint32_t size, bool is_load) {
  uint32_t width = width_in_banks(size);
  struct group group = group_of(width, group_size(mask, address, width, is_load));
  uint32_t rivals = rivals_for_bank(mask, group, address, mask);
  uint32_t distinct = warp_ballot(mask, is_leader(lanes_at_element(mask, address, rivals)));
  uint32_t wavefronts = count_wavefronts(mask, group, count_lanes(rivals & distinct));
  uint32_t ideal =
      width == WORD_BYTES ? 1 : count_lanes(warp_ballot(mask, is_leader(mask & group.lanes)));
  return (struct cost){ideal, wavefronts - ideal, count_lanes(mask ^ distinct)};
}

// The lanes of an atomic take turns at a bank even if their address is the same. That much is
// contention, which no other layout would mend, so it is part of the ideal.
WARP_INLINE struct cost serial_cost(uint32_t mask, uint32_t address, uint32_t size) {
  uint32_t width = width_in_banks(size);
  struct group group = group_of(width, WAVEFRONT_BYTES / width);
  uint32_t rivals = rivals_for_bank(mask, group, address, mask);
  uint32_t same = lanes_at_element(mask, address, rivals);
  uint32_t ideal = count_wavefronts(mask, group, count_lanes(same));
  return (struct cost){ideal, count_wavefronts(mask, group, count_lanes(rivals)) - ideal,
                       count_lanes(warp_ballot(mask, !is_leader(same)))};
}

// Local memory interleaves the threads' words, so a sector holds one word of each of eight lanes.
enum { QUARTER_LANES = SECTOR_BYTES / WORD_BYTES };

WARP_INLINE uint32_t active_quarters(uint32_t mask) {
  return count_lanes((mask | ((mask & 0x7f7f7f7f) + 0x7f7f7f7f)) & 0x80808080);
}

// For one word of each lane's element. The ideal is what the same lanes pay for one address.
WARP_INLINE struct cost local_cost(uint32_t mask, uint32_t address) {
  uint32_t key = warp_lane() / QUARTER_LANES << 30 | address / WORD_BYTES;
  uint32_t ideal = active_quarters(mask);
  return (struct cost){ideal, count_lanes(distinct_lanes(mask, key)) - ideal, 0};
}

WARP_INLINE struct cost constant_cost(uint32_t mask, uint32_t address) {
  return (struct cost){1, count_lanes(distinct_lanes(mask, address)) - 1, 0};
}

// The lanes of an atomic that must wait for another at their address.
WARP_INLINE uint32_t count_collisions(uint32_t mask, uint64_t address, uint32_t size) {
  return count_lanes(mask ^ distinct_lanes(mask, (uint32_t)(address >> warp_highest(size))));
}

WARP_INLINE bool lanes_differ(uint32_t mask, uint32_t value) {
  return !warp_all(mask, value == warp_read(mask, value, warp_highest(mask)));
}

// A glance of one shuffle and one vote, which settles the shared requests of well-behaved code. If
// it holds, the request takes one wavefront for each word of an element.
WARP_INLINE bool is_plainly_ideal(uint32_t mask, uint32_t address, uint32_t size) {
  uint32_t start = address & ~(WORD_BYTES - 1U);
  uint32_t distance =
      start - warp_read(mask, start, size <= WORD_BYTES ? warp_highest(mask & -mask) : 0);
  // Addresses within one row of banks cannot conflict.
  return warp_all(mask, size <= WORD_BYTES ? distance < WAVEFRONT_BYTES
                                           : (distance == warp_lane() * size) & (mask == ~0U));
}

#endif
