// The watched calls that build, instantiate and change graphs. Call without the session's lock.
#ifndef WARPTALLY_HOOKS_GRAPH_CALLS_H
#define WARPTALLY_HOOKS_GRAPH_CALLS_H

#include "abi/abi.h"
#include <stdbool.h>

static inline bool is_graph_call(enum wt_call call) {
  return call >= WT_CALL_ADD_KERNEL_NODE && call <= WT_CALL_SET_NODE;
}

// The handle of this thread's next instantiation stays out of reach of code without hooks.
void graph_call_expect_private(void);

void graph_call_begin(enum wt_call call, const uint64_t *arguments);
void graph_call_end(struct wt_call_site *site, enum wt_call call, const uint64_t *arguments,
                    int status);

#endif
