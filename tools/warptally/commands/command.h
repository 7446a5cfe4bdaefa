// The table of commands, which parsing, help and the manual pages all work from.
#ifndef WARPTALLY_COMMANDS_COMMAND_H
#define WARPTALLY_COMMANDS_COMMAND_H

#include "help/help.h"
#include <regex.h>
#include <stdbool.h>

enum { STATUS_OK = 0, STATUS_CHECK_FAILED = 1, STATUS_BAD_INPUT = 2 };
enum { MOST_OPTIONS = 16 };

struct option {
  const char *name; // With its dashes.
  const char *short_name;
  const char *argument; // Null for a switch.
  const char *help;
};

struct arguments {
  const char *values[MOST_OPTIONS]; // By option: null if it was not given, and empty for a switch.
  bool is_repeated[MOST_OPTIONS];   // Then `values` has the last.
  LIST(char *) operands;
};

enum operand_rule {
  OPERANDS_ANYWHERE,
  OPERANDS_END_OPTIONS, // The first operand starts another program's command line.
  OPERANDS_ONLY,        // Everything is passed on.
};

struct command {
  const char *name;
  const char *usage;            // Each form on a line, and starting with a blank.
  const char *summary;          // One sentence.
  const struct option *options; // Ends with a null name.
  enum operand_rule operand_rule;
  void (*explain)(struct help *help); // Adds its description, statuses and examples; may be null.
  int (*run)(struct arena *arena, const struct arguments *arguments);
};

extern const struct command cc_command, run_command, report_command, advise_command, diff_command,
    check_command, queue_command, verify_command, query_command, doctor_command;

struct help help_of(struct arena *arena, const struct command *command);
void print_help(struct help help);

// Parses the words after the command's name, and runs it or prints its help.
int invoke(struct arena *arena, const struct command *command, char **given);

// "did you mean ...?" if one of `names` is close to the word, or else `otherwise`.
const char *suggest(struct arena *arena, const char *word, const char *const *names,
                    const char *otherwise);

// The index of a value of --format among `names`, which end with a null; the first is the default.
// Negative after saying what is wrong.
int choose_format(struct arena *arena, const char *value, const char *const *names);

// Says what is wrong if it fails.
bool compile_kernel_pattern(regex_t *compiled, const char *pattern);

#endif
