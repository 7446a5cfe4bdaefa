// The peaks that the program would have with its frees moved to the last uses, and with its
// allocations moved to the first ones too. Call with the session locked.
//
// A peak can only be at a step at which memory is allocated or first used: a point. A buffer's
// bytes are added to its points once it ends. Points that no open buffer tells apart are merged, so
// their number goes with the buffers, not with the run.
#ifndef WARPTALLY_MEMORY_PEAKS_H
#define WARPTALLY_MEMORY_PEAKS_H

#include <stdbool.h>
#include <stdint.h>

// The steps for which a buffer is needed.
struct need {
  uint64_t born;
  uint64_t first; // Zero if it was never used.
  uint64_t last;
};

struct peaks {
  bool is_known; // False if memory ran out.
  uint64_t with_frees_moved;
  uint64_t with_allocations_moved;
  uint64_t busiest_step; // The first at which the latter is reached.
};

// For one that may yet be used.
static inline struct need need_until(struct need need, uint64_t step) {
  return (struct need){need.born, need.first ? need.first : need.born, step};
}

// Before a point is added to a full list, pin what each open buffer has needed so far, and merge.
bool peaks_are_full(void);
void peaks_pin(struct need need);
void peaks_merge(void);
void peaks_add_point(uint64_t step);

// A draft holds only until the next call of peaks_find.
void peaks_add(struct need need, uint64_t bytes, bool is_draft);
struct peaks peaks_find(void);

#endif
