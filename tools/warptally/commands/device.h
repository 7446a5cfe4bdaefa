// Where `run` has the program's kernels run: on the GPU, or on the CPU executor.
#ifndef WARPTALLY_COMMANDS_DEVICE_H
#define WARPTALLY_COMMANDS_DEVICE_H

#include "support/arena.h"
#include "support/device_choice.h"
#include <stdbool.h>

// Settles `choice`, and sets the variables that take the program there. Gives DEVICE_UNKNOWN after
// saying why it can't run there.
enum device_choice prepare_device(struct arena *arena, enum device_choice choice,
                                  const char *program, bool is_quiet);

// A program that ends in the middle of a launch leaves the CPU executor's progress on the terminal.
void erase_progress(void);

#endif
