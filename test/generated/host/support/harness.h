// What the generated programs, their model and the harness that runs them agree on.
#ifndef WARPTALLY_GENERATED_HOST_HARNESS_H
#define WARPTALLY_GENERATED_HOST_HARNESS_H

#include <stdint.h>

#ifdef __CUDA__
#define ANYWHERE static inline __host__ __device__
#else
#define ANYWHERE static inline
#endif

enum { RUNS = 4, WORDS = 4, BYTES = WORDS * sizeof(uint32_t) };

struct outcome {
  uint32_t checksums[RUNS];
  unsigned allocations, leaks; // After all runs.
};

struct trial {
  unsigned seed;
  unsigned inputs[RUNS];
  struct outcome outcome;
};

ANYWHERE uint32_t repeated(uint32_t byte) {
  return byte * 0x01010101U;
}

ANYWHERE uint32_t mixed(uint32_t word, uint32_t other) {
  return word * 31 + other + 1;
}

// A checksum is the sum of this over all words read, so the order of streams does not matter.
ANYWHERE uint32_t scramble(uint32_t word) {
  return (word ^ word >> 15) * 0x2c1b3c6dU + 1;
}

#endif
