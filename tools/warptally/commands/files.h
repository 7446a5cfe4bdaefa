// The profiles that a command reads, and the file that it writes. In each, "-" is the standard one.
#ifndef WARPTALLY_COMMANDS_FILES_H
#define WARPTALLY_COMMANDS_FILES_H

#include "analysis/report.h"
#include <stdbool.h>
#include <stdio.h>

// These all give false after saying what is wrong. `what` names the output, as "report".

// Adds a profile, or those of a folder.
bool add_operand(struct arena *arena, struct profiles *profiles, const char *operand);

// The output must replace nothing that is read. In these three, `path` may be null.

// No profile, not even a damaged one among those given.
bool check_output(const char *path, const char *what, const struct profiles *profiles);
// Not `input`, which may be null too. `role` names that, as "the budget".
bool spares_input(const char *path, const char *what, const char *input, const char *role);
// No source file that the report's profiles name, nor one that has the suffix of one. `root` is
// the value of --root, or null.
bool spares_sources(struct arena *arena, const char *path, const char *what,
                    const struct report *report, const char *root);

// Null, with errno set, if it fails; close_output says so.
FILE *open_output(const char *path);
// A failure on stdout is left to main.
bool close_output(FILE *out, const char *path, const char *what);

#endif
