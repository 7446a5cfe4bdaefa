// The needs that the queue has seen, each in a small file of its own.
#ifndef WARPTALLY_QUEUE_REMEMBERED_H
#define WARPTALLY_QUEUE_REMEMBERED_H

#include "queue/job.h"

// It stands for the command in this folder on this kind of device, and changes with the programs
// that the command names.
const char *key_of_job(struct arena *arena, const struct job *job, bool is_on_cpu);

// Its `written_ns` is zero if nothing is remembered. If only its source is unknown, the job is to
// run alone, since what was known of it has proved too little.
struct need recall_need(struct arena *arena, const char *folder, const struct job *job);

// False, with errno set, on failure.
bool remember_need(const char *folder, const struct job *job, const struct need *need);

#endif
