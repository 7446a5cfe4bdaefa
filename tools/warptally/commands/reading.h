// From the operands of a command to one report with advice.
#ifndef WARPTALLY_COMMANDS_READING_H
#define WARPTALLY_COMMANDS_READING_H

#include "analysis/report.h"
#include "commands/command.h"

struct reading_options {
  const char *command;
  // The values of --kernel, --files-from and --output; each may be null.
  const char *pattern;
  const char *list;
  const char *output;
  bool keeps_events;
  const char *root; // The value of --root; may be null.
};

// False after saying what is wrong.
bool list_profiles(struct arena *arena, const struct arguments *arguments,
                   struct reading_options options, struct profiles *profiles);

// Null after saying what is wrong.
const struct report *read_report(struct arena *arena, const struct arguments *arguments,
                                 struct reading_options options);

// The status to exit with. It says so if a file was left out.
int status_of_report(const struct report *report);

#endif
