// The hook on cudaLaunchKernel is wt_launch_kernel, in abi/abi.h.
#ifndef WARPTALLY_LAUNCH_LAUNCH_H
#define WARPTALLY_LAUNCH_LAUNCH_H

#include "hooks/sites.h"

// Records a launch by a call that has no twin to offer. Call with the session locked.
void launch_note_uncounted(const void *stub, struct wt_dim3 grid, struct wt_dim3 block,
                           void *stream, struct site *site);

#endif
