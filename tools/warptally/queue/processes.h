// A job's processes. Each job has a session of its own, so that it outlives the queue and its
// terminal, and so that all that it starts can be found.
#ifndef WARPTALLY_QUEUE_PROCESSES_H
#define WARPTALLY_QUEUE_PROCESSES_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

// Returns 0, or the errno for why it did not start. The shell's id is also the session's.
int start_session(const char *shell, const char *command, const char *log, const sigset_t *mask,
                  pid_t *leader);

// The leader is not collected, so that its id stays the session's.
bool has_leader_ended(pid_t leader);
// Its status, as from waitpid.
int collect_leader(pid_t leader);

// Sends the signal, which may be zero, to all that live in the session. Gives one of them, or
// zero if there are none.
pid_t signal_session(pid_t leader, int number);

#endif
