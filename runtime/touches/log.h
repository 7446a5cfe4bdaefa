// The host's side of a log, whose form is in layout.h: the buffers that go into it, and the report
// of what comes back. Call with the session locked.
#ifndef WARPTALLY_TOUCHES_LOG_H
#define WARPTALLY_TOUCHES_LOG_H

#include "hooks/sites.h"
#include "launch/table.h"

// What one launch or replay touched. It is complete if all who hold it say so as they let go.
struct account;

// Null without --lifetimes, or if memory has run out. The other functions pass over null.
struct account *account_open(struct site *site);
void account_let_go(struct account *account, bool is_complete);

struct log;

// Where a log lies in a slot: after the counters, and the word that marks their arrival.
static inline size_t log_offset(const struct table *table) {
  return table_slot_bytes(table) + WT_SLOT_ALIGN;
}

// For the buffers that are live now. It holds the account. Null if memory has run out.
struct log *log_create(struct account *account);
// It needs no lock.
size_t log_bytes(const struct log *log);
// Writes what the device is to start with.
void log_fill(const struct log *log, void *bytes);
// Reports what came back, and frees the log. `bytes` is null if nothing did.
void log_close(struct log *log, const void *bytes, bool is_complete);

#endif
