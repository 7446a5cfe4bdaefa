// The table of nvcc's flags, and of the few that are warptally's own.
#ifndef WARPTALLY_CC_FLAGS_H
#define WARPTALLY_CC_FLAGS_H

#include "cc/build.h"

enum value_rule {
  SWITCH,
  VALUE,      // After '=', or in the next word.
  VALUE_LIST, // The same, with commas between several.
};

enum action {
  NO_EFFECT,
  REFUSE, // `text` says why.
  NOTE,   // It has no effect, which is noticed; `text` says what to do.
  SET,    // `setting`; to `text` if it is a switch that has one.
  PASS,   // To clang, as `text` and then the value.
  PASS_TO_HOST,
  PASS_JOINED,
  LINK, // The same, in its place among the files.
  MACRO,
  INCLUDE,
  STANDARD,
  OPTIMIZE,
  LANGUAGE,
  ARCHITECTURE,
  CODE,
  GENERATE_CODE,
  HOST_OPTIONS,
  LINKER_OPTIONS,
  PTXAS_OPTIONS,
  NVLINK_OPTIONS,
  ARCHIVER_OPTIONS,
  RUN_ARGUMENTS,
  REPLACE_COMPILER,
};

struct flag {
  const char *name; // With two dashes.
  const char *short_name;
  enum value_rule rule;
  enum action action;
  const char *text;
  const char *choices; // The values that it takes, apart by spaces; null for any.
  enum setting setting;
  enum goal goal;
};

// The flag that `word` is, or null. `*attached` becomes the value within the word, if it has one.
const struct flag *find_flag(const char *word, const char **attached);
// The same for a value that follows a short name at once, as in -Ifolder.
const struct flag *find_joined_flag(const char *word, const char **attached);
// The flag's name of which `word` looks like a misspelling, or null.
const char *nearest_flag(struct arena *arena, const char *word);

#endif
