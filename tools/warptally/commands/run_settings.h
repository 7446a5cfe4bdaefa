// The settings of `run`. Each is an option or a variable, and reaches the runtime as the variable.
#ifndef WARPTALLY_COMMANDS_RUN_SETTINGS_H
#define WARPTALLY_COMMANDS_RUN_SETTINGS_H

#include "commands/command.h"
#include "support/cpu_settings.h"
#include "support/device_choice.h"

enum run_option {
  OPTION_OUTPUT,
  OPTION_EXACT,
  OPTION_LIFETIMES,
  OPTION_KERNEL,
  OPTION_QUIET,
  OPTION_METRICS,
  OPTION_SASS,
  OPTION_NO_SAMPLES,
  OPTION_TRACE,
  OPTION_DEVICE,
  OPTION_CPU
};
enum { OPTIONS = OPTION_CPU + CPU_SETTINGS };

// The option's value or, failing that, its variable's; or null.
const char *setting(const struct arguments *arguments, int option);
bool is_quiet(const struct arguments *arguments);
enum device_choice chosen_device(const struct arguments *arguments);
// Lists the variables that stand for options.
void explain_settings(struct help *help);

// False after saying what is wrong. A mistake would otherwise show only after the program had run.
bool check_settings(const struct arguments *arguments);
void export_settings(struct arena *arena, const struct arguments *arguments);

#endif
