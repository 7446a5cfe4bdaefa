// The warden: a library that `warptally queue` preloads into its jobs under the driver's name. It
// has the functions that take or return device memory, and depends on the real driver for the rest.
#ifndef WARPTALLY_SHARE_DRIVER_ENTRIES_H
#define WARPTALLY_SHARE_DRIVER_ENTRIES_H

#include "share/share.h"

#pragma GCC visibility push(default)
#include <cuda.h>

// The header hides these, which programs of other versions, or with a stream for each thread, call.
#undef cuGetProcAddress
#undef cuDevicePrimaryCtxRelease
#undef cuDevicePrimaryCtxReset
CUresult cuGetProcAddress(const char *symbol, void **function, int version, cuuint64_t flags);
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *limits, int count, unsigned flags,
                        CUdevice device);
// NOLINTBEGIN(readability-redundant-parentheses)
__typeof__(cuDevicePrimaryCtxRelease_v2) cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxReset;
__typeof__(cuMemAllocAsync) cuMemAllocAsync_ptsz;
__typeof__(cuMemAllocFromPoolAsync) cuMemAllocFromPoolAsync_ptsz;
__typeof__(cuMemFreeAsync) cuMemFreeAsync_ptsz;
__typeof__(cuStreamSynchronize) cuStreamSynchronize_ptsz;
// NOLINTEND(readability-redundant-parentheses)
#pragma GCC visibility pop

#define WRAPPED_FUNCTIONS(X)                                                                       \
  X(cuGetProcAddress)                                                                              \
  X(cuGetProcAddress_v2)                                                                           \
  X(cuDevicePrimaryCtxRetain)                                                                      \
  X(cuDevicePrimaryCtxRelease)                                                                     \
  X(cuDevicePrimaryCtxRelease_v2)                                                                  \
  X(cuDevicePrimaryCtxReset)                                                                       \
  X(cuDevicePrimaryCtxReset_v2)                                                                    \
  X(cuCtxCreate_v2)                                                                                \
  X(cuCtxCreate_v3)                                                                                \
  X(cuCtxCreate_v4)                                                                                \
  X(cuCtxDestroy_v2)                                                                               \
  X(cuMemAlloc_v2)                                                                                 \
  X(cuMemAllocPitch_v2)                                                                            \
  X(cuMemFree_v2)                                                                                  \
  X(cuArrayCreate_v2)                                                                              \
  X(cuArray3DCreate_v2)                                                                            \
  X(cuArrayDestroy)                                                                                \
  X(cuMipmappedArrayCreate)                                                                        \
  X(cuMipmappedArrayDestroy)                                                                       \
  X(cuMemCreate)                                                                                   \
  X(cuMemRetainAllocationHandle)                                                                   \
  X(cuMemRelease)                                                                                  \
  X(cuMemMap)                                                                                      \
  X(cuMemUnmap)                                                                                    \
  X(cuMemAllocAsync)                                                                               \
  X(cuMemAllocAsync_ptsz)                                                                          \
  X(cuMemAllocFromPoolAsync)                                                                       \
  X(cuMemAllocFromPoolAsync_ptsz)                                                                  \
  X(cuMemFreeAsync)                                                                                \
  X(cuMemFreeAsync_ptsz)                                                                           \
  X(cuMemPoolTrimTo)                                                                               \
  X(cuMemPoolDestroy)                                                                              \
  X(cuStreamSynchronize)                                                                           \
  X(cuStreamSynchronize_ptsz)                                                                      \
  X(cuEventSynchronize)                                                                            \
  X(cuCtxSynchronize)                                                                              \
  X(cuCtxSynchronize_v2)

#define CONSULTED_FUNCTIONS(X)                                                                     \
  X(cuCtxGetCurrent)                                                                               \
  X(cuCtxGetDevice)                                                                                \
  X(cuDevicePrimaryCtxGetState)                                                                    \
  X(cuDeviceGetMemPool)                                                                            \
  X(cuMemPoolGetAttribute)                                                                         \
  X(cuPointerGetAttribute)                                                                         \
  X(cuStreamIsCapturing)                                                                           \
  X(cuThreadExchangeStreamCaptureMode)

#define FUNCTION_INDEX(name) INDEX_##name,
enum function { WRAPPED_FUNCTIONS(FUNCTION_INDEX) CONSULTED_FUNCTIONS(FUNCTION_INDEX) FUNCTIONS };

// One that the driver lacks gives CUDA_ERROR_NOT_SUPPORTED.
void *real_function(enum function which);
#define REAL(name) ((__typeof__(name) *)real_function(INDEX_##name))

// Makes a call that takes at most `bytes`, once the queue has granted them. If it succeeds, the
// caller settles them.
#define WITH_SHARE(result, bytes, call)                                                            \
  do {                                                                                             \
    uint64_t since_ns = 0;                                                                         \
    (result) = CUDA_ERROR_OUT_OF_MEMORY;                                                           \
    for (bool may = share_take(bytes); may;) {                                                     \
      (result) = (call);                                                                           \
      may = (result) == CUDA_ERROR_OUT_OF_MEMORY && share_retake(bytes, &since_ns);                \
    }                                                                                              \
    if ((result) && (result) != CUDA_ERROR_OUT_OF_MEMORY)                                          \
      share_return(bytes);                                                                         \
  } while (0)

#endif
