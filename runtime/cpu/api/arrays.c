// CUDA arrays, as storage that can be copied to and from. Rows follow one another with no padding.
#include "cpu/api/entry.h"
#include "cpu/device/allocations.h"
#include "cpu/device/capture.h"

EXPORTED struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                            enum cudaChannelFormatKind kind) {
  return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

// Zero unless there are 1, 2 or 4 equal channels of a size that the kind has.
static size_t element_bytes(const struct cudaChannelFormatDesc *format) {
  if (format->f > cudaChannelFormatKindNone)
    stop_unsupported("an array of a normalised, planar or compressed format");
  int bits = format->x;
  bool has_size =
      bits == 16 || bits == 32 || (bits == 8 && format->f != cudaChannelFormatKindFloat);
  bool are_equal = format->z == format->w && (!format->y || format->y == bits) &&
                   (!format->z || format->z == format->y);
  if (!has_size || !are_equal || format->f == cudaChannelFormatKindNone)
    return 0;
  return (size_t)(bits + format->y + format->z + format->w) / 8;
}

ENTRY(cudaMalloc3DArray,
      (cudaArray_t * handle, const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
       unsigned flags),
      (handle, format, extent, flags)) {
  const size_t longest = 131072;
  if (!handle || !format || !extent.width || extent.width > longest || extent.height > longest ||
      extent.depth > longest || (extent.depth && !extent.height && !(flags & cudaArrayLayered)))
    return cudaErrorInvalidValue;
  if (flags & ~(unsigned)(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                          cudaArrayTextureGather))
    stop_unsupported("an array that is sparse, mapped later or shared with graphics");
  struct array array = {0, *format, extent, element_bytes(format), flags};
  cudaError_t error =
      array.element_bytes ? captures_refuse_unsafe() : cudaErrorInvalidChannelDescriptor;
  if (error)
    return error;
  struct cudaExtent bytes = array_bytes(&array);
  array.address = device_memory_take(bytes.width * bytes.height * bytes.depth);
  if (!array.address)
    return cudaErrorMemoryAllocation;
  *handle = (cudaArray_t)array_add(array);
  return cudaSuccess;
}

ENTRY(cudaMallocArray,
      (cudaArray_t * handle, const struct cudaChannelFormatDesc *format, size_t width,
       size_t height, unsigned flags),
      (handle, format, width, height, flags)) {
  return cudaMalloc3DArray_body(handle, format, (struct cudaExtent){width, height, 0}, flags);
}

ENTRY(cudaFreeArray, (cudaArray_t handle), (handle)) {
  struct array *array = array_find(handle);
  if (!array)
    return require(!handle);
  cudaError_t error = captures_refuse_unsafe();
  if (error)
    return error;
  uint64_t address = array->address;
  array_remove(array);
  queue_await_all();
  device_memory_free(address);
  return device_report();
}

ENTRY(cudaArrayGetInfo,
      (struct cudaChannelFormatDesc * format, struct cudaExtent *extent, unsigned *flags,
       cudaArray_t handle),
      (format, extent, flags, handle)) {
  const struct array *array = array_find(handle);
  if (!array)
    return cudaErrorInvalidResourceHandle;
  GIVE_IF_ASKED(format, array->format);
  GIVE_IF_ASKED(extent, array->extent);
  GIVE_IF_ASKED(flags, array->flags);
  return cudaSuccess;
}

ENTRY(cudaGetChannelDesc, (struct cudaChannelFormatDesc * format, cudaArray_const_t handle),
      (format, handle)) {
  return format ? cudaArrayGetInfo_body(format, NULL, NULL, (cudaArray_t)handle)
                : cudaErrorInvalidValue;
}
