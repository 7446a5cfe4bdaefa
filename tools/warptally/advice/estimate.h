// What a report says an edit would gain.
#ifndef WARPTALLY_ADVICE_ESTIMATE_H
#define WARPTALLY_ADVICE_ESTIMATE_H

#include <stdbool.h>

// What a kernel's time is known from, the best last.
enum basis { BASIS_NONE, BASIS_COUNTS, BASIS_TIMES, BASIS_SAMPLES, BASES };

// Of the kernel's time.
struct estimate {
  enum basis basis; // With none, there is no estimate.
  double speedup;
  double least;
  double most;
  double saved_ns;   // In all its launches; zero if they were not timed.
  const char *limit; // What would bound the kernel afterwards.
};

// No advice is given for less.
#define LEAST_SPEEDUP 1.02

static inline bool is_coarse(const struct estimate *estimate) {
  return estimate->basis < BASIS_SAMPLES;
}

#endif
