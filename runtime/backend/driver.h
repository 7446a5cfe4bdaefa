// The one table that every call to the CUDA driver goes through.
//
// The runtime does its own work through the driver, where a failure can't touch the last error
// that cudart keeps for the program.
#ifndef WARPTALLY_BACKEND_DRIVER_H
#define WARPTALLY_BACKEND_DRIVER_H

#include "support/function_table.h"
#include <cuda.h>
#include <stdbool.h>
#include <stdint.h>

#define DRIVER_FUNCTIONS(X)                                                                        \
  X(cuInit)                                                                                        \
  X(cuGetErrorName)                                                                                \
  X(cuCtxGetCurrent)                                                                               \
  X(cuCtxGetId)                                                                                    \
  X(cuCtxGetDevice)                                                                                \
  X(cuDeviceGetName)                                                                               \
  X(cuDeviceGetAttribute)                                                                          \
  X(cuFuncGetAttribute)                                                                            \
  X(cuFuncSetAttribute)                                                                            \
  X(cuFuncGetModule)                                                                               \
  X(cuModuleGetGlobal)                                                                             \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                   \
  X(cuLaunchKernel)                                                                                \
  X(cuMemAlloc)                                                                                    \
  X(cuMemFree)                                                                                     \
  X(cuMemHostRegister)                                                                             \
  X(cuMemsetD8Async)                                                                               \
  X(cuMemcpyDtoHAsync)                                                                             \
  X(cuPointerGetAttribute)                                                                         \
  X(cuStreamCreate)                                                                                \
  X(cuStreamQuery)                                                                                 \
  X(cuStreamSynchronize)                                                                           \
  X(cuStreamIsCapturing)                                                                           \
  X(cuThreadExchangeStreamCaptureMode)

struct driver {
  DRIVER_FUNCTIONS(FUNCTION_MEMBER)
};

extern struct driver driver;

// Loads and initialises the driver, or the CPU executor's. Returns null, or why no GPU can be used.
const char *driver_open(void);

const char *driver_error_name(CUresult error);

// Tells contexts apart even across a reset, which keeps the handle. Zero if there is none.
uint64_t driver_context_id(CUcontext context);
CUcontext driver_current_context(void);

// Finds the variable whose name is `prefix` and then `name`.
bool driver_find_global(CUmodule module, const char *prefix, const char *name, CUdeviceptr *address,
                        size_t *size);

// Between these two, this thread's waits and allocations can't break another thread's capture.
CUstreamCaptureMode driver_relax_capture(void);
void driver_restore_capture(CUstreamCaptureMode mode);

#endif
