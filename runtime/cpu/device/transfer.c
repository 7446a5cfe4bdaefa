#include "cpu/device/transfer.h"

#include "cpu/device/incidents.h"
#include "cpu/device/memory.h"
#include "cpu/device/streams.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STAGED_BYTES = 16 << 20 };

struct transfer transfer_of_bytes(const void *to, const void *from, size_t bytes) {
  return (struct transfer){
      .to.address = (uintptr_t)to, .from.address = (uintptr_t)from, .extent = {bytes, 1, 1}};
}

bool direction_allows(enum cudaMemcpyKind direction, bool is_to_device, bool is_from_device) {
  return direction == cudaMemcpyDefault || direction == cudaMemcpyDeviceToDevice ||
         (direction == cudaMemcpyHostToDevice && !is_from_device) ||
         (direction == cudaMemcpyDeviceToHost && !is_to_device) ||
         (direction == cudaMemcpyHostToHost && !is_to_device && !is_from_device);
}

static bool is_empty(struct cudaExtent extent) {
  return !extent.width || !extent.height || !extent.depth;
}

// From its first byte to its last. Saturates.
static uint64_t reach_of(const struct side *side, struct cudaExtent extent) {
  uint64_t layers = 0;
  uint64_t rows = 0;
  uint64_t reach = 0;
  bool overflows = __builtin_mul_overflow(extent.depth - 1, side->slice, &layers) ||
                   __builtin_mul_overflow(extent.height - 1, side->pitch, &rows) ||
                   __builtin_add_overflow(layers, rows, &reach) ||
                   __builtin_add_overflow(reach, extent.width, &reach);
  return overflows ? UINT64_MAX : reach;
}

// Finds out where the side lies. False if it is null or freed, or is not all within its region.
static bool locate(struct side *side, struct cudaExtent extent) {
  struct region region;
  uint64_t reach = reach_of(side, extent);
  side->place = SIDE_PAGEABLE;
  if (!memory_find(side->address, &region))
    return side->address && reach <= INT64_MAX && !memory_owns(side->address);
  if (region.kind == REGION_PINNED || region.kind == REGION_REGISTERED)
    side->place = SIDE_PINNED;
  else
    side->place = region.kind == REGION_MANAGED ? SIDE_MANAGED : SIDE_DEVICE;
  return !region.is_freed && region.kind != REGION_HEAP &&
         reach <= region.address + region.size - side->address;
}

// As in CUDA, a side that is said to be the host's may be anywhere.
cudaError_t copy_describe(struct transfer copy, enum cudaMemcpyKind direction,
                          struct operation **operation) {
  *operation = NULL;
  if ((unsigned)direction > cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  if (is_empty(copy.extent))
    return cudaSuccess;
  bool is_on_device = direction == cudaMemcpyDeviceToDevice;
  if (!locate(&copy.to, copy.extent) || !locate(&copy.from, copy.extent) ||
      (copy.to.place == SIDE_PAGEABLE && (is_on_device || direction == cudaMemcpyHostToDevice)) ||
      (copy.from.place == SIDE_PAGEABLE && (is_on_device || direction == cudaMemcpyDeviceToHost)))
    return cudaErrorInvalidValue;
  *operation = operation_new((struct operation){.kind = OPERATION_COPY, .transfer = copy});
  return cudaSuccess;
}

cudaError_t fill_describe(struct transfer fill, struct operation **operation) {
  *operation = NULL;
  if (is_empty(fill.extent))
    return cudaSuccess;
  if ((fill.extent.height > 1 && fill.extent.width > fill.to.pitch) ||
      (fill.extent.depth > 1 && fill.extent.height * fill.to.pitch > fill.to.slice) ||
      !locate(&fill.to, fill.extent) || fill.to.place == SIDE_PAGEABLE)
    return cudaErrorInvalidValue;
  *operation = operation_new((struct operation){.kind = OPERATION_FILL, .transfer = fill});
  return cudaSuccess;
}

// The program may change a pageable source as soon as the call returns.
static bool stage_source(struct operation *operation) {
  struct side *from = &operation->transfer.from;
  struct cudaExtent extent = operation->transfer.extent;
  uint64_t bytes = extent.width * extent.height * extent.depth;
  void *stage = bytes <= MAX_STAGED_BYTES ? malloc(bytes) : NULL;
  if (!stage)
    return false;
  struct operation staging = *operation;
  staging.transfer.to =
      (struct side){(uintptr_t)stage, extent.width, extent.width * extent.height, SIDE_PAGEABLE};
  transfer_run(&staging);
  *from = staging.transfer.to;
  operation->storage = stage;
  return true;
}

static bool copy_must_wait(struct operation *operation, cudaStream_t stream, bool is_async) {
  const struct transfer *copy = &operation->transfer;
  if (!is_async)
    return copy->to.place != SIDE_DEVICE || copy->from.place != SIDE_DEVICE;
  if (copy->to.place == SIDE_PAGEABLE ||
      (copy->to.place == SIDE_PINNED && copy->from.place <= SIDE_PINNED))
    return true;
  return copy->from.place == SIDE_PAGEABLE && stream_would_delay(stream) &&
         !stage_source(operation);
}

cudaError_t copy_submit(struct transfer copy, enum cudaMemcpyKind direction, cudaStream_t stream,
                        bool is_async) {
  struct operation *operation = NULL;
  cudaError_t error = copy_describe(copy, direction, &operation);
  if (!operation)
    return error;
  return stream_submit(stream, operation, copy_must_wait(operation, stream, is_async));
}

cudaError_t fill_submit(struct transfer fill, int byte, cudaStream_t stream, bool is_async) {
  struct operation *operation = NULL;
  fill.pattern = (uint8_t)byte * 0x01010101U;
  cudaError_t error = fill_describe(fill, &operation);
  if (!operation)
    return error;
  return stream_submit(stream, operation, !is_async && operation->transfer.to.place != SIDE_DEVICE);
}

static void fill_row(char *row, uint32_t pattern, size_t bytes) {
  if (pattern == (uint8_t)pattern * 0x01010101U) {
    memset(row, (uint8_t)pattern, bytes);
    return;
  }
  for (size_t at = 0; at < bytes; at++)
    row[at] = (char)(pattern >> at % 4 * 8);
}

static bool is_gone(struct side side, struct cudaExtent extent) {
  return side.place != SIDE_PAGEABLE && !locate(&side, extent);
}

static void *row_of(const struct side *side, size_t y, size_t z) {
  return memory_pointer(side->address + z * side->slice + y * side->pitch);
}

enum incident_kind transfer_run(const struct operation *operation) {
  const struct transfer *transfer = &operation->transfer;
  struct cudaExtent extent = transfer->extent;
  bool is_copy = operation->kind == OPERATION_COPY;
  if (is_gone(transfer->to, extent) || is_gone(transfer->from, extent)) {
    struct incident incident = {.kind = INCIDENT_USE_AFTER_FREE};
    snprintf(incident.what, sizeof incident.what,
             "a queued %s of %zu bytes found its memory freed by the time that it ran",
             is_copy ? "copy" : "memset", extent.width * extent.height * extent.depth);
    incident_report(&incident);
    return incident.kind;
  }
  for (size_t z = 0; z < extent.depth; z++) {
    for (size_t y = 0; y < extent.height; y++) {
      if (is_copy)
        memmove(row_of(&transfer->to, y, z), row_of(&transfer->from, y, z), extent.width);
      else
        fill_row(row_of(&transfer->to, y, z), transfer->pattern, extent.width);
    }
  }
  return INCIDENT_NONE;
}
