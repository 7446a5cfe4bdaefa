// The lifetimes of single allocations: of all while they are few, and then of the largest. Call
// with the session locked.
#ifndef WARPTALLY_MEMORY_SPANS_H
#define WARPTALLY_MEMORY_SPANS_H

#include "memory/lifetimes.h"

void spans_begin(struct allocation *allocation);
void spans_end(struct allocation *allocation, const struct moment *moment, enum fate fate);

// Writes what has changed since the last time, and returns whether anything has.
bool spans_write(void);

#endif
