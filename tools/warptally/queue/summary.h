// What is told after a run, or in place of one.
#ifndef WARPTALLY_QUEUE_SUMMARY_H
#define WARPTALLY_QUEUE_SUMMARY_H

#include "queue/queue.h"

// Each job's need, and where it is from.
void write_plan_text(const struct queue *queue, FILE *out);
void write_queue_text(const struct queue *queue, FILE *out);
// It serves for the plan too, in which no job has run.
void write_queue_json(const struct queue *queue, FILE *out);

// Its run time over that of its profile or of its last run alone; zero if that is unknown.
static inline double slowdown_of(const struct job *job) {
  return has_succeeded(job) && job->need.solo_ns
             ? (double)run_ns_of(job) / (double)job->need.solo_ns
             : 0;
}

#endif
