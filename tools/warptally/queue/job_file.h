// Reads a job file: a shell command on each line, after a size or `profile=FILE` if it has one.
#ifndef WARPTALLY_QUEUE_JOB_FILE_H
#define WARPTALLY_QUEUE_JOB_FILE_H

#include "queue/mistakes.h"
#include "queue/shell.h"

enum { MOST_JOBS = 100000, MOST_JOB_LINE_BYTES = 1 << 16, MOST_JOB_FILE_BYTES = 64 << 20 };

// A profile is only named, and a line with a mistake gives no job.
job_list read_job_file(struct arena *arena, FILE *file, struct shell *shell,
                       struct mistakes *mistakes);

#endif
