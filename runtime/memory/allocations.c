#include "memory/allocations.h"

#include "backend/context.h"
#include "hardware/captures.h"
#include "memory/early_frees.h"
#include "memory/footprint.h"
#include "memory/freed.h"
#include "memory/index.h"
#include "memory/journal.h"
#include "memory/origins.h"
#include "memory/spans.h"
#include "memory/writes.h"
#include "session/session.h"
#include <driver_types.h>

static LIST_HEAD(, allocation) live;
static _Thread_local uint64_t expected_free;
// What this thread's latest free was of.
static _Thread_local enum { FREED_NOTHING, FREED_BUFFER, FREED_RELEASED } latest_free;

static enum memory_kind kind_of(enum allocator allocator) {
  if (allocator == ALLOCATOR_ARRAY)
    return MEMORY_ARRAY;
  if (allocator == ALLOCATOR_MANAGED)
    return MEMORY_MANAGED;
  return allocator == ALLOCATOR_PINNED ? MEMORY_PINNED : MEMORY_DEVICE;
}

static struct allocation *starting_at(uint64_t address) {
  struct allocation *allocation = index_find(address, 1);
  return allocation && allocation->address == address ? allocation : NULL;
}

static struct allocation *live_with_id(uint64_t id) {
  struct allocation *allocation = index_find_id(id);
  return allocation && allocation->is_live ? allocation : NULL;
}

static void give_back(struct allocation *allocation, struct frame *frame) {
  index_remove(allocation);
  footprint_remove(allocation);
  freed_remember(allocation, frame);
}

static void end(struct allocation *allocation, struct frame *frame, enum fate fate) {
  struct use *use = allocation->use;
  use->live_count--;
  use->live_bytes -= allocation->bytes;
  use->has_changed = true;
  if (!allocation->is_released)
    give_back(allocation, frame);
  allocation->is_live = false;
  LIST_REMOVE(allocation, link);
  journal_post(&(struct journal_entry){ENTRY_END, allocation, moment_now(frame),
                                       .end = {fate, moment_latest_frame()}});
}

static void end_unseen(struct allocation *allocation) {
  footprint_note_unseen_free();
  end(allocation, NULL, FATE_UNKNOWN);
}

// One that a stream has captured is made anew by each replay.
static unsigned exposure_at_birth(enum allocator allocator) {
  bool is_captured = allocator == ALLOCATOR_ASYNC && captures_are_under_way();
  return allocator >= ALLOCATOR_MANAGED || is_captured ? EXPOSED_FOR_GOOD : 0;
}

void allocations_add(struct site *site, uint64_t address, struct request request) {
  if (!request.bytes)
    return;
  for (struct allocation *stale = NULL; (stale = index_find(address, request.span));)
    end_unseen(stale);
  struct frame *frame = frame_at(site);
  struct use *use = site_count(frame_outside_wrappers(frame)->site, USE_ALLOCATION,
                               kind_of(request.allocator), request.bytes);
  struct provenance *origin = use ? origin_of(frame, request.allocator) : NULL;
  struct allocation *allocation = origin ? index_create() : NULL;
  if (!allocation)
    return;
  struct moment moment = moment_advance(frame, false);
  allocation->address = address;
  allocation->end = address + request.span;
  allocation->allocator = request.allocator;
  allocation->bytes = request.bytes;
  allocation->use = use;
  allocation->origin = origin;
  allocation->step = moment.step;
  allocation->is_live = true;
  if (session_has_cuda()) {
    allocation->device = driver_current_device() % MOST_DEVICES;
    describe_device(allocation->device);
    allocation->buffer = request.allocator == ALLOCATOR_ARRAY ? 0 : driver_allocation_id(address);
  }
  use->live_count++;
  use->live_bytes += request.bytes;
  LIST_INSERT_HEAD(&live, allocation, link);
  footprint_add(allocation);
  index_insert(allocation);
  journal_post(&(struct journal_entry){ENTRY_BIRTH, allocation, moment,
                                       .access.exposure = exposure_at_birth(request.allocator)});
}

void allocations_free(struct site *site, uint64_t address) {
  struct allocation *allocation =
      expected_free ? live_with_id(expected_free) : starting_at(address);
  latest_free = allocation ? FREED_BUFFER : FREED_NOTHING;
  if (expected_free)
    latest_free = FREED_RELEASED;
  expected_free = 0;
  if (!allocation)
    return;
  site_count(site, USE_FREE, 0, allocation->bytes);
  end(allocation, frame_at(site), FATE_FREED);
}

// Any other error is a fault of earlier work, or says that CUDA has shut down.
void allocations_note_refusal(struct site *site, uint64_t address, int status) {
  if (address && latest_free != FREED_RELEASED &&
      (status == cudaErrorInvalidValue || status == cudaErrorInvalidResourceHandle))
    freed_note_refusal(frame_at(site), address, latest_free == FREED_BUFFER);
}

void allocations_reset(struct site *site) {
  // At exit there is no telling the device, and no memory outlives that anyway.
  bool is_exiting = !session_has_cuda();
  CUdevice device = is_exiting ? 0 : driver_current_device();
  for (struct allocation *next = LIST_FIRST(&live); next;) {
    struct allocation *allocation = next;
    next = LIST_NEXT(allocation, link);
    if (is_exiting || allocation->device == device)
      end(allocation, frame_at(site), FATE_FREED);
  }
}

void allocations_verify(void) {
  for (struct allocation *next = LIST_FIRST(&live); next;) {
    struct allocation *allocation = next;
    next = LIST_NEXT(allocation, link);
    if (allocation->allocator != ALLOCATOR_ARRAY && !allocation->is_released &&
        (!allocation->buffer || driver_allocation_id(allocation->address) != allocation->buffer))
      end_unseen(allocation);
  }
}

void allocations_finish(bool has_exited_normally) {
  journal_flush();
  footprint_extend();
  if (has_exited_normally)
    lifetimes_end_all();
}

void allocations_write(void) {
  if (spans_write())
    footprint_extend();
  footprint_write();
  lifetimes_write();
  writes_write();
  freed_write();
}

void allocations_set_verdict(uint64_t address, bool is_proved, const char *text) {
  struct allocation *allocation = starting_at(address);
  if (!allocation)
    return;
  allocation->is_proved = is_proved;
  origin_set_verdict(allocation->origin, is_proved, text);
}

void allocations_hint(uint64_t address) {
  struct allocation *allocation = starting_at(address);
  if (allocation)
    journal_post(&(struct journal_entry){ENTRY_HINT, allocation, .moment = moment_now(NULL)});
}

uint64_t allocations_release_early(uint64_t address) {
  struct allocation *allocation = starting_at(address);
  if (!allocation)
    return 0;
  give_back(allocation, NULL);
  footprint_note_early_release(allocation->bytes);
  allocation->is_released = true;
  journal_post(&(struct journal_entry){ENTRY_RELEASE, allocation, .moment = moment_now(NULL)});
  return allocation->id;
}

void allocations_expect_free(uint64_t id) {
  expected_free = id;
}

void allocations_disown(uint64_t id) {
  struct allocation *allocation = live_with_id(id);
  if (allocation)
    end(allocation, NULL, FATE_FREED);
}
