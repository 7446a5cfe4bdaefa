// Makes a tracker's PTX: a module of one twin and what it reaches, with a probe at each access.
#ifndef WARPTALLY_TOUCHES_REWRITING_H
#define WARPTALLY_TOUCHES_REWRITING_H

#include "touches/units.h"
#include <stdint.h>

struct rewriting {
  const struct unit *unit;
  const struct unit_item *twin;
  size_t log_offset;  // In the slot.
  unsigned registers; // The most that it may take.
  // Gives the address of a variable in the twin's own module, or zero.
  uint64_t (*find_variable)(void *module, const char *name, size_t *size);
  void *module;
};

// Returns PTX that the caller frees. Or null, and `problem` says why, as a clause about the kernel.
char *rewrite_twin(const struct rewriting *job, const char **problem);

#endif
