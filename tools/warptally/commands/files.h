// The profiles that a command reads, and the file that it writes. In each, "-" is the standard one.
#ifndef WARPTALLY_COMMANDS_FILES_H
#define WARPTALLY_COMMANDS_FILES_H

#include "profile/files.h"
#include <stdbool.h>
#include <stdio.h>

// These all give false after saying what is wrong. `what` names the output, as "report".

// Adds a profile, or those of a folder.
bool add_operand(struct arena *arena, struct profiles *profiles, const char *operand);

// Whether the path is of a regular file that is one of those. It says nothing.
bool is_among(const char *path, const struct profiles *profiles);

// The output must replace no profile, not even a damaged one among those given. `path` may be null.
bool check_output(const char *path, const char *what, const struct profiles *profiles);

// Null, with errno set, if it fails; close_output says so.
FILE *open_output(const char *path);
// A failure on stdout is left to main.
bool close_output(FILE *out, const char *path, const char *what);

#endif
