// Brings the profile up to date.
#ifndef WARPTALLY_SESSION_SAVING_H
#define WARPTALLY_SESSION_SAVING_H

#include "support/clock.h"
#include <stdbool.h>
#include <stddef.h>

#define SAVE_PERIOD_NS ((uint64_t)NS_PER_SECOND)

// What the `end` record says.
struct ending {
  bool has_status;
  int status;
  int signal;
  bool is_immediate; // Not all of the program's destructors are seen.
  bool is_exec;
  bool is_stopped;   // By the CPU executor.
  bool is_uncertain; // The process may go on after all.
};

// Call these four with the session locked. They make no CUDA call.

// Writes what has changed, and the ending if there is one. Returns how many bytes that took.
size_t save_changes(void);
// The times have a lock of their own, which a thread that a signal has stopped may hold.
void save_all_but_times(void);
// From now on the profile ends so, or with null not at all.
void save_set_ending(const struct ending *chosen);
// After the last save, nothing more is written.
void save_no_more(void);

// Call the others without the lock.

// Whether CUPTI may be asked for its records. Turning that off waits until no thread is asking.
void save_allow_times(bool is_allowed);
// Asks for them if it may, for the next save; with `force`, for unfinished ones too.
void save_fetch_times(bool force);

// Tells the user where the profile is, once.
void save_announce(void);

#endif
