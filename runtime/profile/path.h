// Where a profile goes. `warptally run` makes the same checks before it starts a program.
#ifndef WARPTALLY_PROFILE_PATH_H
#define WARPTALLY_PROFILE_PATH_H

#include "support/launcher.h"
#include <limits.h>
#include <stdbool.h>

// Replaces %p, %h, %r and %%. Returns null, or what is wrong with the pattern.
const char *expand_profile_path(const char *pattern, const char *process, long rank,
                                char path[PATH_MAX]);

// Whether the pattern has that letter after a percent sign.
bool pattern_has(const char *pattern, char field);

// Among other ranks, the default name also gives the job and the rank. Any other stays as it is.
void pattern_for_launcher(const char *pattern, const struct launcher *launcher,
                          char result[PATH_MAX]);

// What matches, in a shell or in glob(), every path that starts with the text or with an expansion
// of the pattern. False if it is too long.
bool wildcard_for(const char *text, bool is_pattern, char wildcard[PATH_MAX]);

// Whether the file starts as the runtime starts a profile.
bool is_profile_file(const char *path);

// Returns null if a profile can be written there and would replace nothing but another profile, or
// else the reason. Creates nothing.
const char *check_profile_path(const char *path);

#endif
