// From the addresses that lanes give to the memory that they mean, checked.
#ifndef WARPTALLY_CPU_EXECUTE_ACCESS_H
#define WARPTALLY_CPU_EXECUTE_ACCESS_H

#include "cpu/execute/grid.h"

// A generic address in one of these spaces is the window's plus the space's own. The windows lie
// above every address of a process, and global and constant addresses are generic as they are.
ALWAYS_INLINE uint64_t window_of(enum space space) {
  return space >= SPACE_SHARED ? (uint64_t)space << 56 : 0;
}

// The window that a generic address is in or, having strayed a little, close to.
ALWAYS_INLINE enum space space_of(uint64_t address) {
  uint64_t window = (address + (1ULL << 55)) >> 56;
  return window >= SPACE_SHARED && window <= SPACE_PARAM ? (enum space)window : SPACE_GLOBAL;
}

enum purpose { FOR_READING, FOR_WRITING, FOR_UPDATING };

// Gives a pointer for each of the lanes; a read finds zeros where it strays. Returns false after it
// has failed the launch.
bool locate(struct warp *warp, const struct op *op, struct access access, enum purpose purpose,
            const uint64_t addresses[LANES], uint32_t lanes, char *pointers[LANES]);

// Where one lane may read from a generic address, and how far. Null if it may not.
const char *readable(struct warp *warp, uint32_t lane, uint64_t address, uint64_t *bytes);

// Finds the live region that holds a global address.
const struct region *region_at(struct worker *worker, uint64_t address);
// Until this is called, the worker may still find a region that has been freed.
void forget_freed_regions(struct worker *worker);

#endif
