// Regions lie far apart, so that an access that strays from one does not land in the next. That
// costs each at least a page; so once there are many small ones, further ones are packed.
#include "cpu/device/memory.h"

#include "cpu/device/memory_spans.h"
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  ALIGNMENT = 512,
  SMALL_BYTES = 2048,
  MAX_SPACED_SMALL = 1024,
  PACKED_GAP = 256,
  MIN_GAP = 32 << 10, // On each side.
  MAX_GAP = 2 << 20,
  SHARED_SPAN_BYTES = 32 << 20,
  MAX_SHARING_BYTES = 4 << 20, // A larger region has a span to itself.
  REUSABLE = 64,
};

// A span that is being filled from its start.
struct shelf {
  struct span *span;
  uint64_t next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t generation;
static uint64_t last_id;
static struct shelf spaced, packed;
static uint64_t small_regions;

static struct budget {
  uint64_t used;
  uint64_t limit;
} device = {.limit = UINT64_MAX}, heap = {.limit = UINT64_MAX}, host = {.limit = UINT64_MAX};

static bool is_reusing;
static uint64_t reusable[REUSABLE]; // The addresses freed last; the newest comes first.

static uint64_t round_up(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

static uint64_t page_bytes(void) {
  return (uint64_t)getpagesize();
}

static bool is_a_modules(enum region_kind kind) {
  return kind == REGION_VARIABLE || kind == REGION_CONSTANT;
}

static struct budget *budget_of(enum region_kind kind) {
  if (kind == REGION_HEAP)
    return &heap;
  return kind == REGION_DEVICE ? &device : &host;
}

static uint64_t cost_of(enum region_kind kind, uint64_t size) {
  return round_up(size, kind == REGION_HEAP ? 16 : ALIGNMENT);
}

// The last region that starts at or before the address, within the span that does so.
static struct region *region_before(uint64_t address, struct span **span) {
  size_t spans = spans_rank(address);
  if (!spans)
    return NULL;
  *span = spans_at(spans - 1);
  uint32_t regions = span_rank(*span, address);
  return regions ? &(*span)->regions[regions - 1] : NULL;
}

static bool add_region(struct span *span, struct region region) {
  if (!span_append(span, region))
    return false;
  span_hold(span);
  return true;
}

// `gap` is zero for a packed region, which then lies within one page.
static uint64_t shelve(struct shelf *shelf, struct region region, uint64_t gap) {
  uint64_t room = gap ? round_up(region.size, page_bytes()) + 2 * gap
                      : round_up(region.size + PACKED_GAP, ALIGNMENT);
  if (shelf->next % page_bytes() + room > page_bytes())
    shelf->next = round_up(shelf->next, page_bytes());
  if (!shelf->span || shelf->next + room + MIN_GAP > shelf->span->address + shelf->span->size) {
    struct span *span = span_map(SHARED_SPAN_BYTES);
    if (!span)
      return 0;
    madvise(memory_pointer(span->address), span->size, MADV_NOHUGEPAGE);
    if (shelf->span)
      span_release(shelf->span);
    *shelf = (struct shelf){span, span->address + round_up(MIN_GAP, page_bytes())};
  }
  region.address = shelf->next + gap;
  if (!add_region(shelf->span, region))
    return 0;
  shelf->next += room;
  return region.address;
}

// Takes over the span's first hold.
static uint64_t settle_alone(struct span *span, struct region region) {
  bool is_added = add_region(span, region);
  span_release(span);
  return is_added ? region.address : 0;
}

static uint64_t place(struct region region) {
  if (region.size <= SMALL_BYTES && small_regions >= MAX_SPACED_SMALL)
    return shelve(&packed, region, 0);
  uint64_t gap = region.size < MIN_GAP ? MIN_GAP : region.size;
  gap = round_up(gap < MAX_GAP ? gap : MAX_GAP, page_bytes());
  if (region.size <= MAX_SHARING_BYTES)
    return shelve(&spaced, region, gap);
  struct span *span = span_map(round_up(region.size, page_bytes()) + 2 * gap);
  if (!span)
    return 0;
  region.address = span->address + gap;
  return settle_alone(span, region);
}

static uint64_t reuse(struct region region) {
  for (size_t i = 0; i < REUSABLE && reusable[i]; i++) {
    struct span *span = NULL;
    struct region *old = region_before(reusable[i], &span);
    if (!old || old->address != reusable[i] || !old->is_freed || old->kind != region.kind ||
        round_up(old->size, region.size <= SMALL_BYTES ? PACKED_GAP : ALIGNMENT) < region.size)
      continue;
    region.address = old->address;
    *old = region;
    span_hold(span);
    return region.address;
  }
  return 0;
}

uint64_t memory_allocate(enum region_kind kind, uint64_t size) {
  if (size >> 48)
    return 0;
  pthread_mutex_lock(&lock);
  struct region region = {.size = size, .id = ++last_id, .kind = kind};
  struct budget *budget = budget_of(kind);
  uint64_t address = 0;
  if (budget->used + cost_of(kind, size) <= budget->limit) {
    address = is_a_modules(kind) ? 0 : reuse(region);
    if (!address)
      address = place(region);
  }
  if (address) {
    budget->used += cost_of(kind, size);
    small_regions += size <= SMALL_BYTES;
  }
  pthread_mutex_unlock(&lock);
  return address;
}

bool memory_register(uint64_t address, uint64_t size) {
  pthread_mutex_lock(&lock);
  struct span *span = span_borrow(address, size);
  bool is_registered = span && settle_alone(span, (struct region){address, size, ++last_id,
                                                                  REGION_REGISTERED, false});
  pthread_mutex_unlock(&lock);
  return is_registered;
}

static void return_pages(const struct span *span, const struct region *region) {
  uint64_t first_page = region->address - region->address % page_bytes();
  uint32_t end = span_rank(span, first_page + page_bytes() - 1);
  for (uint32_t i = span_rank(span, first_page - 1); i < end; i++)
    if (!span->regions[i].is_freed)
      return;
  madvise(memory_pointer(first_page), region->address + region->size - first_page, MADV_DONTNEED);
}

static void end_region(struct span *span, struct region *region) {
  region->is_freed = true;
  generation++;
  if (span->is_ours) {
    budget_of(region->kind)->used -= cost_of(region->kind, region->size);
    small_regions -= region->size <= SMALL_BYTES;
    return_pages(span, region);
  }
  if (span->is_ours && is_reusing) {
    memmove(reusable + 1, reusable, sizeof reusable - sizeof *reusable);
    reusable[0] = region->address;
  }
  span_release(span);
}

bool memory_free(uint64_t address) {
  pthread_mutex_lock(&lock);
  struct span *span = NULL;
  struct region *region = region_before(address, &span);
  bool is_live = region && region->address == address && !region->is_freed;
  if (is_live)
    end_region(span, region);
  pthread_mutex_unlock(&lock);
  return is_live;
}

// The first live region that starts after the address, or the last that does not.
static struct region *live_neighbour(uint64_t address, bool is_after) {
  size_t rank = spans_rank(address);
  size_t step = is_after ? 1 : SIZE_MAX;
  for (size_t i = rank || !is_after ? rank - 1 : 0; i < spans_count(); i += step) {
    struct span *span = spans_at(i);
    for (size_t k = (size_t)span_rank(span, address) - !is_after; span->holds && k < span->count;
         k += step)
      if (!span->regions[k].is_freed)
        return &span->regions[k];
  }
  return NULL;
}

void memory_reset(void) {
  pthread_mutex_lock(&lock);
  uint64_t address = 0;
  for (struct region *region; (region = live_neighbour(address, true));) {
    address = region->address;
    if (!is_a_modules(region->kind))
      end_region(spans_at(spans_rank(address) - 1), region);
  }
  pthread_mutex_unlock(&lock);
}

bool memory_find(uint64_t address, struct region *region) {
  pthread_mutex_lock(&lock);
  struct span *span = NULL;
  const struct region *found = region_before(address, &span);
  bool holds = found && address - found->address < found->size;
  if (holds)
    *region = *found;
  pthread_mutex_unlock(&lock);
  return holds;
}

bool memory_owns(uint64_t address) {
  pthread_mutex_lock(&lock);
  size_t spans = spans_rank(address);
  const struct span *span = spans ? spans_at(spans - 1) : NULL;
  bool owns = span && span->is_ours && address - span->address < span->size;
  pthread_mutex_unlock(&lock);
  return owns;
}

bool memory_nearest(uint64_t address, struct region *region) {
  pthread_mutex_lock(&lock);
  const struct region *nearest = live_neighbour(address, false);
  const struct region *after = live_neighbour(address, true);
  uint64_t end = nearest ? nearest->address + nearest->size : 0;
  if (!nearest || (after && address >= end && after->address - address < address - end))
    nearest = after;
  if (nearest)
    *region = *nearest;
  pthread_mutex_unlock(&lock);
  return nearest;
}

uint64_t memory_generation(void) {
  return generation;
}

void memory_configure(uint64_t device_bytes, bool reuses_addresses) {
  pthread_mutex_lock(&lock);
  device.limit = device_bytes;
  is_reusing = reuses_addresses;
  pthread_mutex_unlock(&lock);
}

void memory_limit_heap(uint64_t bytes) {
  pthread_mutex_lock(&lock);
  heap.limit = bytes;
  pthread_mutex_unlock(&lock);
}

uint64_t memory_used(void) {
  pthread_mutex_lock(&lock);
  uint64_t used = device.used;
  pthread_mutex_unlock(&lock);
  return used;
}
