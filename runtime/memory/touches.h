// What twins tell of the bytes that they really touched. Call with the session locked.
#ifndef WARPTALLY_MEMORY_TOUCHES_H
#define WARPTALLY_MEMORY_TOUCHES_H

#include "hooks/sites.h"
#include <stddef.h>

// A live allocation that a kernel can address: device, managed or pinned memory.
struct buffer {
  uint64_t id; // From 1, and never reused.
  uint64_t address;
  uint64_t span;           // Its bytes, with the padding of a pitch.
  const struct site *site; // It lasts, and site_write names it as the profile does.
};

// Changes whenever the set of buffers does.
uint64_t touches_generation(void);
// The buffers in order of address, in memory that the caller frees. Null if memory has run out.
struct buffer *touches_snapshot(size_t *count);

// Opens the launch or replay that this thread is about to make, and returns its token; or 0, which
// the next two pass over. Call it at most once for each, and end every token, even if no twin ran.
uint64_t touches_begin(struct site *site);
// That launch read or wrote within bytes [from, to) of a buffer, which may have been freed since.
void touches_add(uint64_t token, uint64_t id, uint64_t from, uint64_t to, bool is_read,
                 bool is_written);
// If its touches are complete, the arguments that it never touched are no uses.
void touches_end(uint64_t token, bool is_complete);

// The present, for asking later about the buffers of a launch that is being made. It needs no lock.
uint64_t touches_moment(void);
// Finds the buffer that held the address at that moment. One that was freed long ago is forgotten.
bool touches_buffer_at(uint64_t address, uint64_t moment, struct buffer *found);
// The same or, if none did, the last that had held it before.
bool touches_last_buffer_at(uint64_t address, uint64_t moment, struct buffer *found);

#endif
