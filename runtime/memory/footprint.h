// The device memory that is really held, over time. Call with the session locked.
#ifndef WARPTALLY_MEMORY_FOOTPRINT_H
#define WARPTALLY_MEMORY_FOOTPRINT_H

#include "memory/allocation.h"

// Call both while the allocation is not in the index.
void footprint_add(const struct allocation *allocation);
void footprint_remove(const struct allocation *allocation);

void footprint_note_unseen_free(void);
void footprint_note_early_release(uint64_t bytes);

// Has the next write extend the series to the present.
void footprint_extend(void);
// Writes what has changed since the last time.
void footprint_write(void);

#endif
