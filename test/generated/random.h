// SplitMix64, for both generators.
#ifndef WARPTALLY_GENERATED_RANDOM_H
#define WARPTALLY_GENERATED_RANDOM_H

#include <stdint.h>

static inline uint32_t next_random(uint64_t *state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits >> 32;
}

#endif
