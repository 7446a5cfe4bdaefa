// The words for jobs that progress, warnings and the summary share.
#ifndef WARPTALLY_QUEUE_WORDING_H
#define WARPTALLY_QUEUE_WORDING_H

#include "queue/job.h"
#include "support/units.h"

// As in "it needs 2 GiB by ...".
const char *source_words(struct arena *arena, const struct need *need);
// "ok", "exit 3", "signal 11" and so on.
struct figure status_words(const struct job *job);

#endif
