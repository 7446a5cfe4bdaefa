// The runtime's own threads. They do its work while the program makes no call, and do for a signal
// handler what the handler itself must not. They take none of the program's signals, and keep no
// process alive.
#ifndef WARPTALLY_SESSION_SCRIBE_H
#define WARPTALLY_SESSION_SCRIBE_H

#include <stdbool.h>
#include <stdint.h>

// CUPTI can keep a thread waiting for as long as one of the program's calls lasts, so the one that
// fetches its times is not the one that saves.
enum scribe { SCRIBE_SAVER, SCRIBE_FETCHER, SCRIBES };

// The thread calls `round` when it is woken, and at the latest after the time that the last call
// returned; the first time, after `rest_ns`.
bool scribe_start(enum scribe which, uint64_t (*round)(void), uint64_t rest_ns);

// These are async-signal-safe.
bool scribe_is_running(enum scribe which); // In this process, and not in its parent.
void scribe_wake(enum scribe which);
bool is_scribe_thread(void);

#endif
