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

#define DRIVER_BASIC_FUNCTIONS(X)                                                                  \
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
  X(cuModuleLoadData)                                                                              \
  X(cuModuleGetFunction)                                                                           \
  X(cuModuleGetGlobal)                                                                             \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                   \
  X(cuLaunchKernelEx)                                                                              \
  X(cuMemHostRegister)                                                                             \
  X(cuMemsetD8Async)                                                                               \
  X(cuMemcpyHtoDAsync)                                                                             \
  X(cuMemcpyDtoHAsync)                                                                             \
  X(cuStreamCreate)                                                                                \
  X(cuStreamQuery)                                                                                 \
  X(cuStreamSynchronize)                                                                           \
  X(cuStreamIsCapturing)                                                                           \
  X(cuThreadExchangeStreamCaptureMode)

#define DRIVER_MEMORY_FUNCTIONS(X) X(cuMemAlloc) X(cuMemFree) X(cuPointerGetAttribute)

#define DRIVER_GRAPH_FUNCTIONS(X)                                                                  \
  X(cuFuncGetName)                                                                                 \
  X(cuEventCreate)                                                                                 \
  X(cuEventDestroy)                                                                                \
  X(cuEventRecord)                                                                                 \
  X(cuStreamWaitEvent)                                                                             \
  X(cuStreamGetCaptureInfo)                                                                        \
  X(cuGraphClone)                                                                                  \
  X(cuGraphDestroy)                                                                                \
  X(cuGraphGetNodes)                                                                               \
  X(cuGraphNodeGetType)                                                                            \
  X(cuGraphNodeGetDependencies)                                                                    \
  X(cuGraphChildGraphNodeGetGraph)                                                                 \
  X(cuGraphKernelNodeGetParams)                                                                    \
  X(cuGraphKernelNodeGetAttribute)                                                                 \
  X(cuGraphInstantiateWithFlags)                                                                   \
  X(cuGraphExecKernelNodeSetParams)                                                                \
  X(cuGraphNodeSetEnabled)                                                                         \
  X(cuGraphExecDestroy)                                                                            \
  X(cuGraphLaunch)

#define DRIVER_FUNCTIONS(X)                                                                        \
  DRIVER_BASIC_FUNCTIONS(X) DRIVER_MEMORY_FUNCTIONS(X) DRIVER_GRAPH_FUNCTIONS(X)

// Null until driver_open_for_releases has succeeded.
#define DRIVER_RELEASE_FUNCTIONS(X)                                                                \
  X(cuMemFreeAsync) X(cuMemGetInfo) X(cuEventQuery) X(cuStreamGetId)

// Null on the CPU executor.
#define DRIVER_GPU_FUNCTIONS(X)                                                                    \
  X(cuKernelGetAttribute)                                                                          \
  X(cuCtxSetCurrent) X(cuCtxSynchronize) X(cuCtxGetDevice_v2) X(cuDeviceGetUuid)

struct driver {
  DRIVER_FUNCTIONS(FUNCTION_MEMBER)
  DRIVER_RELEASE_FUNCTIONS(FUNCTION_MEMBER)
  DRIVER_GPU_FUNCTIONS(FUNCTION_MEMBER)
};

extern struct driver driver;

// Loads and initialises the driver, or the CPU executor's. Returns null, or why no GPU can be used.
const char *driver_open(void);
// The same, with what early frees need besides. Returns whether all is there.
bool driver_open_for_releases(void);

const char *driver_error_name(CUresult error);

// Tells contexts apart even across a reset, which keeps the handle. Zero if there is none.
uint64_t driver_context_id(CUcontext context);
CUcontext driver_current_context(void);
// The calling thread's device. For cudart, a thread that has no context yet is on the first.
CUdevice driver_current_device(void);

// The id of the allocation there, which is never reused. Zero if there is none.
uint64_t driver_allocation_id(uint64_t address);

// The stream that a call to cudart means, as the driver knows it.
static inline CUstream driver_stream(void *stream, bool is_default_per_thread) {
  return !stream && is_default_per_thread ? CU_STREAM_PER_THREAD : stream;
}

// Whether work for the stream would go into a graph, or be refused because of a capture. Any other
// error is stored.
bool driver_is_capturing(CUstream stream, CUresult *error);

// As cuStreamQuery, but it breaks no capture: one counts as work.
CUresult driver_stream_state(CUstream stream);

// Finds the variable whose name is `prefix` and then `name`.
bool driver_find_global(CUmodule module, const char *prefix, const char *name, CUdeviceptr *address,
                        size_t *size);

// Between these two, this thread's waits and allocations can't break another thread's capture.
CUstreamCaptureMode driver_relax_capture(void);
void driver_restore_capture(CUstreamCaptureMode mode);

#endif
