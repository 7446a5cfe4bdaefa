// A kernel's untouched machine code, as far as it was sampled or counted.
#ifndef WARPTALLY_HARDWARE_MACHINE_H
#define WARPTALLY_HARDWARE_MACHINE_H

#include "hardware/figures.h"
#include "profile/profile.h"

// docs/profile-format.md says what these count.
enum sass_count {
  SASS_EXECUTIONS,
  SASS_LANES,
  SASS_GLOBAL_LOADS, // These eight are in the order of spaces and operations.
  SASS_GLOBAL_STORES,
  SASS_GLOBAL_ATOMICS,
  SASS_SHARED_LOADS,
  SASS_SHARED_STORES,
  SASS_SHARED_ATOMICS,
  SASS_LOCAL_LOADS,
  SASS_LOCAL_STORES,
  SASS_GLOBAL_SECTORS,
  SASS_GLOBAL_IDEAL,
  SASS_LOCAL_SECTORS,
  SASS_SHARED_WAVEFRONTS,
  SASS_SHARED_IDEAL,
  SASS_BRANCHES,
  SASS_DIVERGENT_BRANCHES,
  SASS_COUNTS,
};

struct instruction {
  const char *function; // The symbol of the kernel, or of a function that only it calls.
  uint32_t offset;
  const char *routine; // The subroutine without lines that it is in, or null.
  frame_list chain;    // As the line table has it, innermost first.
  struct frame shown;  // The line that it is reported at; with no file, there is none.
  bool is_ambiguous;   // That line is one of several that it may belong to.
  struct samples samples;
  uint64_t *sass; // SASS_COUNTS totals, not scaled; null if it has none.
};

// Of the samples that tell whether their scheduler issued for any warp.
struct issuing {
  double samples;
  double unissued;
};

struct machine_code {
  struct issuing issuing;
  LIST(struct instruction) instructions; // Those with samples or counts, by function and offset.
  bool has_sass[SASS_COUNTS]; // Whether any has that count; the rest are zero or unknown.
  // What the SASS counts are of. Kernels that share a symbol have their sum.
  uint64_t sass_launches;
  bool ran_under_sass;
};

static inline bool is_missed_by_sass(const struct machine_code *machine) {
  return machine->ran_under_sass && !machine->has_sass[SASS_EXECUTIONS];
}

struct place place_of_instruction(const struct instruction *instruction);

#endif
