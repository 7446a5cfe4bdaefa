// The address space behind the regions. Callers hold the lock of memory.c.
#ifndef WARPTALLY_CPU_DEVICE_MEMORY_SPANS_H
#define WARPTALLY_CPU_DEVICE_MEMORY_SPANS_H

#include "cpu/device/memory.h"
#include <stddef.h>
#include <sys/queue.h>

struct span {
  uint64_t address;
  uint64_t size;
  struct region *regions; // In order of address.
  uint32_t count;
  uint32_t room;
  uint32_t holds; // Its live regions, and one more while it is being filled.
  bool is_ours;   // Otherwise the pages are the program's.
  TAILQ_ENTRY(span) retired;
};

// Both return a span with one hold, or null.
struct span *span_map(uint64_t size);
struct span *span_borrow(uint64_t address, uint64_t size);

// A span without holds is retired: it keeps its addresses, but no pages. The oldest of those first
// merge their regions into one, and in the end give their addresses back.
void span_hold(struct span *span);
void span_release(struct span *span);

// `region` lies after all others of the span.
bool span_append(struct span *span, struct region region);
// How many of its regions start at or before the address.
uint32_t span_rank(const struct span *span, uint64_t address);

// All spans, in order of address. spans_rank counts those that start at or before the address.
size_t spans_count(void);
struct span *spans_at(size_t index);
size_t spans_rank(uint64_t address);

#endif
