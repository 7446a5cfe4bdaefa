// The queue's folder. It has the remembered needs, and a numbered folder for each run.
#ifndef WARPTALLY_QUEUE_FOLDER_H
#define WARPTALLY_QUEUE_FOLDER_H

#include "queue/queue.h"

#define DEFAULT_QUEUE_FOLDER "warptally-queue"

// Both give false after saying why not.
bool make_run_folder(struct queue *queue, const char *folder);
bool keep_summary(const struct queue *queue);

#endif
