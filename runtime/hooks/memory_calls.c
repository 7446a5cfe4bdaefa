#include "hooks/memory_calls.h"

#include "hooks/arguments.h"
#include "memory/allocations.h"
#include "memory/uses.h"
#include <driver_types.h>

// An array's unused dimensions are given as zero.
static uint64_t array_bytes(const struct cudaChannelFormatDesc *format, struct cudaExtent extent) {
  uint64_t bits =
      (uint64_t)format->x + (uint64_t)format->y + (uint64_t)format->z + (uint64_t)format->w;
  return bits / 8 * extent.width * (extent.height ? extent.height : 1) *
         (extent.depth ? extent.depth : 1);
}

static uint64_t extent_bytes(const struct cudaExtent *extent) {
  return extent->width * extent->height * extent->depth;
}

static struct request in_one_piece(enum allocator allocator, uint64_t bytes) {
  return (struct request){allocator, bytes, bytes};
}

static struct request request_3d(const struct cudaPitchedPtr *memory,
                                 const struct cudaExtent *extent) {
  return (struct request){ALLOCATOR_3D, extent_bytes(extent),
                          memory->pitch * extent->height * extent->depth};
}

static struct request request_of(enum wt_call call, const uint64_t *arguments) {
  void *second = pointer_in(arguments[1]);
  switch (call) {
  case WT_CALL_MALLOC_ASYNC:
  case WT_CALL_MALLOC_FROM_POOL:
    return in_one_piece(ALLOCATOR_ASYNC, arguments[1]);
  case WT_CALL_MALLOC_MANAGED:
    return in_one_piece(ALLOCATOR_MANAGED, arguments[1]);
  case WT_CALL_MALLOC_HOST:
    return in_one_piece(ALLOCATOR_PINNED, arguments[1]);
  case WT_CALL_MALLOC_PITCH:
    return (struct request){ALLOCATOR_PITCHED, arguments[2] * arguments[3],
                            *(size_t *)second * arguments[3]};
  case WT_CALL_MALLOC_3D:
    return request_3d(pointer_in(arguments[0]), second);
  case WT_CALL_MALLOC_ARRAY:
    return (struct request){ALLOCATOR_ARRAY,
                            array_bytes(second, (struct cudaExtent){arguments[2], arguments[3], 0}),
                            1};
  case WT_CALL_MALLOC_3D_ARRAY:
    return (struct request){ALLOCATOR_ARRAY,
                            array_bytes(second, *(struct cudaExtent *)pointer_in(arguments[2])), 1};
  default:
    return in_one_piece(ALLOCATOR_PLAIN, arguments[1]);
  }
}

static struct region row_at(uint64_t address, uint64_t bytes) {
  return (struct region){address, bytes, bytes};
}

static struct region rows_at(uint64_t address, uint64_t pitch, uint64_t width, uint64_t height) {
  return (struct region){address, width && height ? pitch * (height - 1) + width : 0,
                         width * height};
}

static struct region box_at(const struct cudaPitchedPtr *memory, struct cudaPos start,
                            const struct cudaExtent *extent) {
  uint64_t slice = memory->pitch * memory->ysize;
  struct region box =
      rows_at((uintptr_t)memory->ptr + start.z * slice + start.y * memory->pitch + start.x,
              memory->pitch, extent->width, extent->height);
  box.span = box.span && extent->depth ? box.span + slice * (extent->depth - 1) : 0;
  box.bytes *= extent->depth;
  return box;
}

static void note_copy(struct site *site, uint64_t direction, struct region to, struct region from) {
  site_count(site, USE_COPY, (uint32_t)direction, to.bytes);
  uses_note_copy(site, to, from,
                 direction == cudaMemcpyHostToDevice || direction == cudaMemcpyDefault);
}

static struct region somewhere_in(const void *array, const struct cudaPitchedPtr *memory) {
  return (struct region){.address = (uintptr_t)(array ? array : memory->ptr)};
}

// With an array on either side the width is in its elements, whose size the call does not give.
static void note_copy_3d(struct site *site, const struct cudaMemcpy3DParms *copy) {
  if (copy->srcArray || copy->dstArray)
    note_copy(site, copy->kind, somewhere_in(copy->dstArray, &copy->dstPtr),
              somewhere_in(copy->srcArray, &copy->srcPtr));
  else
    note_copy(site, copy->kind, box_at(&copy->dstPtr, copy->dstPos, &copy->extent),
              box_at(&copy->srcPtr, copy->srcPos, &copy->extent));
}

static void note_fill(struct site *site, struct region to) {
  uses_note_copy(site, to, (struct region){0}, false);
}

void memory_call_succeeded(struct site *site, enum wt_call call, const uint64_t *arguments) {
  const uint64_t *a = arguments;
  if (call >= WT_CALL_MALLOC && call <= WT_CALL_MALLOC_HOST)
    allocations_add(site, (uintptr_t)result_of(a), request_of(call, a));
  else if (call == WT_CALL_COPY)
    note_copy(site, a[3], row_at(a[0], a[2]), row_at(a[1], a[2]));
  else if (call == WT_CALL_COPY_SYMBOL) // A symbol lies in no allocation, so its offset is moot.
    note_copy(site, a[4], row_at(a[0], a[2]), row_at(a[1], a[2]));
  else if (call == WT_CALL_COPY_PEER)
    note_copy(site, cudaMemcpyDeviceToDevice, row_at(a[0], a[4]), row_at(a[2], a[4]));
  else if (call == WT_CALL_COPY_2D)
    note_copy(site, a[6], rows_at(a[0], a[1], a[4], a[5]), rows_at(a[2], a[3], a[4], a[5]));
  else if (call == WT_CALL_COPY_3D)
    note_copy_3d(site, pointer_in(a[0]));
  else if (call == WT_CALL_FILL)
    note_fill(site, row_at(a[0], a[2]));
  else if (call == WT_CALL_FILL_2D)
    note_fill(site, rows_at(a[0], a[1], a[3], a[4]));
  else if (call == WT_CALL_FILL_3D)
    note_fill(site, box_at(pointer_in(a[0]), (struct cudaPos){0}, pointer_in(a[2])));
}
