// Finds the buffers that launches, copies and libraries are given.
#ifndef WARPTALLY_MEMORY_USES_H
#define WARPTALLY_MEMORY_USES_H

#include "launch/kernels.h"
#include "memory/allocation.h"

// One side of a copy.
struct region {
  uint64_t address;
  uint64_t span;  // From its first byte to past its last; zero if that is unknown.
  uint64_t bytes; // Less than the span where rows have gaps.
};

// Call after each launch, without the lock. It takes that only for news: a buffer's first use, or
// its longest rest so far. The kernel is null if the plugin never saw it.
void uses_note_launch(struct site *site, const struct kernel *kernel, void *const *arguments,
                      const void *stream, bool has_run);
// For one that the CPU executor tells of. It takes no lock.
void uses_note_unhooked_launch(void);

// Call the rest with the session locked.

// The size of the buffers that a launch's arguments point into. Zero if it may use others too.
uint64_t uses_given_bytes(const struct kernel *kernel, void *const *arguments);

// A kernel node of an executable graph. Returns its reaches, for each replay to pass on.
unsigned uses_note_node(struct site *site, const struct kernel *kernel, void *const *arguments);
void uses_note_replay(struct site *site, unsigned reaches, bool has_run);

// A memset has no source.
void uses_note_copy(struct site *site, struct region to, struct region from, bool may_be_from_host);

#endif
