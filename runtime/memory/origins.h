// The lifetimes of all allocations that one frame made in one way, summed. Call with the session
// locked.
#ifndef WARPTALLY_MEMORY_ORIGINS_H
#define WARPTALLY_MEMORY_ORIGINS_H

#include "memory/allocation.h"
#include "profile/lifetime_format.h"

// One allocation that stands for a tally. Frames are null where they do not apply.
struct example {
  uint64_t bytes;
  uint64_t launches;   // For which it was as the tally says.
  uint64_t used_bytes; // From the first that was used to the last.
  struct frame *frames[EXAMPLE_FRAMES];
  uint64_t flags; // Of example_flag.
};

struct tally {
  uint64_t count;
  uint64_t bytes;
  uint64_t handled_bytes; // Those that an early free saw to.
  uint64_t proved_bytes;
  uint64_t first_step; // The earliest of their first uses.
  double byte_launches;
  double byte_seconds;
  uint64_t doubts;
  struct example example;
};

// It has no padding, so it can be compared as bytes.
struct sums {
  uint64_t padding_bytes;
  struct tally tallies[ASPECTS];
};

// Null if memory has run out.
struct provenance *origin_of(struct frame *frame, enum allocator allocator);
// The line that it is reported at.
struct frame *origin_frame(const struct provenance *origin);
void origin_set_verdict(struct provenance *origin, bool is_proved, const char *text);

// Those of the allocations that have ended. What they said of an earlier peak is dropped.
struct sums *origin_sums(struct provenance *origin, uint64_t peak_step);

// A draft is a copy of those, for the allocations that are still open to be added to.
void origins_begin_draft(uint64_t peak_step);
struct sums *origin_draft(struct provenance *origin);
// Writes the drafts that differ from the last ones.
void origins_write_draft(void);

#endif
