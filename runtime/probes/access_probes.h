// The probes of memory accesses. `access` is as protocol.h describes it.
#ifndef WARPTALLY_PROBES_ACCESS_PROBES_H
#define WARPTALLY_PROBES_ACCESS_PROBES_H

#include "probes/async_costs.h"
#include "probes/tallies.h"

OUT_OF_LINE void wt_probe_flush_costs(uint32_t tally, uint32_t times, PLACE_PARAMETERS) {
  empty_tally(tally, times, true, PLACE);
}

WARP_INLINE struct request global_request(uint32_t mask, uint64_t address, uint32_t access,
                                          bool is_atomic) {
  struct cost cost = global_cost(mask, address, size_of(access));
  cost.repeats = is_atomic ? count_collisions(mask, address, size_of(access)) : 0;
  return (struct request){mask, address, access, 1, is_atomic, cost};
}

WARP_INLINE struct request shared_request(uint32_t mask, uint32_t address, uint32_t access,
                                          uint32_t width, bool is_atomic, bool is_serial) {
  struct cost cost = {width / WORD_BYTES, 0, 0};
  if (is_serial)
    cost = serial_cost(mask, address, width);
  else if (is_atomic || !is_plainly_ideal(mask, address, width))
    cost = shared_cost(mask, address, width, access & WT_ACCESS_MAY_PAIR);
  if (!is_atomic)
    cost.repeats = 0;
  else if (size_of(access) != WORD_BYTES)
    cost.repeats = count_collisions(mask, address, size_of(access));
  return (struct request){mask, address, access, 0, is_atomic, cost};
}

WARP_INLINE struct request plain_request(uint32_t mask, uint64_t address, uint32_t access,
                                         struct cost cost) {
  return (struct request){mask, address, access, 0, false, cost};
}

WARP_INLINE bool is_parameter(const void *pointer) {
  uint32_t inside = 0;
  __asm__("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
          : "=r"(inside)
          : "l"(pointer));
  return inside;
}

// Constant memory and a kernel's parameters are mapped inside the global window. A generic load
// reads a parameter as it does global memory.
WARP_INLINE enum wt_space space_of(const void *pointer) {
  bool is_constant = __nvvm_isspacep_const(pointer);
  if ((__nvvm_isspacep_global(pointer) & !is_constant) | is_parameter(pointer))
    return WT_GLOBAL;
  if (__nvvm_isspacep_shared(pointer))
    return WT_SHARED;
  return __nvvm_isspacep_local(pointer) ? WT_LOCAL : is_constant ? WT_CONSTANT : WT_SPACES;
}

// For the lanes of `mask`, which all point into `space`. Nothing is expected of their cost.
WARP_INLINE void count_elsewhere(uint32_t mask, uint64_t address, uint32_t access, uint32_t times,
                                 enum wt_space space, uint32_t width, bool is_atomic,
                                 bool is_serial, struct place first) {
  struct place own = place_at(first, space * WT_SPACE_COUNTERS);
  count_fork(mask, mask, times, space == WT_SPACES ? own : place_at(own, WT_SPACE_PASSAGE));
  access &= ~EXPECTED;
  access += space << WT_ACCESS_EXAMPLE_SHIFT;
  uint32_t low = (uint32_t)address;
  struct request request = plain_request(mask, low, access, (struct cost){0, 0, 0});
  if (space == WT_SHARED)
    request = shared_request(mask, (uint32_t)(uint64_t)(__gpu_local void *)(void *)address, access,
                             width, is_atomic, is_serial);
  else if (space == WT_LOCAL)
    request.cost = local_cost(mask, low);
  else if (space == WT_CONSTANT)
    request.cost = constant_cost(mask, low);
  struct sums sums = {{0}, 0};
  add_to_sums(&sums, request, times, first.slot);
  empty_sums(&sums, own);
}

// Counts the lanes of a generic pointer that point elsewhere than to global memory. Returns the
// others to those, and zero to these.
WARP_INLINE uint32_t sort_out(uint32_t mask, uint64_t address, uint32_t access, uint32_t times,
                              uint32_t width, bool is_atomic, bool is_serial, struct place first) {
  enum wt_space space = space_of((const void *)address);
  uint32_t global = warp_ballot(mask, space == WT_GLOBAL);
  if (space == WT_GLOBAL)
    return global;
  count_fork(mask ^ global, mask, times, place_at(first, WT_SPACE_PASSAGE));
  count_elsewhere(warp_match(mask ^ global, space), address, access, times, space, width, is_atomic,
                  is_serial, first);
  return 0;
}

// Makes two probes of `request`, an expression in `lanes`, which are the part of `mask` that
// `choice` gives. They take the parameters that follow, and a place.
#define PROBES(name, choice, request, ...)                                                         \
  OUT_OF_LINE void wt_probe_##name(__VA_ARGS__, uint32_t access, PLACE_PARAMETERS) {               \
    uint32_t mask = warp_active(), times = 1, lanes = choice;                                      \
    (void)times;                                                                                   \
    if (lanes)                                                                                     \
      add_at_once(request, PLACE);                                                                 \
  }                                                                                                \
  OUT_OF_LINE uint32_t wt_probe_tally_##name(uint32_t tally, __VA_ARGS__, uint32_t access,         \
                                             PLACE_PARAMETERS) {                                   \
    uint32_t mask = warp_active(), times = 1, lanes = choice;                                      \
    (void)times;                                                                                   \
    return lanes ? add_to_tally(tally, request, PLACE) : tally;                                    \
  }

// The third, a sweep, counts all the requests of a loop, after it. `start` is the first address,
// which moves by `step` in each trip, and each lane took part in the first `trips`. The cost
// repeats as soon as the steps add up to a sector, so no more than that many requests are probed
// for each set of lanes.
#define PROBES_AND_SWEEP(name, type, choice, request)                                              \
  PROBES(name, choice, request, type address)                                                      \
  OUT_OF_LINE void wt_probe_sweep_##name(uint32_t trips, type start, uint32_t step,                \
                                         uint32_t access, PLACE_PARAMETERS) {                      \
    uint32_t period = SECTOR_BYTES >> __builtin_ctz(step | SECTOR_BYTES);                          \
    struct sums sums = {{0}, 0};                                                                   \
    for (uint32_t trip = 0, phase = 0, until = 0; trip < trips;) {                                 \
      uint32_t mask = warp_active();                                                               \
      if (!phase)                                                                                  \
        until = warp_least(mask, trips);                                                           \
      type address = start + trip * step % SECTOR_BYTES;                                           \
      uint32_t times = ((until - trip - 1) >> warp_highest(period)) + 1, lanes = choice;           \
      if (lanes)                                                                                   \
        add_to_sums(&sums, request, times, slot);                                                  \
      if (++trip == until || ++phase == period) {                                                  \
        trip = until;                                                                              \
        phase = 0;                                                                                 \
      }                                                                                            \
    }                                                                                              \
    empty_sums(&sums, PLACE);                                                                      \
  }
#define ALL_LANES (__builtin_assume(mask), mask)
#define SPACE_PROBES(name, type, request) PROBES_AND_SWEEP(name, type, ALL_LANES, request)

SPACE_PROBES(global, uint64_t, global_request(lanes, address, access, false))
SPACE_PROBES(global_atomic, uint64_t, global_request(lanes, address, access, true))
SPACE_PROBES(local, uint32_t, plain_request(lanes, address, access, local_cost(lanes, address)))
SPACE_PROBES(constant, uint32_t,
             plain_request(lanes, address, access, constant_cost(lanes, address)))

#define SHARED_PROBES(name, width, is_atomic, is_serial)                                           \
  SPACE_PROBES(name, uint32_t,                                                                     \
               shared_request(lanes, address, access, width, is_atomic, is_serial))                \
  PROBES_AND_SWEEP(generic_##name, uint64_t,                                                       \
                   sort_out(mask, address, access, times, width, is_atomic, is_serial, PLACE),     \
                   global_request(lanes, address, access, is_atomic))

// The costs of cp.async depend on its other address too.
#define COPY_PROBE(name, type, tolerance, cost)                                                    \
  PROBES(name, ALL_LANES, ((struct request){lanes, address, access, tolerance, false, cost}),      \
         type address, uint64_t other)

// One function for each width, so that its loops are unrolled.
#define WIDTH_PROBES(width)                                                                        \
  SHARED_PROBES(shared##width, width, false, false)                                                \
  SHARED_PROBES(combined##width, width, true, false)                                               \
  SHARED_PROBES(serial##width, width, true, true)                                                  \
  COPY_PROBE(cached_target##width, uint32_t, 0, cached_target_cost(mask, address, other, width))
WIDTH_PROBES(4)
WIDTH_PROBES(8)
WIDTH_PROBES(16)
COPY_PROBE(uncached_source, uint64_t, 1, uncached_source_cost(mask, address, (uint32_t)other))
COPY_PROBE(uncached_target, uint32_t, 0, uncached_target_cost(mask, address, other))

// Counts nothing. If this is zero, no subset of the lanes has a conflict at these words either.
OUT_OF_LINE uint32_t wt_probe_has_conflicts(uint32_t address) {
  uint32_t mask = warp_active();
  return !is_plainly_ideal(mask, address, WORD_BYTES) &&
         shared_cost(mask, address, WORD_BYTES, false).excess;
}

#endif
