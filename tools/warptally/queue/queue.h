// One run of `warptally queue`, and the steps that work on it.
#ifndef WARPTALLY_QUEUE_QUEUE_H
#define WARPTALLY_QUEUE_QUEUE_H

#include "queue/cards.h"
#include "queue/mistakes.h"
#include "queue/shell.h"

struct queue {
  struct arena *arena;
  job_list jobs;
  struct shell shell;
  struct cards cards;
  const char *driver;       // Its path; null on the CPU executor.
  const char *needs_folder; // Of remembered needs.
  const char *run_folder;   // Of this run's logs; null until it is made.
  bool is_quiet;
  size_t started, ended; // Jobs start in the order of the file.
  uint64_t elapsed_ns;
  int stop_signal; // No job starts after one.
};

static inline const char *log_of(struct arena *arena, const struct queue *queue,
                                 const struct job *job) {
  return arena_printf(arena, "%s/%zu.log", queue->run_folder, job->number);
}

// needs.c. `profiles` is the folder to look in, or null for the current one. False after saying
// what is wrong.
bool find_needs(struct queue *queue, const char *profiles, struct mistakes *mistakes);
// An earlier job of the same command may have shown what this one needs.
void refresh_need(const struct queue *queue, struct job *job);

// dispatcher.c. False, after saying why, if no job could be tried.
bool run_jobs(struct queue *queue);

#endif
