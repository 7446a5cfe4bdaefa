// A kernel's launches that were not counted: why, and how long they took.
#ifndef WARPTALLY_ANALYSIS_OMISSIONS_H
#define WARPTALLY_ANALYSIS_OMISSIONS_H

#include "analysis/shapes.h"

// The time of some of a kernel's launches.
struct portion {
  uint64_t launches;
  uint64_t time_ns;
  bool is_rough; // It holds only part of a shape, or one that was not timed.
};

struct omissions {
  LIST(struct omission *) list;
  struct map by_reason;
  struct portion unhooked;
  struct portion uncounted;
};

// Adds those of one process; `all` is the sum of its shapes.
void add_omissions(struct arena *arena, struct omissions *omissions, const struct part *part,
                   const struct shape_total *all, bool was_counted);
// Call for each shape once all processes are added, and then list them as `unmeasured`.
void time_omissions(struct omissions *omissions, const struct shape_total *shape, uint64_t time_ns);
void list_omissions(struct arena *arena, const struct omissions *omissions, struct kernel *kernel);

#endif
