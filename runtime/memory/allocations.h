// The program's allocations and frees, as they happen. Call with the session locked.
#ifndef WARPTALLY_MEMORY_ALLOCATIONS_H
#define WARPTALLY_MEMORY_ALLOCATIONS_H

#include "memory/allocation.h"

struct request {
  enum allocator allocator;
  uint64_t bytes; // As the program asked for them.
  uint64_t span;  // Of addresses.
};

void allocations_add(struct site *site, uint64_t address, struct request request);
// Call before the free, and if that fails, the second after it.
void allocations_free(struct site *site, uint64_t address);
void allocations_note_refusal(struct site *site, uint64_t address, int status);

// Ends what a reset of the calling thread's device is about to release.
void allocations_reset(struct site *site);

// Ends what the driver says is gone. Code without hooks may have freed it, and then it must not be
// called a leak.
void allocations_verify(void);

// Call before the last save. What is left is judged only if the program had the chance to free it.
void allocations_finish(bool has_exited_normally);

// Writes what has changed since the last time.
void allocations_write(void);

#endif
