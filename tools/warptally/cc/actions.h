// What each of nvcc's flags does to a build.
#ifndef WARPTALLY_CC_ACTIONS_H
#define WARPTALLY_CC_ACTIONS_H

#include "cc/flags.h"

// A command line that is being read.
struct reader {
  struct build *build;
  words arguments;
  size_t next;
  bool is_for_host;         // The arguments were meant for the host compiler.
  words host_options;       // Of -Xcompiler, to be read last.
  const char *architecture; // Of -arch, which counts only without -code.
  bool has_code;
};

// `value` is one of a list, or null for a switch. Says what is wrong if it fails.
bool apply_flag(struct reader *reader, const struct flag *flag, const char *value);

#endif
