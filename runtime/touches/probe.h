// The PTX that notes an effect in the log.
#ifndef WARPTALLY_TOUCHES_PROBE_H
#define WARPTALLY_TOUCHES_PROBE_H

#include "touches/effects.h"
#include <stdio.h>

struct probe_place {
  struct phrase slot; // The function's parameter.
  size_t log_offset;  // In the slot.
  bool may_call;
};

// Writes a block that changes no register of its function, and in which no lanes part. `guard` is
// the instruction's, and may be empty.
void probe_write(FILE *out, struct probe_place place, struct phrase guard, struct effect effect);
// Writes the function that such a block calls, if it may call.
void probe_write_function(FILE *out, enum effect_kind kind);

#endif
