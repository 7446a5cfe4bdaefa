// The frames and the local memory of warp.h.
#include "cpu/execute/grid.h"

#include <stdlib.h>

// What an H100 allows a thread, and a depth at which endless recursion has used little memory.
enum { LARGEST_STACK = 512 << 10, DEEPEST_CALL = 2048 };

bool reserve_local(struct warp *warp, const struct op *op, uint64_t bytes) {
  if (bytes <= warp->local_stride)
    return true;
  if (bytes > LARGEST_STACK) {
    fault(warp, op, first_lane(warp->active), INCIDENT_STACK_OVERFLOW,
          "the stack has grown past %d KiB", LARGEST_STACK >> 10);
    return false;
  }
  // An odd number of lines, so that the lanes' variables do not all fall into one set of the cache.
  uint32_t stride =
      (uint32_t)align_up(bytes + warp->local_stride, CACHE_LINE_BYTES) | CACHE_LINE_BYTES;
  char *local = calloc(LANES, stride);
  if (!local) {
    fail_for_memory(warp->worker->grid);
    warp->state = WARP_FAILED;
    return false;
  }
  for (uint32_t lane = 0; warp->local && lane < LANES; lane++)
    memcpy(local + (size_t)lane * stride, local_memory(warp, lane), warp->local_stride);
  free(warp->local);
  warp->local = local;
  warp->local_stride = stride;
  return true;
}

static struct frame *take_frame(struct worker *worker, const struct function *function) {
  struct frame *frame = worker->spare_frames[function->index];
  if (frame) {
    worker->spare_frames[function->index] = frame->caller;
    return frame;
  }
  size_t bytes = sizeof *frame + function->register_bytes;
  frame = aligned_alloc(alignof(struct frame), bytes);
  return frame ? memset(frame, 0, bytes) : NULL;
}

struct frame *frame_open(struct warp *warp, const struct function *function, const struct op *call,
                         uint32_t lanes) {
  struct frame *caller = warp->frame;
  if (caller && caller->depth == DEEPEST_CALL) {
    fault(warp, call, first_lane(lanes), INCIDENT_STACK_OVERFLOW, "calls are nested %d deep",
          DEEPEST_CALL);
    return NULL;
  }
  uint64_t begin = caller ? align_up(caller->local_end, function->local_alignment) : 0;
  if (!reserve_local(warp, call, begin + function->local_bytes))
    return NULL;
  struct frame *frame = take_frame(warp->worker, function);
  if (!frame) {
    fail_for_memory(warp->worker->grid);
    warp->state = WARP_FAILED;
    return NULL;
  }
  *frame = (struct frame){.function = function,
                          .caller = caller,
                          .call = call,
                          .lanes = lanes,
                          .depth = caller ? caller->depth + 1 : 0,
                          .local_begin = (uint32_t)begin,
                          .local_end = (uint32_t)begin + function->local_bytes};
  return frame;
}

void frame_leave(struct warp *warp, struct frame *frame, uint32_t lanes) {
  frame->lanes &= ~lanes;
  if (frame->lanes)
    return;
  struct frame **spare = &warp->worker->spare_frames[frame->function->index];
  frame->caller = *spare;
  *spare = frame;
}

void exit_lanes(struct warp *warp, struct frame *frame, uint32_t lanes) {
  warp->live &= ~lanes;
  while (frame) {
    struct frame *caller = frame->caller;
    frame_leave(warp, frame, lanes);
    frame = caller;
  }
}
