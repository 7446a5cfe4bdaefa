// The WARPTALLY_* variables, read once as the runtime is loaded.
#ifndef WARPTALLY_SESSION_SETTINGS_H
#define WARPTALLY_SESSION_SETTINGS_H

#include "profile/further.h"
#include "support/device_choice.h"
#include <stdbool.h>
#include <stdint.h>

struct settings {
  bool enabled;
  bool exact;
  bool lifetimes; // Twins note what they touch. It implies `exact`.
  bool quiet;
  bool trace; // The whole timeline is wanted, whatever it costs.
  bool samples;
  struct {
    enum further_kind kind;
    const char *detail;
    const char *only_kernel; // Its symbol, in a run for the SASS metrics of one kernel.
  } further;
  enum device_choice device;
  uint64_t seed;
  const char *output;
  const char *profile_list; // Null unless `warptally run` started the program.
  const char *directory;    // The working directory at the start.
  const char *command;
};

extern struct settings settings;

// Reads `device` and `quiet`, which decide whether the program has to start again.
void settings_load_device(void);
// Warns of every variable that it can't make sense of, and goes on with that one's default.
void settings_load(int argc, char **argv);

// Whether WARPTALLY_KERNEL matches. In a further run it is for symbols, not names.
bool settings_match_kernel(const char *name);
// Whether this kernel may be counted. In a further run none is.
bool settings_select_kernel(const char *name);

#endif
