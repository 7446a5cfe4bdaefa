// The less usual ways to take the lock of session.h.
#ifndef WARPTALLY_SESSION_LOCK_H
#define WARPTALLY_SESSION_LOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

// Gives up after that long. Let go with session_unlock.
bool lock_within(uint64_t ns);

// Zero if the lock is free, and for a moment as it is taken or let go. Async-signal-safe.
pthread_t lock_holder(void);

// Runs the job under the lock: now if that is free, and else as its holder lets go.
void lock_run_soon(void (*job)(void));

// For a thread that a signal may have stopped while it had the lock, and that goes on to exit. It
// never waits for the lock again. Call only once the profile has ended.
void lock_forsake(void);

// In a forked child, where the holder may be gone.
void lock_reset(void);

#endif
