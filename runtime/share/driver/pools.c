// Memory in the order of a stream. A pool keeps what is freed until a wait or a trim, so what
// counts is its reserve, which is read after each call that may change it.
#include "share/driver/blocks.h"

#include <stdatomic.h>

// A pool grows by multiples of this.
#define GROWTH_BYTES (32ULL << 20)

// Most programs have neither pools nor such frees, and their waits then cost nothing more.
static _Atomic bool has_pools;
static _Atomic uint64_t frees_so_far; // The clock of frees in streams.

static CUmemoryPool pool_of(const struct block *block) {
  return (CUmemoryPool)block->key; // NOLINT(performance-no-int-to-ptr)
}

// It must not break another thread's capture.
static uint64_t read_pool(CUmemoryPool pool, CUmemPool_attribute attribute) {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  cuuint64_t bytes = 0;
  REAL(cuThreadExchangeStreamCaptureMode)(&mode);
  CUresult result = REAL(cuMemPoolGetAttribute)(pool, attribute, &bytes);
  REAL(cuThreadExchangeStreamCaptureMode)(&mode);
  return result ? 0 : bytes;
}

static void settle_pools(uint64_t taken, uint64_t asked) {
  uint64_t kept = 0;
  blocks_lock();
  for (struct block *block = first_block(BLOCK_POOL); block; block = LIST_NEXT(block, link)) {
    taken += block->bytes;
    block->bytes = read_pool(pool_of(block), CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT);
    kept += block->bytes;
  }
  blocks_unlock();
  share_settle(taken, kept, asked);
}

static bool is_capturing(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return REAL(cuStreamIsCapturing)(stream, &status) || status != CU_STREAM_CAPTURE_STATUS_NONE;
}

// A graph's memory is no pool's.
static uint64_t growth_for(CUmemoryPool pool, size_t bytes, CUstream stream) {
  if (!pool || is_capturing(stream))
    return 0;
  uint64_t reserved = read_pool(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT);
  uint64_t used = read_pool(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT);
  uint64_t spare = reserved > used ? reserved - used : 0;
  return bytes <= spare ? 0 : ((bytes - spare - 1) | (GROWTH_BYTES - 1)) + 1;
}

static bool is_on_host(CUdeviceptr address) {
  unsigned type = 0;
  return !REAL(cuPointerGetAttribute)(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) &&
         type == CU_MEMORYTYPE_HOST;
}

static void note_growth(CUmemoryPool pool, CUdeviceptr address, uint64_t taken, uint64_t asked) {
  uint64_t added = 0;
  blocks_lock();
  if (taken && !block_at(BLOCK_POOL, (uintptr_t)pool) && !is_on_host(address))
    has_pools |=
        block_use((struct block){.kind = BLOCK_POOL, .key = (uintptr_t)pool}, &added) != NULL;
  blocks_unlock();
  settle_pools(taken, asked);
}

static CUmemoryPool current_pool(void) {
  CUdevice device = 0;
  CUmemoryPool pool = NULL;
  return REAL(cuCtxGetDevice)(&device) || REAL(cuDeviceGetMemPool)(&pool, device) ? NULL : pool;
}

static CUresult note_free(struct block *block, CUstream stream, CUresult result) {
  if (!block)
    return result;
  blocks_lock();
  if (!result) {
    block->stream = stream;
    block->freed_at = ++frees_so_far;
    block->kind = BLOCK_LEAVING;
  }
  block_show(block);
  blocks_unlock();
  return result;
}

// A wait that began at `time` has ended: for one stream or, if that is null, for the context.
static CUresult note_wait(uint64_t time, CUstream stream, CUcontext context, CUresult result) {
  uint64_t bytes = 0;
  if (!result && time) {
    context = context ? context : current_context();
    blocks_lock();
    for (struct block *next = first_block(BLOCK_LEAVING); next;) {
      struct block *block = next;
      next = LIST_NEXT(block, link);
      if (block->freed_at <= time && block->context == context &&
          (!stream || block->stream == stream))
        bytes += block_drop(block);
    }
    blocks_unlock();
  }
  if (bytes || has_pools)
    settle_pools(bytes, 0);
  return result;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STREAM_FUNCTIONS(suffix, default_stream)                                                   \
  CUresult cuMemAllocAsync##suffix(CUdeviceptr *dptr, size_t bytesize, CUstream hStream) {         \
    CUmemoryPool pool = current_pool();                                                            \
    uint64_t taken = growth_for(pool, bytesize, hStream ? hStream : default_stream);               \
    CUresult result = CUDA_SUCCESS;                                                                \
    WITH_SHARE(result, taken, REAL(cuMemAllocAsync##suffix)(dptr, bytesize, hStream));             \
    if (!result)                                                                                   \
      note_growth(pool, *dptr, taken, bytesize);                                                   \
    return result;                                                                                 \
  }                                                                                                \
                                                                                                   \
  CUresult cuMemAllocFromPoolAsync##suffix(CUdeviceptr *dptr, size_t bytesize, CUmemoryPool pool,  \
                                           CUstream hStream) {                                     \
    uint64_t taken = growth_for(pool, bytesize, hStream ? hStream : default_stream);               \
    CUresult result = CUDA_SUCCESS;                                                                \
    WITH_SHARE(result, taken,                                                                      \
               REAL(cuMemAllocFromPoolAsync##suffix)(dptr, bytesize, pool, hStream));              \
    if (!result)                                                                                   \
      note_growth(pool, *dptr, taken, bytesize);                                                   \
    return result;                                                                                 \
  }                                                                                                \
                                                                                                   \
  CUresult cuMemFreeAsync##suffix(CUdeviceptr dptr, CUstream hStream) {                            \
    struct block *block = begin_free(BLOCK_BUFFER, dptr);                                          \
    return note_free(block, hStream ? hStream : default_stream,                                    \
                     REAL(cuMemFreeAsync##suffix)(dptr, hStream));                                 \
  }                                                                                                \
                                                                                                   \
  CUresult cuStreamSynchronize##suffix(CUstream hStream) {                                         \
    uint64_t time = frees_so_far;                                                                  \
    return note_wait(time, hStream ? hStream : default_stream, NULL,                               \
                     REAL(cuStreamSynchronize##suffix)(hStream));                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)
STREAM_FUNCTIONS(, CU_STREAM_LEGACY)
STREAM_FUNCTIONS(_ptsz, CU_STREAM_PER_THREAD)

CUresult cuCtxSynchronize(void) {
  uint64_t time = frees_so_far;
  return note_wait(time, NULL, NULL, REAL(cuCtxSynchronize)());
}

CUresult cuCtxSynchronize_v2(CUcontext ctx) {
  uint64_t time = frees_so_far;
  return note_wait(time, NULL, ctx, REAL(cuCtxSynchronize_v2)(ctx));
}

static CUresult reread_pools(CUresult result) {
  if (has_pools)
    settle_pools(0, 0);
  return result;
}

CUresult cuEventSynchronize(CUevent hEvent) {
  return reread_pools(REAL(cuEventSynchronize)(hEvent));
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t minBytesToKeep) {
  return reread_pools(REAL(cuMemPoolTrimTo)(pool, minBytesToKeep));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  struct block *block = begin_free(BLOCK_POOL, (uintptr_t)pool);
  return end_free(block, REAL(cuMemPoolDestroy)(pool));
}
