// The launches on the CPU executor that no hook accounts for. On a GPU, CUPTI tells of those.
#ifndef WARPTALLY_LAUNCH_UNHOOKED_H
#define WARPTALLY_LAUNCH_UNHOOKED_H

#include "launch/shape.h"

// While this is set, a hook accounts for the calling thread's launches of known kernels.
void unhooked_expect(bool is_accounted_for);

// For the executor to call at each launch. It never takes the session's lock.
void unhooked_notice(const void *stub, const char *symbol, struct wt_dim3 grid,
                     struct wt_dim3 block);

// Adds what was noticed to the kernels' launches. Call with the session locked.
void unhooked_harvest(void);

#endif
