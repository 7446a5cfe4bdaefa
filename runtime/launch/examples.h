// What a profile keeps of a kernel's warps, so that a report can show their lanes and name their
// buffers. Call with the session locked.
#ifndef WARPTALLY_LAUNCH_EXAMPLES_H
#define WARPTALLY_LAUNCH_EXAMPLES_H

#include "launch/kernels.h"
#include "memory/touches.h"

// Takes a slot whose shards are folded, and the moment of its launch.
void examples_write_new(struct kernel *kernel, void *slot, uint64_t moment);

// Where sites have no example of their own, the first launch's arguments tell their buffers.
void examples_write_arguments(struct kernel *kernel, void *const *arguments);

// Adds the buffer to the record that is being written.
void examples_write_buffer(const struct buffer *buffer, bool is_among_others);

#endif
