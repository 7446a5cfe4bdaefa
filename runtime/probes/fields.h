// The arithmetic of a tally's fields, which protocol.h describes. Include warp.h first.
#ifndef WARPTALLY_PROBES_FIELDS_H
#define WARPTALLY_PROBES_FIELDS_H

#include "probes/costs.h"
#include "probes/protocol.h"

enum {
  EXPECTED = WT_ACCESS_FIELD << WT_ACCESS_IDEAL_SHIFT | WT_ACCESS_IS_MISALIGNED,
  ONE_IN_EACH = (1 | 1 << WT_TALLY_FIELD_BITS | 1 << 2 * WT_TALLY_FIELD_BITS) << WT_TALLY_SHIFT,
  // A tally is emptied once a field is this far from zero, which is half of what it can hold.
  TALLY_LIMIT = 1 << (WT_TALLY_FIELD_BITS - 2),
};

// How a cost differs from what `access` expects, as a tally.
WARP_INLINE uint32_t departure_of(struct cost cost, uint32_t access) {
  uint32_t own =
      cost.ideal + (cost.excess << WT_TALLY_FIELD_BITS) + (cost.repeats << 2 * WT_TALLY_FIELD_BITS);
  return (own << WT_TALLY_SHIFT) - (access & EXPECTED);
}

WARP_INLINE bool is_nearly_full(uint32_t tally) {
  return (tally + (uint32_t)ONE_IN_EACH * TALLY_LIMIT) & (uint32_t)ONE_IN_EACH * 2 * TALLY_LIMIT;
}

// A negative field has borrowed from the next, which rounding gives back.
WARP_INLINE int32_t field_of(uint32_t tally, enum wt_cost_counter field) {
  uint32_t shift = WT_TALLY_SHIFT + field * WT_TALLY_FIELD_BITS;
  uint32_t rounded = tally + (field == WT_UNEXPECTED ? 0 : 1U << (shift - 1));
  return (int32_t)(rounded << (32 - WT_TALLY_FIELD_BITS - shift)) >> (32 - WT_TALLY_FIELD_BITS);
}

#endif
