// Gives what happens to allocations to memory/lifetimes.h, in order. What a twin touched arrives
// only after its launch, so all that follows a traced launch waits here until then. Unless noted,
// call with the session locked.
#ifndef WARPTALLY_MEMORY_JOURNAL_H
#define WARPTALLY_MEMORY_JOURNAL_H

#include "memory/lifetimes.h"

enum entry_kind {
  ENTRY_BIRTH,
  ENTRY_USE,
  ENTRY_WORK, // It follows the uses of the same call.
  ENTRY_HINT,
  ENTRY_RELEASE,
  ENTRY_END,
};

struct journal_entry {
  enum entry_kind kind;
  struct allocation *allocation;
  struct moment moment;
  struct traced *traced; // The launch whose twin will tell what it touched, or null.
  union {
    struct access access;
    unsigned reaches;
    struct end end;
  };
};

void journal_post(const struct journal_entry *entry);
// Waits for no more twins.
void journal_flush(void);

// Whether entries must be posted, not applied at once. It needs no lock.
bool journal_is_waiting(void);

// What touches_begin opened on this thread, or null. It needs no lock. Post one ENTRY_WORK with it.
struct traced *journal_claim_traced(void);

#endif
