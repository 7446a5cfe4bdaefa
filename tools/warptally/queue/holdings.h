// The file by which jobs take their turns if the queue dies; see share/protocol.h.
#ifndef WARPTALLY_QUEUE_HOLDINGS_H
#define WARPTALLY_QUEUE_HOLDINGS_H

#include "queue/tenant.h"

// Writes those that have changed.
void publish_holdings(int file, struct tenants tenants, const struct cards *cards);

#endif
