// A small kernel of the runtime's own, which brings a slot to the host and clears it. A copy would
// keep the stream waiting several times as long, since another engine makes it.
#ifndef WARPTALLY_LAUNCH_COLLECTOR_H
#define WARPTALLY_LAUNCH_COLLECTOR_H

#include "backend/context.h"
#include "launch/table.h"

// Tries once to give the calling thread's context its `collector`. There is none on the CPU, on a
// GPU that is newer than the runtime, or beside a tool that would take it for the program's. Call
// with the session locked.
void collector_load(struct context *context);

// Queues it, as launch/collection.h describes. Returns how many shards will arrive, or 0 if nothing
// was queued. It needs no lock.
uint32_t collector_launch(const struct context *context, const struct table *table,
                          CUdeviceptr slot, void *host, CUstream stream);

#endif
