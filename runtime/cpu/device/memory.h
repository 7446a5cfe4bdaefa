// The memory that kernels may touch. Device addresses are the process's own. Every function is
// thread-safe.
#ifndef WARPTALLY_CPU_DEVICE_MEMORY_H
#define WARPTALLY_CPU_DEVICE_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

enum region_kind {
  REGION_DEVICE,
  REGION_MANAGED,
  REGION_PINNED,
  REGION_REGISTERED, // The program's own pages.
  REGION_VARIABLE,   // A module's.
  REGION_CONSTANT,   // Likewise; kernels may only read it.
  REGION_HEAP,       // From malloc in a kernel.
};

struct region {
  uint64_t address;
  uint64_t size; // As asked for.
  uint64_t id;   // Never used twice.
  enum region_kind kind;
  bool is_freed;
};

static inline void *memory_pointer(uint64_t address) {
  return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

// Returns an address that is aligned to 512 bytes, or zero if there is no room. Variables and
// constants start out zeroed.
uint64_t memory_allocate(enum region_kind kind, uint64_t size);
// False if no live region starts there. Its pages stay mapped, so a kernel that races with this
// cannot crash the process.
bool memory_free(uint64_t address);

// Finds the region, live or freed, that holds the address.
bool memory_find(uint64_t address, struct region *region);
// Whether the address is the device's, though it may lie between regions.
bool memory_owns(uint64_t address);
// Finds the live region that is closest to the address, for a message.
bool memory_nearest(uint64_t address, struct region *region);
// Changes whenever a region stops being live, so that callers can keep what they have found.
uint64_t memory_generation(void);

// The rest is for whoever owns the device. Until it says otherwise there are no limits, and freed
// addresses are not handed out again.
void memory_configure(uint64_t device_bytes, bool reuses_addresses);
void memory_limit_heap(uint64_t bytes);
// How much of `device_bytes` is taken.
uint64_t memory_used(void);
// Makes the program's own pages a region, until memory_free. False if it would overlap another.
bool memory_register(uint64_t address, uint64_t size);
// Frees every region but the modules' own.
void memory_reset(void);

#endif
