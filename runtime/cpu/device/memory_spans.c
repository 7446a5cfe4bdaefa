#include "cpu/device/memory_spans.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
  MAX_RETIRED_SPANS = 16384, // Well below the kernel's limit on mappings.
  MAX_RETIRED_REGIONS = 1 << 18,
  MAPPING = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
};

static struct span **spans;
static size_t span_count;
static size_t span_room;

static TAILQ_HEAD(, span) retired = TAILQ_HEAD_INITIALIZER(retired); // Oldest first.
static struct span *oldest_unmerged;
static size_t retired_spans;
static size_t retired_regions;
static uint64_t retired_bytes;

size_t spans_count(void) {
  return span_count;
}

struct span *spans_at(size_t index) {
  return spans[index];
}

size_t spans_rank(uint64_t address) {
  size_t low = 0;
  for (size_t high = span_count; low < high;) {
    size_t middle = (low + high) / 2;
    if (spans[middle]->address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

uint32_t span_rank(const struct span *span, uint64_t address) {
  uint32_t low = 0;
  for (uint32_t high = span->count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (span->regions[middle].address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool span_append(struct span *span, struct region region) {
  if (span->count == span->room) {
    uint32_t room = span->room ? 2 * span->room : 1;
    struct region *regions = realloc(span->regions, room * sizeof *regions);
    if (!regions)
      return false;
    span->regions = regions;
    span->room = room;
  }
  span->regions[span->count++] = region;
  return true;
}

static struct span *insert(uint64_t address, uint64_t size, bool is_ours) {
  if (span_count == span_room) {
    size_t room = 2 * span_room + 16;
    struct span **grown = (struct span **)realloc((void *)spans, room * sizeof *grown);
    if (!grown)
      return NULL;
    spans = grown;
    span_room = room;
  }
  struct span *span = malloc(sizeof *span);
  if (!span)
    return NULL;
  *span = (struct span){.address = address, .size = size, .holds = 1, .is_ours = is_ours};
  size_t at = spans_rank(address);
  memmove((void *)(spans + at + 1), (void *)(spans + at), (span_count++ - at) * sizeof *spans);
  spans[at] = span;
  return span;
}

static void erase(struct span *span) {
  size_t after = spans_rank(span->address);
  memmove((void *)(spans + after - 1), (void *)(spans + after),
          (span_count-- - after) * sizeof *spans);
  if (span->is_ours)
    munmap(memory_pointer(span->address), span->size);
  free(span->regions);
  free(span);
}

void span_hold(struct span *span) {
  if (span->holds++)
    return;
  if (oldest_unmerged == span)
    oldest_unmerged = TAILQ_NEXT(span, retired);
  TAILQ_REMOVE(&retired, span, retired);
  retired_spans--;
  retired_regions -= span->count;
  retired_bytes -= span->size;
}

static void give_back_oldest(void) {
  struct span *span = TAILQ_FIRST(&retired);
  span_hold(span);
  erase(span);
}

static void merge_regions(struct span *span) {
  if (span->count < 2)
    return;
  const struct region *last = &span->regions[span->count - 1];
  span->regions->size = last->address + last->size - span->regions->address;
  retired_regions -= span->count - 1;
  span->count = span->room = 1;
  // Shrinking it in place would leave a hole just too small for the next span's.
  struct region *only = malloc(sizeof *only);
  if (only) {
    *only = *span->regions;
    free(span->regions);
    span->regions = only;
  }
}

static bool is_overcommit_strict(void) {
  FILE *file = fopen("/proc/sys/vm/overcommit_memory", "re");
  if (!file)
    return false;
  bool is_strict = fgetc(file) == '2';
  fclose(file);
  return is_strict;
}

// Where addresses are rationed, the program needs them more than a check for stale pointers does.
static uint64_t max_retired_bytes(void) {
  static uint64_t bytes;
  if (!bytes) {
    bytes = is_overcommit_strict() ? 256ULL << 20 : 16ULL << 40;
    struct rlimit limit;
    if (!getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur / 8 < bytes)
      bytes = limit.rlim_cur / 8;
  }
  return bytes;
}

void span_release(struct span *span) {
  if (--span->holds)
    return;
  // Mapping it anew drops its page tables too.
  if (!span->is_ours || mmap(memory_pointer(span->address), span->size, PROT_READ | PROT_WRITE,
                             MAPPING | MAP_FIXED, -1, 0) == MAP_FAILED) {
    erase(span);
    return;
  }
  TAILQ_INSERT_TAIL(&retired, span, retired);
  retired_spans++;
  retired_regions += span->count;
  retired_bytes += span->size;
  if (!oldest_unmerged)
    oldest_unmerged = span;
  for (; oldest_unmerged && retired_regions > MAX_RETIRED_REGIONS;
       oldest_unmerged = TAILQ_NEXT(oldest_unmerged, retired))
    merge_regions(oldest_unmerged);
  while (retired_spans > MAX_RETIRED_SPANS || retired_bytes > max_retired_bytes())
    give_back_oldest();
}

struct span *span_map(uint64_t size) {
  void *pages = NULL;
  while ((pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAPPING, -1, 0)) == MAP_FAILED) {
    if (!retired_spans || size > 16ULL << 40)
      return NULL;
    give_back_oldest();
  }
  struct span *span = insert((uintptr_t)pages, size, true);
  if (!span)
    munmap(pages, size);
  return span;
}

struct span *span_borrow(uint64_t address, uint64_t size) {
  size_t before = spans_rank(address + size - 1);
  if (before && spans[before - 1]->address + spans[before - 1]->size > address)
    return NULL;
  return insert(address, size, false);
}
