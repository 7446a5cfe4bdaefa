// One line of a job file: what it needs, and how it has fared.
#ifndef WARPTALLY_QUEUE_JOB_H
#define WARPTALLY_QUEUE_JOB_H

#include "support/need.h"
#include "support/words.h"
#include <sys/types.h>
#include <sys/wait.h>

enum need_source { NEED_UNKNOWN, NEED_SIZE, NEED_PROFILE, NEED_REMEMBERED };

// The sizes leave out the job's first context, which depends on the GPU.
struct need {
  enum need_source source;
  const char *profile; // Null unless that is the source.
  uint64_t bytes;
  uint64_t further_contexts;
  uint64_t growth;                // What the driver was seen to take beyond its allocations.
  const struct need_curve *curve; // Null if it may need all until its end.
  bool lends;                     // It is far below its peak for long before it gets there.
  uint64_t solo_ns;               // Zero if unknown.
  uint64_t written_ns;            // Of its file, since 1970.
};

enum job_state { JOB_QUEUED, JOB_STARTED, JOB_ENDED };

struct job {
  size_t number, line;
  const char *command; // Without the need before it, and the comment after it.
  words words;         // Of the command.
  const char *key;     // Under which its need is remembered.
  struct need need;
  bool has_stated_need;

  enum job_state state;
  const struct card *card;
  uint64_t start_ns, end_ns; // From the queue's start.
  uint64_t blocked_ns;       // Inside allocations.
  int status;                // As from waitpid.
  const char *failure;       // Why it could not be started, or null.
  bool was_stopped;          // By the queue.
  bool was_seen;             // It has asked for memory.
  bool was_refused;
  bool has_shared;
  uint64_t expected; // With its contexts.
  uint64_t peak;     // Likewise.
  bool has_exceeded;
};

typedef LIST(struct job) job_list;

static inline bool has_succeeded(const struct job *job) {
  return job->state == JOB_ENDED && !job->failure && !job->was_stopped && !job->status;
}

static inline uint64_t wait_ns_of(const struct job *job) {
  return job->start_ns + job->blocked_ns;
}

static inline uint64_t run_ns_of(const struct job *job) {
  return job->end_ns - wait_ns_of(job);
}

#endif
