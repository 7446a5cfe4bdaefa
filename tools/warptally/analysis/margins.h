// How far a kernel's scaled counts may be off, over all its shapes and processes.
#ifndef WARPTALLY_ANALYSIS_MARGINS_H
#define WARPTALLY_ANALYSIS_MARGINS_H

#include "analysis/parts.h"

// Starts as zeros.
struct doubt {
  uint64_t *margins; // Null while every launch was counted.
  bool has_sample;
  double guessed_warps; // Of launches that were neither counted nor sampled.
};

// Adds that of the shapes that a process counted.
void add_doubt(struct builder *builder, struct doubt *doubt, const struct part *part);

// Call before the kernel's values are scaled from the `counted_warps` of those shapes to all its
// `warps`. Returns their margins after that, or null if they are exact or have no interval.
uint64_t *settle_doubt(struct doubt *doubt, const struct kernel *kernel, uint64_t counted_warps,
                       uint64_t warps);

#endif
