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

WARP_INLINE uint32_t first_lane(uint32_t mask) {
  return (uint32_t)__builtin_ctz(mask);
}

WARP_INLINE bool is_leader(uint32_t mask) {
  return !(mask & warp_lanes_below());
}

// One lane for each distinct key. Keys usually ascend, and then a look at the neighbour will do,
// which is much cheaper than a match.
WARP_INLINE uint32_t distinct_lanes(uint32_t mask, uint32_t key) {
  uint32_t below = mask & warp_lanes_below();
  uint32_t neighbour = below ? 31 - (uint32_t)__builtin_clz(below) : warp_lane();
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

// Whether each lane has the address of lane `i ^ distance`, where that one is active.
WARP_INLINE bool lanes_pair_up(uint32_t mask, uint32_t address, uint32_t distance) {
  uint32_t partner = warp_lane() ^ distance;
  uint32_t theirs = warp_read(mask, address, partner);
  return warp_all(mask, !(mask >> partner & 1) || theirs == address);
}

// Shared memory serves wide accesses in groups of lanes; this is log2 of a group's size.
WARP_INLINE uint32_t group_shift(uint32_t mask, uint32_t address, uint32_t size, bool is_load) {
  if (size <= WORD_BYTES)
    return 5;
  uint32_t shift = size == 8 ? 4 : 3;
  if (is_load && (lanes_pair_up(mask, address, 1) || lanes_pair_up(mask, address, 2)))
    shift++;
  return shift;
}

// The sum over the groups of the most distinct elements in any one bank.
WARP_INLINE uint32_t count_wavefronts(uint32_t mask, uint32_t address, uint32_t width,
                                      uint32_t shift) {
  uint32_t element = address / width;
  uint32_t group = warp_lane() >> shift;
  uint32_t group_lanes = ~0U >> (32 - (1U << shift)) << (group << shift);
  uint32_t rivals = distinct_lanes(mask, group << 30 | element) & group_lanes;
#pragma GCC unroll 5
  for (uint32_t bit = 1; bit < WAVEFRONT_BYTES / width; bit <<= 1) {
    uint32_t set = warp_ballot(mask, element & bit);
    rivals &= element & bit ? set : ~set;
  }
  uint32_t wavefronts = 0;
#pragma GCC unroll 4
  for (uint32_t each = 0; each < width / WORD_BYTES; each++)
    wavefronts += warp_max(mask, each == group ? count_lanes(rivals) : 0);
  return wavefronts;
}

WARP_INLINE struct cost shared_cost(uint32_t mask, uint32_t address, uint32_t size, bool is_load) {
  uint32_t width = size < WORD_BYTES ? WORD_BYTES : size;
  uint32_t shift = group_shift(mask, address, size, is_load);
  uint32_t ideal = 1;
  if (size > WORD_BYTES) {
    uint32_t group_start = warp_lane() >> shift << shift;
    ideal = count_lanes(warp_ballot(mask, is_leader(mask >> group_start << group_start)));
  }

  // Addresses within one row of banks cannot conflict, and neither can consecutive ones.
  uint32_t start = address & ~(width - 1);
  uint32_t distance = start - warp_read(mask, start, first_lane(mask));
  if (__builtin_expect(warp_all(mask, distance < WAVEFRONT_BYTES), 1))
    return (struct cost){ideal, 0};
  if (size > WORD_BYTES && shift == (size == 8 ? 4U : 3U) &&
      warp_all(mask, distance == (warp_lane() - first_lane(mask)) * size))
    return (struct cost){ideal, 0};
  return (struct cost){ideal, count_wavefronts(mask, address, width, shift) - ideal};
}

#endif
