// CUPTI's functions, if the runtime may use them.
#ifndef WARPTALLY_CUPTI_LIBRARY_H
#define WARPTALLY_CUPTI_LIBRARY_H

#include "support/function_table.h"
#include <cupti.h>
#include <stdbool.h>

#define CUPTI_FUNCTIONS(X)                                                                         \
  X(cuptiGetResultString)                                                                          \
  X(cuptiSubscribe)                                                                                \
  X(cuptiUnsubscribe)                                                                              \
  X(cuptiEnableCallback)                                                                           \
  X(cuptiGetCallbackName)                                                                          \
  X(cuptiActivitySetAttribute)                                                                     \
  X(cuptiActivityRegisterCallbacks)                                                                \
  X(cuptiActivityEnable)                                                                           \
  X(cuptiActivityDisable)                                                                          \
  X(cuptiActivityGetNextRecord)                                                                    \
  X(cuptiActivityFlushAll)

struct cupti {
  bool is_open;        // Unless it is, none of the functions may be called.
  bool has_other_tool; // It was there first.
  bool is_recording;   // Kernels' times.
  void *library;       // For tables of further functions.
  CUPTI_FUNCTIONS(FUNCTION_MEMBER)
};

extern struct cupti cupti;

// Opens the library the first time, unless another tool has it. Returns `is_open`.
bool cupti_open(void);
const char *cupti_error_name(CUptiResult error);

// These two warn that there are no times. Call them with the session locked.
void cupti_warn_of_absence(void);
void cupti_warn_of_failure(CUptiResult error);

#endif
