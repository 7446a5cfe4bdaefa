// A job while it runs: its account, and what the queue learns of its need.
#ifndef WARPTALLY_QUEUE_TENANT_H
#define WARPTALLY_QUEUE_TENANT_H

#include "queue/cards.h"
#include "queue/idleness.h"
#include "share/protocol.h"

struct tenant {
  struct job *job; // Null while the place is free.
  struct card *card;
  struct account account;
  pid_t leader;
  size_t callers;         // Its processes that hold a share.
  size_t on_gpu;          // Those that NVML listed last.
  bool was_waiting;       // When the clock was last read.
  bool has_strayed;       // To another GPU.
  uint64_t leaderless_ns; // Since when only processes without a share have kept it from ending.
  unsigned warnings;      // Those that have been given, as bits.
  uint64_t most_grown;
  uint64_t most_taken; // Since the last step of `seen`.
  struct need_curve seen;
  bool is_concurrent;         // Threads or processes allocate side by side, in no sure order.
  uint64_t peaks, most_peaks; // The sum of its live processes' peaks: now, and at its highest.
  struct idleness idleness;
  struct holding published;
};

// Places that never move, one for each job that may run at a time.
struct tenants {
  struct tenant *items;
  size_t count;
};

void tenant_open(struct tenant *tenant, struct job *job, struct card *card,
                 const struct cards *cards);
void tenant_close(struct tenant *tenant);
// As bank_settle.
void tenant_settle(struct tenant *tenant, int64_t change, uint64_t asked, uint64_t now_ns);
// NVML puts that many bytes down to that many of its processes.
void tenant_observe(struct tenant *tenant, uint64_t bytes, size_t processes);

// What it has needed, once it has ended. The curve is the tenant's.
struct need need_shown_by(struct tenant *tenant);

#endif
