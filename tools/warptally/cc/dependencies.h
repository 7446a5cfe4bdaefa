// clang lists the headers of one side only, and nvcc those of the host and of the device.
#ifndef WARPTALLY_CC_DEPENDENCIES_H
#define WARPTALLY_CC_DEPENDENCIES_H

#include "support/words.h"

struct dependency_files {
  const char *host;
  const char *device;
  const char *output;   // "-" for stdout; null if there is nothing to join.
  bool has_empty_rules; // For each header, as with -MP.
};

// Writes the host's rules, with the headers that only the device has. Says what is wrong if it
// fails.
bool join_dependencies(struct arena *arena, const struct dependency_files *files);

#endif
