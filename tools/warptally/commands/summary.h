// What `run` does with the profiles that the program's processes wrote.
#ifndef WARPTALLY_COMMANDS_SUMMARY_H
#define WARPTALLY_COMMANDS_SUMMARY_H

#include "profile/files.h"
#include <stdbool.h>

// Creates the file in which processes list their profiles. Null on failure.
char *create_profile_list(struct arena *arena);
// Adds the listed profiles that are files, and returns how many were listed.
size_t read_listed_profiles(struct arena *arena, const char *list, struct profiles *profiles);

// Prints the report on stderr, or only the warnings that the program has not printed itself.
// `all` is null, or a quoted shell pattern for the profiles.
void summarize(struct arena *arena, const struct profiles *profiles, bool is_quiet,
               const char *all);

// The path without the working directory, if it starts with that.
const char *from_here(const char *path);

#endif
