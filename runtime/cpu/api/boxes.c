// Copies and fills in two and three dimensions, and copies that involve arrays.
#include "cpu/api/boxes.h"

#include "cpu/api/entry.h"
#include "cpu/device/allocations.h"

// A corner of an array or of pitched memory. Its x is in bytes.
struct corner {
  cudaArray_const_t array;
  struct cudaPitchedPtr memory;
  struct cudaPos at;
};

static struct corner in_memory(const void *pointer, size_t pitch) {
  return (struct corner){.memory = {.ptr = (void *)pointer, .pitch = pitch}};
}

static struct corner in_array(cudaArray_const_t array, size_t x, size_t y) {
  return (struct corner){.array = array, .at = {x, y, 0}};
}

static bool exceeds(size_t start, size_t length, size_t limit) {
  return start > limit || length > limit - start;
}

static cudaError_t find_side(struct corner corner, struct cudaExtent extent, struct side *side) {
  struct cudaPitchedPtr memory = corner.memory;
  struct cudaPos at = corner.at;
  if (corner.array) {
    const struct array *array = array_find(corner.array);
    if (!array)
      return cudaErrorInvalidResourceHandle;
    struct cudaExtent size = array_bytes(array);
    if (memory.ptr || exceeds(at.x, extent.width, size.width) ||
        exceeds(at.y, extent.height, size.height) || exceeds(at.z, extent.depth, size.depth))
      return cudaErrorInvalidValue;
    memory = (struct cudaPitchedPtr){memory_pointer(array->address), size.width, 0, size.height};
  } else if (extent.height > 1 || extent.depth > 1) {
    if (extent.width > memory.pitch)
      return cudaErrorInvalidPitchValue;
    if (exceeds(at.x, extent.width, memory.pitch) ||
        (extent.depth > 1 && exceeds(at.y, extent.height, memory.ysize)))
      return cudaErrorInvalidValue;
  } else if (memory.pitch && extent.width > memory.pitch) {
    return cudaErrorInvalidValue;
  }
  *side = (struct side){.pitch = memory.pitch, .slice = memory.pitch * memory.ysize};
  side->address = (uintptr_t)memory.ptr + at.z * side->slice + at.y * side->pitch + at.x;
  return cudaSuccess;
}

static cudaError_t transfer_between(struct corner to, struct corner from, struct cudaExtent extent,
                                    enum cudaMemcpyKind kind, struct transfer *copy) {
  *copy = (struct transfer){.extent = extent};
  if (!direction_allows(kind, to.array, from.array))
    return cudaErrorInvalidMemcpyDirection;
  if (!extent.width || !extent.height || !extent.depth)
    return cudaSuccess;
  cudaError_t error = find_side(to, extent, &copy->to);
  return error ? error : find_side(from, extent, &copy->from);
}

static size_t unit_of(cudaArray_const_t handle) {
  const struct array *array = array_find(handle);
  return array ? array->element_bytes : 1;
}

// Where an array takes part, cudart takes the width and both x's to be in its elements.
cudaError_t transfer_of_box(const struct cudaMemcpy3DParms *box, struct transfer *copy) {
  if (!box || (box->dstArray && box->srcArray && unit_of(box->dstArray) != unit_of(box->srcArray)))
    return cudaErrorInvalidValue;
  struct corner to = {box->dstArray, box->dstPtr, box->dstPos};
  struct corner from = {box->srcArray, box->srcPtr, box->srcPos};
  struct cudaExtent extent = box->extent;
  size_t unit = unit_of(to.array ? to.array : from.array);
  extent.width *= unit;
  to.at.x *= unit;
  from.at.x *= unit;
  return transfer_between(to, from, extent, box->kind, copy);
}

static cudaError_t copy_box(const struct cudaMemcpy3DParms *box, cudaStream_t stream,
                            bool is_async) {
  struct transfer copy;
  cudaError_t error = transfer_of_box(box, &copy);
  return error ? error : copy_submit(copy, box->kind, call_stream(stream), is_async);
}

static cudaError_t copy_rows(struct corner to, struct corner from, size_t width, size_t height,
                             enum cudaMemcpyKind kind, cudaStream_t stream, bool is_async) {
  struct transfer copy;
  cudaError_t error =
      transfer_between(to, from, (struct cudaExtent){width, height, 1}, kind, &copy);
  return error ? error : copy_submit(copy, kind, call_stream(stream), is_async);
}

BLOCKING_ENTRY(cudaMemcpy3D, (const struct cudaMemcpy3DParms *box), (box)) {
  return copy_box(box, NULL, false);
}

STREAM_ENTRY(cudaMemcpy3DAsync, (const struct cudaMemcpy3DParms *box, cudaStream_t stream),
             (box, stream)) {
  return copy_box(box, stream, true);
}

STREAM_ENTRY(cudaMemcpy3DPeerAsync, (const struct cudaMemcpy3DPeerParms *peer, cudaStream_t stream),
             (peer, stream)) {
  if (!peer)
    return cudaErrorInvalidValue;
  const struct cudaMemcpy3DParms box = {
      peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
      peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
  return peer->srcDevice || peer->dstDevice ? cudaErrorInvalidDevice : copy_box(&box, stream, true);
}

BLOCKING_ENTRY(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *peer), (peer)) {
  return cudaMemcpy3DPeerAsync_body(peer, NULL);
}

BLOCKING_ENTRY(cudaMemcpy2D,
               (void *to, size_t to_pitch, const void *from, size_t pitch, size_t width,
                size_t height, enum cudaMemcpyKind kind),
               (to, to_pitch, from, pitch, width, height, kind)) {
  return copy_rows(in_memory(to, to_pitch), in_memory(from, pitch), width, height, kind, NULL,
                   false);
}

STREAM_ENTRY(cudaMemcpy2DAsync,
             (void *to, size_t to_pitch, const void *from, size_t pitch, size_t width,
              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
             (to, to_pitch, from, pitch, width, height, kind, stream)) {
  return copy_rows(in_memory(to, to_pitch), in_memory(from, pitch), width, height, kind, stream,
                   true);
}

BLOCKING_ENTRY(cudaMemcpy2DToArray,
               (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                size_t height, enum cudaMemcpyKind kind),
               (to, x, y, from, pitch, width, height, kind)) {
  return copy_rows(in_array(to, x, y), in_memory(from, pitch), width, height, kind, NULL, false);
}

STREAM_ENTRY(cudaMemcpy2DToArrayAsync,
             (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
             (to, x, y, from, pitch, width, height, kind, stream)) {
  return copy_rows(in_array(to, x, y), in_memory(from, pitch), width, height, kind, stream, true);
}

BLOCKING_ENTRY(cudaMemcpy2DFromArray,
               (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                size_t height, enum cudaMemcpyKind kind),
               (to, pitch, from, x, y, width, height, kind)) {
  return copy_rows(in_memory(to, pitch), in_array(from, x, y), width, height, kind, NULL, false);
}

STREAM_ENTRY(cudaMemcpy2DFromArrayAsync,
             (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
             (to, pitch, from, x, y, width, height, kind, stream)) {
  return copy_rows(in_memory(to, pitch), in_array(from, x, y), width, height, kind, stream, true);
}

BLOCKING_ENTRY(cudaMemcpy2DArrayToArray,
               (cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t x,
                size_t y, size_t width, size_t height, enum cudaMemcpyKind kind),
               (to, to_x, to_y, from, x, y, width, height, kind)) {
  return copy_rows(in_array(to, to_x, to_y), in_array(from, x, y), width, height, kind, NULL,
                   false);
}

// The deprecated copies of arrays run on from the end of a row into the next.
static cudaError_t copy_run(struct corner to, struct corner from, size_t bytes,
                            enum cudaMemcpyKind kind) {
  struct transfer copy;
  cudaError_t error =
      transfer_between(to, from, (struct cudaExtent){bytes != 0, 1, 1}, kind, &copy);
  copy.extent.width = bytes;
  return error ? error : copy_submit(copy, kind, call_stream(NULL), false);
}

BLOCKING_ENTRY(cudaMemcpyToArray,
               (cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                enum cudaMemcpyKind kind),
               (to, x, y, from, bytes, kind)) {
  return copy_run(in_array(to, x, y), in_memory(from, 0), bytes, kind);
}

BLOCKING_ENTRY(cudaMemcpyFromArray,
               (void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                enum cudaMemcpyKind kind),
               (to, from, x, y, bytes, kind)) {
  return copy_run(in_memory(to, 0), in_array(from, x, y), bytes, kind);
}

static cudaError_t fill_box(struct cudaPitchedPtr memory, int value, struct cudaExtent extent,
                            cudaStream_t stream, bool is_async) {
  const struct transfer fill = {.to = {.address = (uintptr_t)memory.ptr,
                                       .pitch = memory.pitch,
                                       .slice = memory.pitch * memory.ysize},
                                .extent = extent};
  return fill_submit(fill, value, call_stream(stream), is_async);
}

BLOCKING_ENTRY(cudaMemset3D, (struct cudaPitchedPtr memory, int value, struct cudaExtent extent),
               (memory, value, extent)) {
  return fill_box(memory, value, extent, NULL, false);
}

STREAM_ENTRY(cudaMemset3DAsync,
             (struct cudaPitchedPtr memory, int value, struct cudaExtent extent,
              cudaStream_t stream),
             (memory, value, extent, stream)) {
  return fill_box(memory, value, extent, stream, true);
}

BLOCKING_ENTRY(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
               (to, pitch, value, width, height)) {
  return fill_box(in_memory(to, pitch).memory, value, (struct cudaExtent){width, height, 1}, NULL,
                  false);
}

STREAM_ENTRY(cudaMemset2DAsync,
             (void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream),
             (to, pitch, value, width, height, stream)) {
  return fill_box(in_memory(to, pitch).memory, value, (struct cudaExtent){width, height, 1}, stream,
                  true);
}
