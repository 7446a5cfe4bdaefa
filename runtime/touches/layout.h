// A launch's log: the part of its slot in which a tracker notes what it touches.
//
// A header, then the bounds of each buffer in order of address, then the extents of each. The host
// writes all of it before the launch.
#ifndef WARPTALLY_TOUCHES_LAYOUT_H
#define WARPTALLY_TOUCHES_LAYOUT_H

#include "abi/abi.h"

struct log_header {
  _Alignas(WT_SLOT_ALIGN) uint32_t buffers; // At least 1.
  uint32_t is_incomplete;                   // A lane did something whose bytes are not known.
};

struct log_bounds {
  uint64_t start;
  uint64_t end;
};

// Both only grow, from zero.
struct log_extent {
  uint64_t inverted_from;
  uint64_t to;
};

struct log_extents {
  struct log_extent read;
  struct log_extent written;
};

#endif
