// Where a profile goes. `warptally run` makes the same checks before it starts a program.
#ifndef WARPTALLY_PROFILE_PATH_H
#define WARPTALLY_PROFILE_PATH_H

#include <limits.h>
#include <stdbool.h>

// Replaces %p, %h, %r and %%. Returns null, or what is wrong with the pattern.
const char *expand_profile_path(const char *pattern, char path[PATH_MAX]);

// Whether the file starts as the runtime starts a profile.
bool is_profile_file(const char *path);

// Returns null if a profile can be written there and would replace nothing but another profile, or
// else the reason. Creates nothing.
const char *check_profile_path(const char *path);

#endif
