// What a launch that repeats an earlier one adds to, found without a lock. Shortcuts never change
// and are never removed.
#ifndef WARPTALLY_LAUNCH_SHORTCUTS_H
#define WARPTALLY_LAUNCH_SHORTCUTS_H

#include "hooks/sites.h"
#include "launch/kernels.h"

struct shortcut {
  const struct shortcut *next;
  const void *key; // A stub or a cudaKernel_t.
  struct use *use;
  struct group *group;
};

// Null unless this line has launched this kernel in this shape, and a shortcut was added.
const struct shortcut *shortcut_find(const void *key, const struct site *site, struct shape shape);

// Does nothing if there is one, or if memory has run out. Call with the session locked.
void shortcut_add(const void *key, struct use *use, struct group *group);

#endif
