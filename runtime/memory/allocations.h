// The program's live allocations, and the most that it held at once. Call with the session locked.
#ifndef WARPTALLY_MEMORY_ALLOCATIONS_H
#define WARPTALLY_MEMORY_ALLOCATIONS_H

#include "hooks/sites.h"

void allocations_add(struct site *site, enum memory_kind kind, uint64_t address, uint64_t bytes);
void allocations_free(struct site *site, uint64_t address);

// Releases what a reset of the calling thread's device is about to release.
void allocations_reset(void);

// Releases what the driver says is gone. Code without hooks may have freed it, and then it must not
// be called a leak.
void allocations_verify(void);

// Writes the peak if it has changed.
void allocations_write(void);

#endif
