// A context is an allocation like any other, and takes its buffers with it when it ends.
#include "share/driver/blocks.h"
#include <pthread.h>

enum { MOST_DEVICES = 64 };

static _Atomic(CUcontext) primaries[MOST_DEVICES];

// It counts as one byte asked for, so that it is a step in the job's need.
static CUresult keep(CUresult result, const CUcontext *context, uint64_t taken) {
  if (!result)
    keep_block((struct block){.kind = BLOCK_CONTEXT,
                              .key = (uintptr_t)*context,
                              .bytes = share_context_bytes(),
                              .context = *context},
               taken, taken > 0);
  return result;
}

static CUresult drop(CUresult result, CUcontext context) {
  if (result || !context)
    return result;
  blocks_lock();
  uint64_t bytes = blocks_drop_context(context);
  blocks_unlock();
  share_return(bytes);
  return result;
}

static bool is_active(CUdevice device) {
  unsigned flags = 0;
  int is_in_use = 0;
  return !REAL(cuDevicePrimaryCtxGetState)(device, &flags, &is_in_use) && is_in_use;
}

// Threads that start together make one context, and must not each wait for its memory.
CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
  static pthread_mutex_t making = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  pthread_mutex_lock(&making);
  uint64_t bytes = is_active(dev) ? 0 : share_context_bytes();
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, bytes, REAL(cuDevicePrimaryCtxRetain)(pctx, dev));
  if (!keep(result, pctx, bytes))
    primaries[(unsigned)dev % MOST_DEVICES] = *pctx;
  pthread_mutex_unlock(&making);
  return result;
}

#define LETS_PRIMARY_GO(name)                                                                      \
  CUresult name(CUdevice dev) {                                                                    \
    CUresult result = REAL(name)(dev);                                                             \
    return is_active(dev) ? result : drop(result, primaries[(unsigned)dev % MOST_DEVICES]);        \
  }
LETS_PRIMARY_GO(cuDevicePrimaryCtxRelease)
LETS_PRIMARY_GO(cuDevicePrimaryCtxRelease_v2)
LETS_PRIMARY_GO(cuDevicePrimaryCtxReset)
LETS_PRIMARY_GO(cuDevicePrimaryCtxReset_v2)

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, share_context_bytes(), REAL(cuCtxCreate_v2)(context, flags, device));
  return keep(result, context, share_context_bytes());
}

CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *limits, int count, unsigned flags,
                        CUdevice device) {
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, share_context_bytes(),
             REAL(cuCtxCreate_v3)(context, limits, count, flags, device));
  return keep(result, context, share_context_bytes());
}

CUresult cuCtxCreate_v4(CUcontext *pctx, CUctxCreateParams *ctxCreateParams, unsigned flags,
                        CUdevice dev) {
  CUresult result = CUDA_SUCCESS;
  WITH_SHARE(result, share_context_bytes(),
             REAL(cuCtxCreate_v4)(pctx, ctxCreateParams, flags, dev));
  return keep(result, pctx, share_context_bytes());
}

CUresult cuCtxDestroy_v2(CUcontext ctx) {
  return drop(REAL(cuCtxDestroy_v2)(ctx), ctx);
}
