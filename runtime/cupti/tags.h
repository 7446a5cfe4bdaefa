// CUPTI names a kernel only by its symbol. A tag says which of its namesakes a call has launched,
// or how many launches its time stands for, until that run's record arrives. Tags have a lock of
// their own.
#ifndef WARPTALLY_CUPTI_TAGS_H
#define WARPTALLY_CUPTI_TAGS_H

#include "launch/shape.h"

// The records may never come, as when another tool has taken them. Past this many tags the oldest
// are dropped.
enum { MOST_TAGS = 1 << 18 };

// The runs that one call starts of one kernel.
struct namesake {
  const char *symbol; // Lasts as long as the process.
  struct shape shape;
  uint32_t kernel; // Zero if the symbol tells.
  uint32_t runs;
  uint32_t untimed; // The further launches that each stands for.
};

void tags_add(uint32_t correlation, const struct namesake *namesake);
// The tag of one such run, or zeros if it has none.
struct namesake tags_take(uint32_t correlation, const char *symbol, struct shape shape);

#endif
