// The queued work that may still use buffers with tickets.
//
// Only the thread that allocated such a buffer can name it. That thread notes the streams that it
// uses, and *settles* them before a hint, or before code that may destroy them: each busy one gets
// a *mark*, an event behind its work so far. An event in the legacy stream would order all other
// streams, so once that is used, every hint waits until it is idle. Times are counted in hints.
#ifndef WARPTALLY_EARLY_STREAMS_H
#define WARPTALLY_EARLY_STREAMS_H

#include "backend/driver.h"

// These need no visit.

bool streams_must_settle_before(CUstream stream);
// Returns false if there is no room, or the thread has yet to get its context.
bool streams_note(CUstream stream);
bool streams_are_settled(void);

// These need one.

enum settling { SETTLE_FOR_LATER, SETTLE_FOR_HINT };

// Returns false if some work could not be marked, as in a capture: a graph may run it at any time.
bool streams_settle(enum settling when, uint64_t now);
// The time of the oldest mark whose work is not done, or UINT64_MAX. After a fault none ever is.
uint64_t streams_busy_since(void);
// Whether to wait for the marks has been in vain before, or must be.
bool streams_are_stuck(void);
bool streams_have_failed(void);
void streams_give_up(void);

#endif
