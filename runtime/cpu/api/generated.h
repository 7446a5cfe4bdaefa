// What the build takes from the toolkit's cudart.
#ifndef WARPTALLY_CPU_API_GENERATED_H
#define WARPTALLY_CPU_API_GENERATED_H

#include "cpu/device/stopping.h"

enum { UNKNOWN_ERROR_CODE = -1 };

struct error_text {
  int code;
  const char *name;
  const char *meaning;
};

// Ends with the unknown code.
extern const struct error_text error_texts[];
const struct error_text *error_text(int code);

// It is weak, so a function that the stand-in does have takes its place.
#define UNSUPPORTED(name, what)                                                                    \
  __attribute__((weak, visibility("default"))) void name(void) {                                   \
    stop_unsupported(what);                                                                        \
  }

#endif
