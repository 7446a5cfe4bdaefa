// The arguments of a watched call, which are found by their position in cudart's prototypes.
#ifndef WARPTALLY_HOOKS_ARGUMENTS_H
#define WARPTALLY_HOOKS_ARGUMENTS_H

#include <stdint.h>
#include <string.h>

static inline void *pointer_in(uint64_t argument) {
  void *pointer = NULL;
  memcpy((void *)&pointer, &argument, sizeof pointer);
  return pointer;
}

// What a call stored through its first argument.
static inline void *result_of(const uint64_t *arguments) {
  return *(void **)pointer_in(arguments[0]);
}

#endif
