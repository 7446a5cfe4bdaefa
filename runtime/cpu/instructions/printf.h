// Formats what a kernel prints, reading its format and its arguments with every access checked.
#ifndef WARPTALLY_CPU_INSTRUCTIONS_PRINTF_H
#define WARPTALLY_CPU_INSTRUCTIONS_PRINTF_H

#include "cpu/execute/warp.h"
#include <stdio.h>

struct printing {
  FILE *stream;
  struct warp *warp;
  uint32_t lane;
  uint64_t next_argument; // A generic address.
  int arguments;
  bool has_strayed;
};

// Returns what CUDA's printf does: the number of arguments, or -1 for a null format.
int print_formatted(struct printing *printing, uint64_t format);

// As much of the string as the lane may read.
struct span device_string(struct warp *warp, uint32_t lane, uint64_t address);

#endif
