// The watched calls that allocate, copy and fill memory. Call with the session locked.
#ifndef WARPTALLY_HOOKS_MEMORY_CALLS_H
#define WARPTALLY_HOOKS_MEMORY_CALLS_H

#include "hooks/sites.h"

// Any other call is passed over.
void memory_call_succeeded(struct site *site, enum wt_call call, const uint64_t *arguments);

#endif
