// The shapes of a kernel's launches, and the lanes that its blocks leave empty.
#ifndef WARPTALLY_CHECK_BLOCKS_H
#define WARPTALLY_CHECK_BLOCKS_H

#include "check/waste.h"

struct launch {
  double warps;
  double block_threads;
  double blocks;
};

// The average launch of the shape whose launches have the most warps.
struct launch largest_launch(const struct kernel *kernel);
// The share of its lanes that no thread is in, since its blocks do not fill whole warps.
double empty_share(const struct kernel *kernel);
// Whether it is too small for that to matter, as one thread that resets a counter is.
bool is_helper(const struct gauge *gauge, const struct kernel *kernel);
// It stands where the kernel is launched.
struct finding word_empty_lanes(struct arena *arena, const struct kernel *kernel);

#endif
