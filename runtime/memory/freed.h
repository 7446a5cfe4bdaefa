// The latest allocations that gave up their addresses, and the frees that CUDA refused. Call with
// the session locked.
#ifndef WARPTALLY_MEMORY_FREED_H
#define WARPTALLY_MEMORY_FREED_H

#include "memory/allocation.h"
#include "memory/touches.h"

// `by` is null if no hook saw the free.
void freed_remember(const struct allocation *allocation, struct frame *by);
// As touches_buffer_at, among those that are remembered.
bool freed_buffer_at(uint64_t address, uint64_t step, struct buffer *found);
// The last that was made by that step and held the address, however soon it was freed.
bool freed_buffer_before(uint64_t address, uint64_t step, struct buffer *found);

// `was_live` says that an allocation did start there, which has just been remembered.
void freed_note_refusal(struct frame *frame, uint64_t address, bool was_live);

// Writes the refusals that are new since the last time.
void freed_write(void);

#endif
