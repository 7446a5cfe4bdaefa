// The stream-ordered allocator. Memory exists from the call that allocates it until its stream
// reaches the free, and a pool keeps none in reserve. What a graph allocates lasts as long as the
// graph.
#include "cpu/api/entry.h"
#include "cpu/device/allocations.h"
#include "cpu/device/capture.h"

STREAM_ENTRY(cudaMallocFromPoolAsync,
             (void **pointer, size_t size, cudaMemPool_t handle, cudaStream_t stream_handle),
             (pointer, size, handle, stream_handle)) {
  struct pool *pool = pool_find(handle);
  struct stream *stream = NULL;
  cudaError_t error =
      pool ? stream_open(call_stream(stream_handle), &stream) : cudaErrorInvalidValue;
  if (error)
    return error;
  bool is_captured = stream->capture;
  error = allocation_add(
      (struct allocation){.size = size, .kind = REGION_DEVICE, .pool = is_captured ? NULL : pool},
      pointer);
  if (error || !size || !is_captured)
    return error;
  struct allocation *allocation = allocation_at(*pointer);
  allocation->keeper =
      operation_new((struct operation){.kind = OPERATION_KEEP, .freed = allocation->address});
  capture_add_node(stream, cudaGraphNodeTypeMemAlloc, allocation->keeper);
  return cudaSuccess;
}

STREAM_ENTRY(cudaMallocAsync, (void **pointer, size_t size, cudaStream_t stream),
             (pointer, size, stream)) {
  return cudaMallocFromPoolAsync_body(pointer, size, (cudaMemPool_t)pool_current(), stream);
}

STREAM_ENTRY(cudaFreeAsync, (void *pointer, cudaStream_t stream_handle), (pointer, stream_handle)) {
  struct allocation *allocation = allocation_at(pointer);
  if (!allocation || allocation->kind != REGION_DEVICE)
    return require(!pointer);
  struct stream *stream = NULL;
  cudaError_t error = stream_open(call_stream(stream_handle), &stream);
  if (error)
    return error;
  if (stream->capture && !allocation->keeper)
    stop_unsupported("capturing the free of memory that no graph allocates");
  if (stream->capture) {
    capture_add_node(stream, cudaGraphNodeTypeMemFree, operation_retain(allocation->keeper));
    allocation->keeper = NULL;
    allocation_mark_leaving(allocation);
    return cudaSuccess;
  }
  allocation_mark_leaving(allocation);
  const struct operation release = {.kind = OPERATION_FREE, .freed = allocation->address};
  return stream_submit(call_stream(stream_handle), operation_new(release), false);
}

ENTRY(cudaDeviceGetDefaultMemPool, (cudaMemPool_t * handle, int number), (handle, number)) {
  return number ? cudaErrorInvalidDevice : GIVE(handle, (cudaMemPool_t)pool_default());
}

ENTRY(cudaDeviceGetMemPool, (cudaMemPool_t * handle, int number), (handle, number)) {
  return number ? cudaErrorInvalidDevice : GIVE(handle, (cudaMemPool_t)pool_current());
}

ENTRY(cudaDeviceSetMemPool, (int number, cudaMemPool_t handle), (number, handle)) {
  struct pool *pool = pool_find(handle);
  if (pool && !number)
    pool_make_current(pool);
  return number ? cudaErrorInvalidDevice : require(pool);
}

ENTRY(cudaMemPoolCreate, (cudaMemPool_t * handle, const struct cudaMemPoolProps *properties),
      (handle, properties)) {
  if (!handle || !properties || !properties->allocType || !properties->location.type)
    return cudaErrorInvalidValue;
  if (properties->allocType != cudaMemAllocationTypePinned || properties->handleTypes ||
      properties->location.type != cudaMemLocationTypeDevice)
    stop_unsupported("a pool that is shared, managed or on the host");
  if (properties->location.id)
    return cudaErrorInvalidValue;
  *handle = (cudaMemPool_t)pool_create(properties->maxSize);
  return cudaSuccess;
}

ENTRY(cudaMemPoolDestroy, (cudaMemPool_t handle), (handle)) {
  struct pool *pool = pool_find(handle);
  if (!pool || pool == pool_default())
    return cudaErrorInvalidValue;
  pool_destroy(pool);
  return cudaSuccess;
}

ENTRY(cudaMemPoolTrimTo, (cudaMemPool_t handle, size_t bytes), (handle, bytes)) {
  (void)bytes;
  return require(pool_find(handle));
}

ENTRY(cudaMemPoolGetAttribute, (cudaMemPool_t handle, enum cudaMemPoolAttr attribute, void *value),
      (handle, attribute, value)) {
  const struct pool *pool = pool_find(handle);
  switch (pool ? (int)attribute : 0) {
  case cudaMemPoolReuseFollowEventDependencies:
  case cudaMemPoolReuseAllowOpportunistic:
  case cudaMemPoolReuseAllowInternalDependencies:
    return GIVE((int *)value, !pool->forbids_reuse[attribute]);
  case cudaMemPoolAttrReleaseThreshold:
    return GIVE((uint64_t *)value, pool->release_threshold);
  case cudaMemPoolAttrReservedMemCurrent:
  case cudaMemPoolAttrUsedMemCurrent:
    return GIVE((uint64_t *)value, pool->used_bytes);
  case cudaMemPoolAttrReservedMemHigh:
  case cudaMemPoolAttrUsedMemHigh:
    return GIVE((uint64_t *)value, pool->peak_bytes);
  default:
    return cudaErrorInvalidValue;
  }
}

ENTRY(cudaMemPoolSetAttribute, (cudaMemPool_t handle, enum cudaMemPoolAttr attribute, void *value),
      (handle, attribute, value)) {
  struct pool *pool = pool_find(handle);
  if (!pool || !value || attribute < cudaMemPoolReuseFollowEventDependencies)
    return cudaErrorInvalidValue;
  bool is_peak =
      attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
  if (attribute <= cudaMemPoolReuseAllowInternalDependencies)
    pool->forbids_reuse[attribute] = !*(int *)value;
  else if (attribute == cudaMemPoolAttrReleaseThreshold)
    pool->release_threshold = *(uint64_t *)value;
  else if (is_peak && !*(uint64_t *)value)
    pool->peak_bytes = pool->used_bytes;
  else
    return cudaErrorInvalidValue;
  return cudaSuccess;
}
