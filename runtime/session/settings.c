#include "session/settings.h"

#include "profile/format.h"
#include "session/guest.h"
#include "share/protocol.h"
#include "support/cpu_settings.h"
#include "support/spelling.h"
#include "support/switch.h"
#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct settings settings;

static regex_t kernel_pattern;
static bool has_kernel_pattern;

static const char *const variables[] = {"WARPTALLY",
                                        "WARPTALLY_OUTPUT",
                                        "WARPTALLY_EXACT",
                                        "WARPTALLY_LIFETIMES",
                                        "WARPTALLY_KERNEL",
                                        "WARPTALLY_QUIET",
                                        "WARPTALLY_TRACE",
                                        "WARPTALLY_SAMPLES",
                                        "WARPTALLY_METRICS",
                                        "WARPTALLY_SASS",
                                        FURTHER_VARIABLE,
                                        "WARPTALLY_SEED",
                                        "WARPTALLY_EARLY_FREE",
                                        "WARPTALLY_CUPTI",
                                        "WARPTALLY_CLANG",
                                        DEVICE_VARIABLE,
                                        CPU_QUEUE_VARIABLE,
                                        CPU_REUSE_VARIABLE,
                                        CPU_THREADS_VARIABLE,
                                        CPU_MEMORY_VARIABLE,
                                        QUEUE_VARIABLE,
                                        PROFILE_LIST_VARIABLE,
                                        PROFILE_RUN_VARIABLE,
                                        PROFILE_PROCESS_VARIABLE,
                                        NULL};

static void warn_of_unknown_variables(void) {
  for (char **entry = environ; entry && *entry; entry++) {
    if (strncasecmp(*entry, "WARPTALLY", strlen("WARPTALLY")) != 0)
      continue;
    size_t length = strcspn(*entry, "=");
    const char *meant = nearest_name(*entry, length, variables);
    if (!meant)
      guest_say("warning: %.*s is not a setting and is ignored; `warptally run --help` lists them",
                (int)length, *entry);
    else if (strlen(meant) != length || strncmp(meant, *entry, length) != 0)
      guest_say("warning: %.*s is not a setting and is ignored; did you mean %s?", (int)length,
                *entry, meant);
  }
}

// A variable that is set but empty counts as not set.
static const char *value_of(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

// The program may change its environment later.
static const char *copy_of(const char *name) {
  const char *value = value_of(name);
  return value ? strdup(value) : NULL;
}

static bool read_switch(const char *name, bool fallback) {
  const char *value = value_of(name);
  if (!value)
    return fallback;
  if (parse_switch(value) != SWITCH_NEITHER)
    return parse_switch(value) == SWITCH_ON;
  guest_say("warning: %s is '%s', which is ignored; set it to on or off", name, value);
  return fallback;
}

static uint64_t read_seed(void) {
  const char *value = value_of("WARPTALLY_SEED");
  if (!value)
    return 0;
  char *end = NULL;
  errno = 0;
  uint64_t seed = strtoull(value, &end, 10);
  if (!*end && !errno)
    return seed;
  guest_say("warning: WARPTALLY_SEED is '%s', which is ignored; set it to a whole number", value);
  return 0;
}

static enum device_choice read_device(void) {
  const char *value = value_of(DEVICE_VARIABLE);
  enum device_choice choice = value ? parse_device(value) : DEVICE_GPU;
  if (choice != DEVICE_UNKNOWN)
    return choice;
  guest_say("warning: " DEVICE_VARIABLE " is '%s', which is ignored; set it to " DEVICE_VALUES,
            value);
  return DEVICE_GPU;
}

static void read_kernel_pattern(void) {
  const char *value = value_of("WARPTALLY_KERNEL");
  if (!value)
    return;
  int error = regcomp(&kernel_pattern, value, REG_EXTENDED | REG_NOSUB);
  has_kernel_pattern = !error;
  if (error) {
    char reason[128];
    regerror(error, &kernel_pattern, reason, sizeof reason);
    guest_say("warning: WARPTALLY_KERNEL is '%s', which is not a regular expression (%s); "
              "all kernels are counted",
              value, reason);
  }
}

static void read_further(void) {
  const char *value = settings.further.detail = copy_of(FURTHER_VARIABLE);
  size_t length = value ? strcspn(value, ":") : 0;
  for (enum further_kind kind = FURTHER_METRICS; length && kind < FURTHER_KINDS; kind++) {
    if (strlen(further_names[kind]) == length && !strncmp(value, further_names[kind], length)) {
      settings.further.kind = kind;
      settings.further.detail = value + length + (value[length] == ':');
      if (kind == FURTHER_SASS && *settings.further.detail)
        settings.further.only_kernel = settings.further.detail;
    }
  }
  if (!value_of(PROFILE_LIST_VARIABLE) &&
      (value_of("WARPTALLY_METRICS") || read_switch("WARPTALLY_SASS", false)))
    guest_say("warning: WARPTALLY_METRICS and WARPTALLY_SASS take a further run, so they are "
              "ignored; start the program with `warptally run`");
}

static const char *join_arguments(int argc, char **argv) {
  static char command[GUEST_MESSAGE_BYTES];
  size_t length = 0;
  for (int i = 0; i < argc && argv[i] && length < sizeof command; i++)
    length +=
        (size_t)snprintf(command + length, sizeof command - length, "%s%s", i ? " " : "", argv[i]);
  return command;
}

void settings_load_device(void) {
  settings.device = read_device();
  settings.quiet = parse_switch(value_of("WARPTALLY_QUIET")) == SWITCH_ON;
}

void settings_load(int argc, char **argv) {
  settings.enabled = read_switch("WARPTALLY", true);
  if (!settings.enabled)
    return;
  warn_of_unknown_variables();
  settings.quiet = read_switch("WARPTALLY_QUIET", false);
  settings.trace = read_switch("WARPTALLY_TRACE", false);
  settings.samples = read_switch("WARPTALLY_SAMPLES", true);
  read_further();
  settings.lifetimes = read_switch("WARPTALLY_LIFETIMES", false) && !settings.further.kind;
  settings.exact = read_switch("WARPTALLY_EXACT", false) || settings.lifetimes;
  settings.seed = read_seed();
  read_kernel_pattern();
  const char *output = copy_of("WARPTALLY_OUTPUT");
  const char *directory = getcwd(NULL, 0);
  settings.output = output ? output : PROFILE_DEFAULT_PATH;
  settings.directory = directory ? directory : ".";
  settings.profile_list = copy_of(PROFILE_LIST_VARIABLE);
  settings.command = join_arguments(argc, argv);
}

bool settings_match_kernel(const char *name) {
  return !has_kernel_pattern || !regexec(&kernel_pattern, name, 0, NULL, 0);
}

bool settings_select_kernel(const char *name) {
  return !settings.further.kind && settings_match_kernel(name);
}
