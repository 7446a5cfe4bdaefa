// The allocations that hold memory, by address, and all that are not yet judged, by id. Unless
// noted, call with the session locked.
#ifndef WARPTALLY_MEMORY_INDEX_H
#define WARPTALLY_MEMORY_INDEX_H

#include "memory/allocation.h"

// A blank one with the next id; null if memory has run out. Its storage is only ever reused for
// another, so a thread without the lock may go on reading one that has been retired.
struct allocation *index_create(void);
void index_retire(struct allocation *allocation);
struct allocation *index_find_id(uint64_t id);

// Its addresses must be no other's.
void index_insert(struct allocation *allocation);
void index_remove(struct allocation *allocation);
// Changes with each of those two, and is zero before the first. It needs no lock.
uint64_t index_generation(void);

// One that has any of those addresses, or null.
struct allocation *index_find(uint64_t address, uint64_t span);
// Calls `visit` for each, in order of address.
void index_walk(void (*visit)(const struct allocation *, void *), void *context);

// The one that a kernel may reach by this word, which may point just past its end or a little
// before its start. Without the lock the answer holds only if `is_sure` is left set.
struct allocation *index_find_pointee(uint64_t word, bool *is_sure);

#endif
