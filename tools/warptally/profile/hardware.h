// What a profile holds of the hardware's figures. docs/profile-format.md says what the fields mean.
#ifndef WARPTALLY_PROFILE_HARDWARE_H
#define WARPTALLY_PROFILE_HARDWARE_H

#include "profile/profile.h"

struct metric_value {
  const char *name;
  double value;
};

struct profiled_launch {
  const char *symbol;
  uint64_t grid_log2;
  uint64_t block_threads;
  uint64_t grid_blocks;
  LIST(struct metric_value) values;
};

// Launches in a run for SASS metrics that its counts are not of.
struct missed_launches {
  const char *symbol;
  uint64_t launches;
  uint64_t warps;
};

// It holds from its offset to that of the next.
struct table_row {
  uint32_t offset;
  frame_list chain; // Innermost first; empty if there is no line.
};

// Code behind the function's own: a callee, or a subroutine of ptxas.
struct routine {
  uint32_t offset;
  uint32_t size;
  const char *name;
};

// The line table of a function of machine code. It is the catalog's, but its files are only as the
// table names them: they have no labels.
struct function {
  const char *symbol;
  LIST(struct file) files;
  LIST(struct table_row) rows;
  LIST(struct routine) routines; // By offset.
};

struct count_at {
  uint32_t offset;
  uint64_t count;
};

// The samples of one stall reason, or one of the SASS metrics, by instruction.
struct series {
  const char *name;
  LIST(struct count_at) counts;
  size_t capacity;
};

typedef LIST(struct series *) series_list;

struct profile_function {
  const struct function *function;
  series_list samples;
  uint32_t period_log2; // Of the cycles between them.
  uint64_t unissued;    // Those in whose cycle no warp issued; zero if that is unknown.
  series_list sass;
};

#endif
