// Which launches are counted when not all are.
#ifndef WARPTALLY_LAUNCH_SAMPLING_H
#define WARPTALLY_LAUNCH_SAMPLING_H

#include <stdint.h>

enum { LONGEST_STRETCH = 4096 };

// Spreads the user's seed, so that small numbers can be added to it.
static inline uint64_t sampling_seed(uint64_t seed) {
  return seed * 0x9e3779b97f4a7c15U;
}

// A group's launches fall into stretches that double in length: 1, 2-3, 4-7 and so on, up to
// LONGEST_STRETCH. One of each is counted, at a pseudo-random place, so that a program's own rhythm
// can't hide from the sample. Launch 2 never is, so that every repeated kernel has a clean time.
//
// Returns how many launches launch `number` (from 1) stands for, or 0 if it is not to be counted.
uint64_t sampling_weight(uint64_t seed, uint64_t number);

#endif
