#include "launch/sampling.h"

// The output step of the SplitMix64 generator.
static uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

uint64_t sampling_weight(uint64_t seed, uint64_t number) {
  uint64_t length = 1ULL << (63 - __builtin_clzll(number));
  if (length > LONGEST_STRETCH)
    length = LONGEST_STRETCH;
  uint64_t start = number / length * length;
  uint64_t chosen = length == 2 ? 1 : scramble(scramble(seed) + start) % length;
  return number - start == chosen ? length : 0;
}
