// The queue's side of share/protocol.h: it hears the jobs' processes, and passes on the banks'
// answers.
#ifndef WARPTALLY_QUEUE_DESK_H
#define WARPTALLY_QUEUE_DESK_H

#include "queue/doorway.h"
#include "queue/tenant.h"

struct caller {
  struct request request;
  int file; // Negative once it has hung up. Its share lasts until it is dead or calls again.
  pid_t process;
  struct tenant *tenant; // Null until it has said which.
  uint64_t held, peak;
  TAILQ_ENTRY(caller) link;
};

struct desk {
  struct arena *arena;
  const struct doorway *doorway;
  struct tenants tenants;
  int events;         // For epoll; it is readable while there is something to hear.
  uint64_t now_ns;    // The dispatcher keeps it current.
  uint64_t hangup_ns; // Of the last one.
  TAILQ_HEAD(, caller) callers, spares;
};

// False, with errno set, on failure.
bool open_desk(struct desk *desk);
void close_desk(struct desk *desk);

// Takes what has come, without waiting.
void hear_callers(struct desk *desk);
// Returns the shares of those that have hung up and died. True if one has hung up and still lives.
bool bury_callers(struct desk *desk);
void answer_callers(struct desk *desk, struct bank *bank);

// The running job that the process belongs to, or null.
struct tenant *tenant_of_process(const struct desk *desk, pid_t process);
// Reaches those that have left their job's session.
void signal_strays(const struct desk *desk, int number);

#endif
