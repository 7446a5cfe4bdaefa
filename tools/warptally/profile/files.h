// The files that make up one report. Functions that can fail return null or a message.
#ifndef WARPTALLY_PROFILE_FILES_H
#define WARPTALLY_PROFILE_FILES_H

#include "support/arena.h"

struct profiles {
  LIST(const char *) list;
};

// Adds a file, or the profiles that lie directly in a folder. Keeps the path itself, not a copy.
const char *add_profiles(struct arena *arena, struct profiles *profiles, const char *path);
// The same for each line of a file, or of stdin for "-".
const char *add_listed_profiles(struct arena *arena, struct profiles *profiles, const char *list);

// The same files with those of each rank together, and otherwise in the same order.
struct profiles order_by_rank(struct arena *arena, const struct profiles *profiles);

#endif
