// What the parts of the trace share.
#ifndef WARPTALLY_TRACE_STATE_H
#define WARPTALLY_TRACE_STATE_H

#include "support/function_table.h"
#include <cupti.h>
#include <stdbool.h>

#define TRACING_FUNCTIONS(X)                                                                       \
  X(cuptiGetStreamIdEx)                                                                            \
  X(cuptiGetTimestamp)                                                                             \
  X(cuptiSetThreadIdType)                                                                          \
  X(cuptiActivityEnableDriverApi)                                                                  \
  X(cuptiActivityEnableRuntimeApi)                                                                 \
  X(cuptiActivityConfigureUnifiedMemoryCounter)                                                    \
  X(cuptiActivityPushExternalCorrelationId)                                                        \
  X(cuptiActivityPopExternalCorrelationId)

struct tracing {
  _Atomic bool is_on; // Unless it is, none of the functions may be called.
  TRACING_FUNCTIONS(FUNCTION_MEMBER)
};

extern struct tracing tracing;

// Guards topics, events and the records that are held. No other lock is taken under it.
void trace_lock(void);
void trace_unlock(void);

// Nanoseconds since the runtime was loaded: now, and at one of CUPTI's timestamps.
uint64_t trace_now(void);
uint64_t trace_time_of(uint64_t timestamp);

#endif
