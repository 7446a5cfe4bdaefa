// When each allocation was needed, as the program is written. Events come in their order, through
// the journal. Unless noted, call with the session locked.
#ifndef WARPTALLY_MEMORY_LIFETIMES_H
#define WARPTALLY_MEMORY_LIFETIMES_H

#include "memory/allocation.h"

struct access {
  // Offsets. They are equal if it may be anywhere.
  uint64_t from;
  uint64_t to;
  uint64_t bytes;
  bool is_read; // Or may be.
  bool is_written;
  bool is_touch;   // A twin saw it, and it may have gaps.
  bool is_mention; // Only its address was passed on.
  unsigned exposure;
};

enum fate {
  FATE_FREED,
  FATE_LEAKED,
  FATE_UNKNOWN, // No hook saw its end, or that has yet to come. It is not judged.
};

struct end {
  enum fate fate;
  struct frame *latest_work;
};

void lifetimes_begin(struct allocation *allocation, const struct moment *moment, unsigned exposure);
void lifetimes_use(struct allocation *allocation, const struct moment *moment,
                   const struct access *access);
void lifetimes_end(struct allocation *allocation, const struct moment *moment, struct end end);
// The program has exited, so what is left was never freed.
void lifetimes_end_all(void);

// Notes a use as a kernel's argument, unless that takes the lock. Call it without, and only while
// the journal is not waiting.
bool lifetimes_try_use(struct allocation *allocation, const struct moment *moment,
                       unsigned exposure);

// A launch went to a stream other than the default one. It takes no lock.
void lifetimes_note_stream(const void *stream);

// Writes what has changed since the last time.
void lifetimes_write(void);

#endif
