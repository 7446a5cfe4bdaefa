// A kernel's launches of one shape, summed over processes, and the time that they stand for.
#ifndef WARPTALLY_ANALYSIS_SHAPES_H
#define WARPTALLY_ANALYSIS_SHAPES_H

#include "analysis/parts.h"
#include "hardware/facts.h"

struct clock {
  uint64_t timed;
  uint64_t launches; // That `time_ns` has been scaled to.
  uint64_t time_ns;
};

struct shape_total {
  uint64_t launches;
  uint64_t unhooked;  // Those that only CUPTI saw.
  uint64_t uncounted; // The others, in processes that counted none of this shape.
  uint64_t warps;
  struct clock untouched;
  struct clock probed;
  // These two are filled in only for the shapes of a report's kernel.
  struct facts facts;
  uint64_t time_ns; // Zero if it is unknown.
};

// The time of several shapes.
struct duration {
  bool is_known;
  bool is_estimate;
  bool has_probes;
  uint64_t timed_ns;
  uint64_t timed_warps;
  uint64_t warps;
};

// value × to / from, rounded, and exact when the two are equal.
uint64_t scale(uint64_t value, uint64_t to, uint64_t from);

uint64_t launches_of(const struct shape *shape);
uint64_t warps_of(const struct shape *shape);
void add_shape(struct shape_total *total, const struct shape *shape);

// By time, and then by warps. Any shape is heavier than a null one.
bool is_heavier(const struct shape_total *shape, const struct shape_total *other);

// Returns the time of the shape's launches, or zero if none was timed.
uint64_t add_to_duration(struct duration *duration, const struct shape_total *shape);
// The shapes that were timed stand for the others.
uint64_t nanoseconds_of(const struct duration *duration);

#endif
