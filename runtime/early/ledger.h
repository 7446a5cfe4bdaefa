// The buffers from cudaMalloc that the program has yet to free, released or not. Call within a
// visit.
#ifndef WARPTALLY_EARLY_LEDGER_H
#define WARPTALLY_EARLY_LEDGER_H

#include "early/homes.h"
#include <sys/queue.h>

enum { MOST_ALIASES = 4 };

struct shelf;

struct buffer {
  uint64_t address;
  uint64_t bytes;
  uint64_t ticket; // Zero if it has none.
  struct home home;
  uint64_t allocation_id;
  uint64_t number;     // In the order of allocation.
  uint64_t hinted_at;  // Zero until then.
  uint64_t profile_id; // Once it is released.
  // The rest is the ledger's.
  uint64_t aliases[MOST_ALIASES]; // Further tickets that its free may come with.
  size_t alias_count;             // With too many, any may.
  struct shelf *shelf;
  LIST_ENTRY(buffer) on_shelf;
  TAILQ_ENTRY(buffer) in_queue;
  bool is_queued;
};

// Copies the model, and numbers it.
void ledger_add(const struct buffer *model);
// No buffer so far may be released, unless it has been hinted.
void ledger_pin_all(void);

// The buffers of the ticket that have had no hint; each call removes one, until it gives null.
struct buffer *ledger_next_of(uint64_t ticket);
uint64_t ledger_bytes_of(uint64_t ticket);
// Puts one of those in the queue, unless it is pinned.
void ledger_queue(struct buffer *buffer);
// The time: how many have been queued so far.
uint64_t ledger_latest_hint(void);
// The first in the queue, or null.
struct buffer *ledger_first_queued(void);
void ledger_unqueue(struct buffer *buffer);
// Its memory is gone. It stays in the ledger until the program frees it.
void ledger_note_release(struct buffer *buffer);

// The program frees the address, which may be a buffer of one of these tickets. Returns whether
// that was a released one, and then copies it.
bool ledger_free(uint64_t address, const uint64_t *tickets, const uint32_t *list,
                 struct buffer *released);

// Whether that many more bytes would be more than were ever held.
bool ledger_would_peak(uint64_t bytes);
uint64_t ledger_queued_bytes(void);
// This needs no visit.
bool ledger_has_queue(void);

#endif
