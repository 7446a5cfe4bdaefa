// What the two forms of the naive matrix product share, in C and in CUDA alike.
#ifndef WARPTALLY_BENCHMARKS_PRODUCT_H
#define WARPTALLY_BENCHMARKS_PRODUCT_H

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

enum { SIDE = 512, ELEMENTS = SIDE * SIDE };

// Small whole numbers, so that sums are exact whether or not products are fused with them.
static inline void fill(float *matrix, int seed) {
  for (int i = 0; i < ELEMENTS; i++)
    matrix[i] = (float)((i * seed + i / SIDE) % 13 - 6);
}

static inline double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// Prints the time, a hash of the result, and the most memory that the process has had, in KiB.
static inline void print_outcome(double elapsed, const float *result) {
  unsigned hash = 0;
  for (int i = 0; i < ELEMENTS; i++)
    hash = hash * 31 + (unsigned)(int)result[i];
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%.4f %08x %ld\n", elapsed, hash, usage.ru_maxrss);
}

#endif
