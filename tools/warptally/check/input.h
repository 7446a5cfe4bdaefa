// How the input of a run seems to differ from the baseline's. No profile records it, so it is told
// from the launches, the work and the buffers.
#ifndef WARPTALLY_CHECK_INPUT_H
#define WARPTALLY_CHECK_INPUT_H

#include "check/host_lines.h"

struct input {
  bool has_other_size;   // Of a kernel's launches, or of most buffers.
  bool has_other_length; // A kernel was launched another number of times.
  // How many times the baseline's these are. None is below 1.
  double work_growth;      // Of all kernels.
  double launch_growth;    // Of the kernel whose launches grew most.
  double buffer_growth;    // Of the unedited line whose bytes grew most.
  double further_launches; // Of all kernels.
  struct map resized;      // The kernels whose launches have another size.
};

// The kernels must have been paired.
struct input compare_inputs(const struct differ *differ, const host_lines lines[SIDES]);
bool has_resized_launches(const struct input *input, const struct kernel *kernel);

static inline struct input same_input(void) {
  return (struct input){.work_growth = 1, .launch_growth = 1, .buffer_growth = 1};
}

static inline bool is_other_input(const struct input *input) {
  return input->has_other_size || input->has_other_length;
}

#endif
