// A tracker: a twin that also notes which bytes of each buffer it touches. Only --lifetimes needs
// one, so it is made then, from the twin's PTX, and the driver compiles it. Call with the session
// locked.
#ifndef WARPTALLY_TOUCHES_TRACKER_H
#define WARPTALLY_TOUCHES_TRACKER_H

#include "backend/context.h"
#include "launch/kernels.h"

// Loads it in the calling thread's context, which `twin` is of. It takes the twin's arguments, and
// a slot with a log. On failure returns null, and `problem` says why, as a clause about the kernel.
CUfunction tracker_load(const struct kernel *kernel, const struct context *context, CUfunction twin,
                        const char **problem);

#endif
