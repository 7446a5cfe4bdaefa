#include "memory/allocations.h"

#include "backend/context.h"
#include "memory/early_frees.h"
#include "memory/touches.h"
#include "profile/writer.h"
#include "session/session.h"
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

struct allocation {
  uint64_t id;
  bool is_released; // Early. It is live as written, but has no address.
  uint64_t address;
  uint64_t span; // Of addresses; an array has only its handle.
  uint64_t bytes;
  CUdevice device;
  unsigned long long buffer; // The driver's id, which is never reused; zero if it has none.
  struct use *use;
  LIST_ENTRY(allocation) link;
};

static void *by_address;
static LIST_HEAD(allocation_list, allocation) live;
static _Atomic uint64_t generation;
static _Thread_local uint64_t expected_free;
static struct {
  uint64_t held_bytes;
  uint64_t peak_bytes;
  uint64_t held_on[MOST_DEVICES];
  uint64_t peak_on[MOST_DEVICES];
  size_t devices; // One more than the last that has held anything.
  uint64_t unseen_frees;
  bool has_changed;
} totals;

// Ranges that overlap count as equal.
static int compare_addresses(const void *a, const void *b) {
  const struct allocation *left = a;
  const struct allocation *right = b;
  return (left->address >= right->address + right->span) -
         (right->address >= left->address + left->span);
}

static struct allocation *find(uint64_t address, uint64_t span) {
  struct allocation key = {.address = address, .span = span};
  struct allocation **found = (struct allocation **)tfind(&key, &by_address, compare_addresses);
  return found ? *found : NULL;
}

static unsigned long long buffer_at(uint64_t address) {
  unsigned long long id = 0;
  return driver.cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, address) ? 0 : id + 1;
}

static void give_back(struct allocation *allocation) {
  if (allocation->use->detail != MEMORY_PINNED) {
    totals.held_bytes -= allocation->bytes;
    totals.held_on[allocation->device] -= allocation->bytes;
  }
  tdelete(allocation, &by_address, compare_addresses);
  generation++;
}

static void release(struct allocation *allocation) {
  struct use *use = allocation->use;
  use->live_count--;
  use->live_bytes -= allocation->bytes;
  use->has_changed = true;
  if (!allocation->is_released)
    give_back(allocation);
  LIST_REMOVE(allocation, link);
  free(allocation);
}

static void release_unseen(struct allocation *allocation) {
  totals.unseen_frees++;
  totals.has_changed = true;
  release(allocation);
}

static void hold(size_t device, uint64_t bytes) {
  totals.held_bytes += bytes;
  if (totals.held_bytes > totals.peak_bytes)
    totals.peak_bytes = totals.held_bytes;
  totals.held_on[device] += bytes;
  if (totals.held_on[device] > totals.peak_on[device])
    totals.peak_on[device] = totals.held_on[device];
  if (device >= totals.devices)
    totals.devices = device + 1;
}

void allocations_add(struct site *site, enum memory_kind kind, uint64_t address, uint64_t bytes) {
  uint64_t span = kind == MEMORY_ARRAY ? 1 : bytes;
  for (struct allocation *stale = find(address, span); stale; stale = find(address, span))
    release_unseen(stale);
  struct use *use = site_count(site, USE_ALLOCATION, kind, bytes);
  struct allocation *allocation = use ? calloc(1, sizeof *allocation) : NULL;
  if (!allocation)
    return;
  *allocation = (struct allocation){.address = address, .span = span, .bytes = bytes, .use = use};
  if (!tsearch(allocation, &by_address, compare_addresses)) {
    free(allocation);
    return;
  }
  allocation->id = ++generation;
  LIST_INSERT_HEAD(&live, allocation, link);
  if (session_has_cuda()) {
    allocation->device = driver_current_device() % MOST_DEVICES;
    describe_device(allocation->device);
    allocation->buffer = kind == MEMORY_ARRAY ? 0 : buffer_at(address);
  }
  use->live_count++;
  use->live_bytes += bytes;
  if (kind != MEMORY_PINNED)
    hold((size_t)allocation->device, bytes);
  totals.has_changed = true;
}

static struct allocation *starting_at(uint64_t address) {
  struct allocation *allocation = find(address, 1);
  return allocation && allocation->address == address ? allocation : NULL;
}

static struct allocation *with_id(uint64_t id) {
  struct allocation *allocation = LIST_FIRST(&live);
  while (allocation && allocation->id != id)
    allocation = LIST_NEXT(allocation, link);
  return allocation;
}

void allocations_free(struct site *site, uint64_t address) {
  struct allocation *allocation = expected_free ? with_id(expected_free) : starting_at(address);
  expected_free = 0;
  if (!allocation)
    return;
  site_count(site, USE_FREE, 0, allocation->bytes);
  release(allocation);
}

void allocations_reset(void) {
  // At exit there is no telling the device, and no memory outlives that anyway.
  bool is_exiting = !session_has_cuda();
  CUdevice device = is_exiting ? 0 : driver_current_device();
  for (struct allocation *next = LIST_FIRST(&live); next;) {
    struct allocation *allocation = next;
    next = LIST_NEXT(allocation, link);
    if (is_exiting || allocation->device == device)
      release(allocation);
  }
}

void allocations_verify(void) {
  for (struct allocation *next = LIST_FIRST(&live); next;) {
    struct allocation *allocation = next;
    next = LIST_NEXT(allocation, link);
    if (allocation->use->detail != MEMORY_ARRAY && !allocation->is_released &&
        (!allocation->buffer || buffer_at(allocation->address) != allocation->buffer))
      release_unseen(allocation);
  }
}

void allocations_write(void) {
  if (!totals.has_changed)
    return;
  totals.has_changed = false;
  record_begin("memory");
  record_number("peak_bytes", totals.peak_bytes);
  if (totals.devices > 1)
    record_numbers("device_peaks", totals.peak_on, totals.devices);
  record_number("unseen_frees", totals.unseen_frees);
  record_end();
}

void allocations_set_verdict(uint64_t address, bool is_proved, const char *text) {
  (void)address, (void)is_proved, (void)text;
}

void allocations_hint(uint64_t address) {
  (void)address;
}

uint64_t allocations_release_early(uint64_t address) {
  struct allocation *allocation = starting_at(address);
  if (!allocation)
    return 0;
  give_back(allocation);
  allocation->is_released = true;
  return allocation->id;
}

void allocations_expect_free(uint64_t id) {
  expected_free = id;
}

void allocations_disown(uint64_t id) {
  struct allocation *allocation = with_id(id);
  if (allocation)
    release(allocation);
}

uint64_t touches_generation(void) {
  return generation;
}

static bool is_buffer(const struct allocation *allocation) {
  return allocation && !allocation->is_released && allocation->use->detail != MEMORY_ARRAY;
}

static struct buffer buffer_of(const struct allocation *allocation) {
  return (struct buffer){allocation->id, allocation->address, allocation->span,
                         allocation->use->site};
}

static int compare_buffers(const void *a, const void *b) {
  const struct buffer *left = a;
  const struct buffer *right = b;
  return (left->address > right->address) - (left->address < right->address);
}

struct buffer *touches_snapshot(size_t *count) {
  *count = 0;
  for (struct allocation *each = LIST_FIRST(&live); each; each = LIST_NEXT(each, link))
    *count += is_buffer(each);
  struct buffer *buffers = calloc(*count + 1, sizeof *buffers);
  if (!buffers)
    return NULL;
  struct buffer *next = buffers;
  for (struct allocation *each = LIST_FIRST(&live); each; each = LIST_NEXT(each, link))
    if (is_buffer(each))
      *next++ = buffer_of(each);
  qsort(buffers, *count, sizeof *buffers, compare_buffers);
  return buffers;
}

uint64_t touches_begin(struct site *site) {
  (void)site;
  static uint64_t tokens;
  return ++tokens;
}

void touches_add(uint64_t token, uint64_t id, uint64_t from, uint64_t to, bool is_read,
                 bool is_written) {
  (void)token, (void)id, (void)from, (void)to, (void)is_read, (void)is_written;
}

void touches_end(uint64_t token, bool is_complete) {
  (void)token, (void)is_complete;
}

uint64_t touches_moment(void) {
  return generation;
}

bool touches_buffer_at(uint64_t address, uint64_t moment, struct buffer *found) {
  const struct allocation *allocation = find(address, 1);
  if (!is_buffer(allocation) || allocation->id > moment)
    return false;
  *found = buffer_of(allocation);
  return true;
}
