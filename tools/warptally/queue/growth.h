// Watching for the memory that the driver takes for a job without an allocation.
#ifndef WARPTALLY_QUEUE_GROWTH_H
#define WARPTALLY_QUEUE_GROWTH_H

#include "queue/desk.h"

void observe_growth(const struct desk *desk, const struct card *card);

#endif
