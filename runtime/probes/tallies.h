// How the cost of a request gets to its counters: at once, or through a tally as protocol.h
// describes it. Include warp.h first.
#ifndef WARPTALLY_PROBES_TALLIES_H
#define WARPTALLY_PROBES_TALLIES_H

#include "probes/counters.h"
#include "probes/fields.h"

struct request {
  uint32_t mask;
  uint64_t address;
  uint32_t access;
  uint32_t tolerance; // An excess up to this is mere misalignment, and a misleading example.
  bool has_collisions;
  struct cost cost;
};

WARP_INLINE uint32_t size_of(uint32_t access) {
  return access >> WT_ACCESS_SIZE_SHIFT & WT_ACCESS_FIELD;
}

WARP_INLINE void empty_tally(uint32_t tally, uint32_t times, bool has_collisions,
                             struct place first) {
  ADD_OWN(first, times, field_of(tally, WT_UNEXPECTED), field_of(tally, WT_EXCESS),
          has_collisions ? field_of(tally, WT_COLLISIONS) : 0);
}

// Whether it costs half again its ideal or more. A global atomic whose lanes mostly collide will do
// too, since it tells which buffer they are after.
WARP_INLINE bool is_example(struct request request) {
  bool is_contended = request.has_collisions && request.tolerance &&
                      request.cost.repeats * 2 >= count_lanes(request.mask);
  return ((request.cost.excess * 2 >= request.cost.ideal) &
          (request.cost.excess > request.tolerance)) |
         is_contended;
}

// Returns the tally.
WARP_INLINE uint32_t consider_example(struct request request, uint32_t tally, uint64_t slot) {
  if (__builtin_expect(!(is_example(request) & !(tally & WT_TALLY_HAS_OFFERED)), 1))
    return tally;
  offer_example(request.mask, request.address, slot, request.access >> WT_ACCESS_EXAMPLE_SHIFT);
  return tally | WT_TALLY_HAS_OFFERED;
}

WARP_INLINE void add_at_once(struct request request, struct place first) {
  if (!departure_of(request.cost, request.access))
    return;
  consider_example(request, 0, first.slot);
  if (is_leader(request.mask))
    ADD_OWN(
        first, 1,
        (int32_t)(request.cost.ideal - (request.access >> WT_ACCESS_IDEAL_SHIFT & WT_ACCESS_FIELD)),
        (int32_t)(request.cost.excess - !!(request.access & WT_ACCESS_IS_MISALIGNED)),
        request.has_collisions ? request.cost.repeats : 0);
}

// Adds to the tally of the request's leader. Returns this lane's.
WARP_INLINE uint32_t add_to_tally(uint32_t tally, struct request request, struct place first) {
  tally = consider_example(request, tally, first.slot);
  tally += is_leader(request.mask) ? departure_of(request.cost, request.access) : 0;
  if (__builtin_expect(!is_nearly_full(tally), 1))
    return tally;
  empty_tally(tally, 1, request.has_collisions, first);
  return tally & WT_TALLY_HAS_OFFERED;
}

// The same for requests that each stand for many. Each lane sums up those that it leads.
struct sums {
  int64_t of[WT_COST_COUNTERS];
  uint32_t tally; // Has only WT_TALLY_HAS_OFFERED.
};

WARP_INLINE void add_to_sums(struct sums *sums, struct request request, uint32_t times,
                             uint64_t slot) {
  sums->tally = consider_example(request, sums->tally, slot);
  uint32_t departure = is_leader(request.mask) ? departure_of(request.cost, request.access) : 0;
#pragma unroll
  for (uint32_t field = 0; field < WT_COLLISIONS + request.has_collisions; field++)
    sums->of[field] += (int64_t)field_of(departure, field) * times;
}

WARP_INLINE void empty_sums(const struct sums *sums, struct place first) {
  add_own(first, 1, WT_COST_COUNTERS, sums->of);
}

#endif
