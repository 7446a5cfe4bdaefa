// What the draws of one schedule say of all its launches, and how far off that may be. Its size
// does not grow with their number.
#ifndef WARPTALLY_LAUNCH_ESTIMATE_H
#define WARPTALLY_LAUNCH_ESTIMATE_H

#include "launch/sampling.h"
#include <stddef.h>

// What one counted launch or replay did.
struct observation {
  struct draw draw;
  uint64_t warps;
  const uint64_t *values;
};

// Sums in which each observation is weighted by the launches that it stands for.
struct totals {
  uint64_t warps;
  uint64_t *values;
  uint64_t *margins; // Half the width of each value's 95% interval.
};

// Null if memory has run out. Release it with free.
struct estimate *estimate_create(size_t value_count);

// Observations may come in any order. Returns how much this one differs from the latest, warp for
// warp, from 0 to 1.
double estimate_add(struct estimate *estimate, struct observation observation);

// `totals` has the observations with the weights that they were drawn with. This lets the last ones
// stand for as many as did follow, since the last stretch is seldom complete.
void estimate_settle(const struct estimate *estimate, uint64_t launches, struct totals *totals);

// Adds to the margins of settled totals. Returns the share of the launches that they speak for: not
// those whose draws never arrived, and none if there are too few observations.
double estimate_margins(const struct estimate *estimate, const struct schedule *schedule,
                        uint64_t launches, struct totals *totals);

#endif
