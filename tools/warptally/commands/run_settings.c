#include "commands/run_settings.h"

#include "commands/device.h"
#include "commands/gathering.h"
#include "output/terminal.h"
#include "profile/format.h"
#include "profile/path.h"
#include "support/installation.h"
#include "support/preload.h"
#include "support/switch.h"
#include <string.h>
#include <unistd.h>

static const char *variable_of(int option) {
  static const char *const own[OPTION_CPU] = {
      "WARPTALLY_OUTPUT", "WARPTALLY_EXACT",   "WARPTALLY_LIFETIMES", "WARPTALLY_KERNEL",
      "WARPTALLY_QUIET",  "WARPTALLY_METRICS", "WARPTALLY_SASS",      "WARPTALLY_SAMPLES",
      "WARPTALLY_TRACE",  DEVICE_VARIABLE};
  return option < OPTION_CPU ? own[option] : cpu_setting_forms[option - OPTION_CPU].variable;
}

const char *setting(const struct arguments *arguments, int option) {
  if (option == OPTION_NO_SAMPLES && arguments->values[option])
    return "off";
  if (arguments->values[option])
    return *arguments->values[option] ? arguments->values[option] : "on";
  const char *value = getenv(variable_of(option));
  return value && *value ? value : NULL;
}

bool is_quiet(const struct arguments *arguments) {
  return parse_switch(setting(arguments, OPTION_QUIET)) == SWITCH_ON;
}

enum device_choice chosen_device(const struct arguments *arguments) {
  const char *value = setting(arguments, OPTION_DEVICE);
  return value ? parse_device(value) : DEVICE_AUTO;
}

static const char *note_on(int option) {
  if (option == OPTION_METRICS || option == OPTION_SASS)
    return "; only `run` can act on it";
  return option == OPTION_DEVICE ? "; `gpu` by default for a program that is started by itself"
                                 : "";
}

void explain_settings(struct help *help) {
  help_prose(
      help, PART_ENVIRONMENT,
      "A program that is started by itself writes a profile too, and takes its settings from "
      "these variables. An option overrides its variable.");
  for (int i = 0; i < OPTIONS; i++) {
    const struct option *option = &run_command.options[i];
    const char *value = i == OPTION_NO_SAMPLES ? "`off` is " : "`on` is ";
    help_entry(help, PART_ENVIRONMENT, variable_of(i),
               arena_printf(help->arena, "%sthe same as `%s`%s", option->argument ? "" : value,
                            option->name, note_on(i)));
  }
}

static bool refuse_value(const struct arguments *arguments, int option, const char *values) {
  say("%s is '%s', but must be %s",
      arguments->values[option] ? run_command.options[option].name : variable_of(option),
      setting(arguments, option), values);
  return false;
}

static bool check_device_settings(const struct arguments *arguments) {
  if (chosen_device(arguments) == DEVICE_UNKNOWN)
    return refuse_value(arguments, OPTION_DEVICE, DEVICE_VALUES);
  for (int i = 0; i < CPU_SETTINGS; i++) {
    const char *text = setting(arguments, OPTION_CPU + i);
    uint64_t value = 0;
    if (text && !cpu_setting_forms[i].parse(text, &value))
      return refuse_value(arguments, OPTION_CPU + i, cpu_setting_forms[i].values);
  }
  return true;
}

bool check_settings(const struct arguments *arguments) {
  const char *output = setting(arguments, OPTION_OUTPUT);
  char path[PATH_MAX];
  char process[32];
  snprintf(process, sizeof process, "%ld", (long)getpid());
  const char *problem = expand_profile_path(output ? output : PROFILE_DEFAULT_PATH, process,
                                            find_launcher().rank, path);
  if (!problem)
    problem = strcmp(path, "-") != 0 ? check_profile_path(path) : "stdout is the program's";
  if (problem) {
    say("cannot write the profile to '%s': %s; choose another path with -o", output ? output : path,
        problem);
    return false;
  }
  const char *pattern = setting(arguments, OPTION_KERNEL);
  regex_t compiled;
  if (pattern && !compile_kernel_pattern(&compiled, pattern))
    return false;
  if (pattern)
    regfree(&compiled);
  // The runtime speaks for the other switches.
  const char *sass = setting(arguments, OPTION_SASS);
  if (sass && parse_switch(sass) == SWITCH_NEITHER)
    say("warning: %s is '%s', which is ignored; set it to on or off", variable_of(OPTION_SASS),
        sass);
  return check_device_settings(arguments);
}

void export_settings(struct arena *arena, const struct arguments *arguments) {
  for (int option = OPTION_OUTPUT; option < OPTIONS; option++)
    if (arguments->values[option])
      setenv(variable_of(option), setting(arguments, option), 1);
  // A script may change folder before it starts the program.
  const char *output = setting(arguments, OPTION_OUTPUT);
  char folder[PATH_MAX];
  if ((!output || *output != '/') && getcwd(folder, sizeof folder))
    setenv(variable_of(OPTION_OUTPUT),
           arena_printf(arena, "%s/%s", as_path_pattern(arena, folder),
                        output ? output : PROFILE_DEFAULT_PATH),
           1);
  // So that a program that was built elsewhere, or with no run path, finds the runtime.
  add_library_folder(find_library_folder(arena));
}
