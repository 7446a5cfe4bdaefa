// The device code that the pass inlines into twins. It is compiled to bitcode and embedded in the
// plugin; pass/device/ProbeLibrary.h is the caller's view of it.
#include "probes/warp.h"

#include "abi/abi.h"
#include "probes/async_costs.h"
#include "probes/costs.h"

enum { WARPS_PER_SM = 64 }; // at most

// The condition is a predicate of the instruction, so that the caller's blocks stay whole.
WARP_INLINE void add_to_counter_if(bool wanted, uint64_t counter, uint64_t amount) {
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p red.global.add.u64 [%1], %2; }"
                   :
                   : "r"((uint32_t)wanted), "l"(counter), "l"(amount));
}

// A plain load, which may give an old value from this SM's cache.
WARP_INLINE uint32_t peek(__gpu_global const uint32_t *word) {
  uint32_t value = 0;
  __asm__ volatile("ld.global.u32 %0, [%1];" : "=r"(value) : "l"(word));
  return value;
}

WARP_INLINE void raise_to(__gpu_global void *word, uint64_t value) {
  __asm__ volatile("red.global.max.u64 [%0], %1;" : : "l"(word), "l"(value));
}

WARP_INLINE uint32_t is_parameter(void *pointer) {
  uint32_t inside = 0;
  __asm__("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
          : "=r"(inside)
          : "l"(pointer));
  return inside;
}

// The memory probes return two 32-bit results in one value.
WARP_INLINE uint64_t pack(uint32_t low, uint32_t high) {
  return (uint64_t)high << 32 | low;
}

WARP_INLINE uint64_t pack_cost(struct cost cost) {
  return pack(cost.ideal, cost.excess);
}

uint32_t wt_probe_mask(void) {
  return (uint32_t)__gpu_lane_mask();
}

uint32_t wt_probe_ballot(uint32_t mask, uint32_t vote) {
  return warp_ballot(mask, vote);
}

uint32_t wt_probe_is_shared(void *pointer) {
  return __nvvm_isspacep_shared(pointer);
}

uint32_t wt_probe_is_local(void *pointer) {
  return __nvvm_isspacep_local(pointer);
}

// Constant memory and a kernel's parameters are mapped inside the global window. A generic load
// reads a parameter as it does global memory.
uint32_t wt_probe_is_constant(void *pointer) {
  return __nvvm_isspacep_const(pointer) & !is_parameter(pointer);
}

uint32_t wt_probe_is_global(void *pointer) {
  return (__nvvm_isspacep_global(pointer) & !__nvvm_isspacep_const(pointer)) |
         is_parameter(pointer);
}

uint64_t wt_probe_glance_global(uint32_t mask, uint64_t address, uint32_t size,
                                uint32_t only_full) {
  struct glance glance = glance_at_global(mask, address, size, only_full);
  return pack(glance.is_settled, glance.pays);
}

uint64_t wt_probe_glance_shared(uint32_t mask, uint32_t address, uint32_t size, uint32_t is_load,
                                uint32_t only_full) {
  struct glance glance = glance_at_shared(mask, address, size, is_load, only_full);
  return pack(glance.is_settled, glance.pays);
}

uint64_t wt_probe_global(uint32_t mask, uint64_t address, uint32_t size) {
  return pack_cost(global_cost(mask, address, size));
}

// One function for each width, so that its loops are unrolled.
#define SHARED_PROBES(size)                                                                        \
  uint64_t wt_probe_shared##size(uint32_t mask, uint32_t address, uint32_t is_load) {              \
    return pack_cost(shared_cost(mask, address, size, is_load));                                   \
  }                                                                                                \
  uint64_t wt_probe_serial##size(uint32_t mask, uint32_t address) {                                \
    return pack_cost(serial_cost(mask, address, size));                                            \
  }                                                                                                \
  uint64_t wt_probe_cached_target##size(uint32_t mask, uint32_t target, uint64_t source) {         \
    return pack_cost(cached_target_cost(mask, target, source, size));                              \
  }
SHARED_PROBES(4)
SHARED_PROBES(8)
SHARED_PROBES(16)

uint64_t wt_probe_uncached_source(uint32_t mask, uint64_t source, uint64_t target) {
  return pack_cost(uncached_source_cost(mask, source, (uint32_t)target));
}

uint64_t wt_probe_uncached_target(uint32_t mask, uint32_t target, uint64_t source) {
  return pack_cost(uncached_target_cost(mask, target, source));
}

uint64_t wt_probe_local(uint32_t mask, uint32_t address) {
  return pack_cost(local_cost(mask, address));
}

uint64_t wt_probe_constant(uint32_t mask, uint32_t address) {
  return pack_cost(constant_cost(mask, address));
}

uint32_t wt_probe_leads_quarter(uint32_t mask) {
  return leads_quarter(mask);
}

uint32_t wt_probe_idle_quarters(uint32_t mask) {
  return WT_WARP_SIZE / QUARTER_LANES - active_quarters(mask);
}

uint32_t wt_probe_first_lanes(uint32_t mask, uint64_t address, uint32_t size) {
  return first_lanes(mask, address, size);
}

// For words of shared memory, whose first lanes are known already.
uint64_t wt_probe_words(uint32_t mask, uint32_t address, uint32_t first) {
  return pack_cost(cost_of_distinct(mask, group_of(WORD_BYTES, WT_WARP_SIZE), address, first));
}

// Records this request if it costs half again its ideal or more, and no other has been recorded. An
// excess within the tolerance is mere misalignment, and would be a misleading example.
void wt_probe_example(uint32_t mask, uint32_t ideal, uint32_t excess, uint32_t tolerance,
                      uint64_t address, __gpu_global struct wt_example *example) {
  if (excess * 2 < ideal || excess <= tolerance)
    return;
  if (__builtin_expect(warp_all(mask, peek(&example->mask)), 1))
    return;
  // Of the warps that get here at once, the one with the highest ticket wins every word. None may
  // ask an atomic who won: ptxas takes a loop that reads an atomic's result for a spin lock, and
  // lets its lanes drift apart, which the untouched kernel's would not.
  uint32_t ticket =
      (uint32_t)__nvvm_read_ptx_sreg_smid() * WARPS_PER_SM + __nvvm_read_ptx_sreg_warpid();
  if (is_leader(mask))
    raise_to(example, pack(mask, ticket));
  if (peek(&example->ticket) <= ticket)
    raise_to(&example->address[warp_lane()],
             (uint64_t)ticket << WT_ADDRESS_BITS | wt_example_address(address));
}

// Both give 1 unless all lanes have the same value.
uint32_t wt_probe_branch(uint32_t mask, uint32_t taken) {
  return !__nvvm_vote_uni_sync(mask, taken);
}

uint32_t wt_probe_differs(uint32_t mask, uint32_t value) {
  return lanes_differ(mask, value);
}

// This lane's part of an amount that is at most the number of active lanes. Tallies grow by these
// parts, so one overflows only when its thread has passed the site 2^32 times.
uint32_t wt_probe_part(uint32_t mask, uint32_t amount) {
  return count_lanes(mask & warp_lanes_below()) < amount;
}

// The same for an amount that is 0 or 1.
uint32_t wt_probe_part_of_one(uint32_t mask, uint32_t amount) {
  return is_leader(mask) ? amount : 0;
}

// The address of this SM's counters.
uint64_t wt_probe_shard(uint64_t slot, uint64_t offset, uint32_t shard_mask, uint32_t shard_bytes) {
  uint32_t shard_offset = ((uint32_t)__nvvm_read_ptx_sreg_smid() & shard_mask) * shard_bytes;
  return slot + offset + shard_offset;
}

// Adds an amount that is the same in every lane, once. The other lanes are given a zero, or ptxas
// would see a uniform atomic and wrap it in its own, needless election of a leader.
void wt_probe_count(uint32_t mask, uint64_t counter, uint32_t amount) {
  uint32_t own = is_leader(mask) ? amount : 0;
  add_to_counter_if(own, counter, own);
}

// Adds up the lanes' tallies. One that is too large for a 32-bit sum goes in by itself.
void wt_probe_flush(uint32_t mask, uint64_t counter, uint32_t tally) {
  uint32_t small = tally <= UINT32_MAX / WT_WARP_SIZE ? tally : 0;
  uint32_t sum = warp_sum(mask, small);
  uint64_t amount = (uint64_t)(tally - small) + (is_leader(mask) ? sum : 0);
  add_to_counter_if(amount, counter, amount);
}

// Counts the warp if any of its tallies is not zero.
void wt_probe_flush_any(uint32_t mask, uint64_t counter, uint32_t tally) {
  wt_probe_count(mask, counter, !warp_all(mask, !tally));
}
