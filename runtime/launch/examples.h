// What a profile keeps of a kernel's addresses, so that a finding can show its pattern and name its
// buffer. Call with the session locked.
#ifndef WARPTALLY_LAUNCH_EXAMPLES_H
#define WARPTALLY_LAUNCH_EXAMPLES_H

#include "launch/kernels.h"
#include "memory/touches.h"

// Takes the start of a slot that has arrived, and the moment of its launch.
void examples_write_new(struct kernel *kernel, const struct wt_example *examples, uint64_t moment);

// Where sites have no example of their own, the first launch's arguments tell their buffers.
void examples_write_arguments(struct kernel *kernel, void *const *arguments);

// Adds the buffer to the record that is being written.
void examples_write_buffer(const struct buffer *buffer, bool is_among_others);

#endif
