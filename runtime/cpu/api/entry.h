// How cudart's functions are defined here:
//
//   ENTRY(cudaFree, (void *pointer), (pointer)) { ... }
//
// The body runs with the device locked, and what it returns becomes the thread's last error.
#ifndef WARPTALLY_CPU_API_ENTRY_H
#define WARPTALLY_CPU_API_ENTRY_H

#include "cpu/device/device.h"
#include "cpu/device/stopping.h"
#include <cuda_runtime_api.h>

#define EXPORTED __attribute__((visibility("default")))

enum entry_rules {
  IGNORES_FAULTS = 1,
  DEFAULTS_PER_THREAD = 2,
  SERVES_RUNTIME = 4, // Which holds its lock, so the call must return even if the run is stopping.
};

// Locks the device. Returns why the call must fail, if it must.
cudaError_t call_enter(unsigned rules);
cudaError_t call_leave(cudaError_t error);
// Makes this thread's next call the runtime's, which leaves the program's last error alone.
void call_next_for_runtime(void);
// Puts the default stream that the current call means in place of null.
cudaStream_t call_stream(cudaStream_t stream);

// NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own.
#define EXPORT_ENTRY(symbol, name, rules, parameters, arguments)                                   \
  EXPORTED cudaError_t symbol parameters {                                                         \
    cudaError_t refusal = call_enter(rules);                                                       \
    return call_leave(refusal ? refusal : name##_body arguments);                                  \
  }

#define ENTRY_WITH(rules, name, parameters, arguments)                                             \
  static cudaError_t name##_body parameters;                                                       \
  EXPORT_ENTRY(name, name, rules, parameters, arguments)                                           \
  static cudaError_t name##_body parameters

#define ENTRY(name, parameters, arguments) ENTRY_WITH(0, name, parameters, arguments)
// One that works after a kernel has faulted.
#define QUERY_ENTRY(name, parameters, arguments)                                                   \
  ENTRY_WITH(IGNORES_FAULTS, name, parameters, arguments)

// Programs with a default stream for each thread call these under a second name.
#define TWO_ENTRIES(suffix, name, parameters, arguments)                                           \
  static cudaError_t name##_body parameters;                                                       \
  EXPORT_ENTRY(name##suffix, name, DEFAULTS_PER_THREAD, parameters, arguments)                     \
  EXPORT_ENTRY(name, name, 0, parameters, arguments)                                               \
  static cudaError_t name##_body parameters
#define STREAM_ENTRY(name, parameters, arguments) TWO_ENTRIES(_ptsz, name, parameters, arguments)
#define BLOCKING_ENTRY(name, parameters, arguments) TWO_ENTRIES(_ptds, name, parameters, arguments)

// Stores a result where the program asked for it.
#define GIVE(pointer, value)                                                                       \
  ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)
#define GIVE_IF_ASKED(pointer, value) (void)GIVE(pointer, value)
// NOLINTEND(bugprone-macro-parentheses)

static inline cudaError_t require(bool condition) {
  return condition ? cudaSuccess : cudaErrorInvalidValue;
}

static inline cudaError_t require_handle(const void *found) {
  return found ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static inline cudaError_t require_device(int number) {
  return number ? cudaErrorInvalidDevice : cudaSuccess;
}

#endif
