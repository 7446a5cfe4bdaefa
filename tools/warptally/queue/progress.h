// What the queue says on stderr while jobs run: a line for each start, end and warning, and on a
// terminal a last line that it keeps current.
#ifndef WARPTALLY_QUEUE_PROGRESS_H
#define WARPTALLY_QUEUE_PROGRESS_H

#include "queue/queue.h"
#include "queue/tenant.h"

void tell_start(const struct queue *queue, const struct job *job);
void tell_end(const struct queue *queue, const struct job *job);
// Gives each warning that is due, once.
void warn_of(const struct queue *queue, struct tenant *tenant);

void draw_status(const struct queue *queue, struct tenants tenants);
// Call before anything else is written.
void erase_status(const struct queue *queue);

#endif
