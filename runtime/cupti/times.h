// Kernel times, summed by symbol and shape.
//
// CUPTI delivers them on threads of its own and inside CUDA calls, so they have a lock of their
// own, and the session's is never taken on the way in.
#ifndef WARPTALLY_CUPTI_TIMES_H
#define WARPTALLY_CUPTI_TIMES_H

#include "launch/shape.h"

struct kernel_run {
  const char *symbol;
  uint32_t correlation;
  struct shape shape;
  uint64_t warps;
  uint32_t registers;
  uint64_t time_ns; // Zero if the kernel had not finished.
};

void times_add(const struct kernel_run *run);

// The runs that one call starts of a kernel that shares its symbol with another.
struct namesake {
  const char *symbol; // Lasts as long as the process.
  struct shape shape;
  uint32_t kernel;
  uint32_t runs;
};

// Says which kernel such runs with this correlation id will belong to.
void times_tag(uint32_t correlation, const struct namesake *namesake);

// Writes what has changed since the last time. Call with the session locked.
void times_write(void);

#endif
