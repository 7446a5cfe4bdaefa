// Finds the place in the program from which this thread called the stand-in.
#ifndef WARPTALLY_CPU_DEVICE_CALLER_H
#define WARPTALLY_CPU_DEVICE_CALLER_H

#include <limits.h>
#include <stdint.h>

struct caller {
  // The source file. If `line` is zero, a function or a binary and an offset, or empty.
  char place[PATH_MAX];
  uint32_t line;
};

// Prefers the user's code to the headers that it calls through. It is slow, and frees nothing.
void caller_find(struct caller *caller);

#endif
