// The costs of requests in which lanes take turns: atomics in shared memory, and cp.async. What
// each side is blamed for is ours to define; test/gpu/traffic.test has the sums from a GPU.
#include "cpu_warp.h"

#include "probes/async_costs.h"

enum { TRIALS = 500, SOURCE_START = 4096 };
enum kind { ATOMIC, CACHED_TARGET, UNCACHED_SOURCE, UNCACHED_TARGET, KINDS };

static struct {
  enum kind kind;
  uint32_t mask;
  uint32_t size;
  uint32_t target[LANES];
  uint64_t source[LANES];
} request;
static struct cost costs[LANES];

static struct cost cost_for(uint32_t target, uint64_t source) {
  switch (request.kind) {
  case ATOMIC:
    return serial_cost(request.mask, target, request.size);
  case CACHED_TARGET:
    return cached_target_cost(request.mask, target, source, request.size);
  case UNCACHED_SOURCE:
    return uncached_source_cost(request.mask, source, target);
  default:
    return uncached_target_cost(request.mask, target, source);
  }
}

static void probe(void) {
  costs[warp.lane] = cost_for(request.target[warp.lane], request.source[warp.lane]);
}

// A full warp, in which lane i has elements `start + i * step` of the target and `i * source_step`
// of the source.
static void check(enum kind kind, uint32_t size, uint32_t start, uint32_t step,
                  uint32_t source_step, uint32_t ideal, uint32_t excess) {
  request.kind = kind;
  request.mask = ~0U;
  request.size = size;
  for (uint32_t lane = 0; lane < LANES; lane++) {
    request.target[lane] = (start + lane * step) * size;
    request.source[lane] = SOURCE_START + lane * source_step * size;
  }
  run_warp(request.mask, probe);
  assert_int_equal(costs[0].ideal, ideal);
  assert_int_equal(costs[0].excess, excess);
}

TEST(lanes_at_one_address_are_no_bank_conflict) {
  check(ATOMIC, 4, 0, 1, 0, 1, 0);
  check(ATOMIC, 4, 5, 0, 0, 32, 0);
  check(ATOMIC, 4, 0, 32, 0, 1, 31);
  check(ATOMIC, 8, 0, 2, 0, 2, 2);
}

TEST(a_target_is_not_blamed_for_its_source) {
  check(CACHED_TARGET, 4, 0, 1, 8, 8, 0);
  check(CACHED_TARGET, 4, 0, 8, 1, 1, 7);
  check(CACHED_TARGET, 4, 0, 8, 8, 8, 0);
  check(CACHED_TARGET, 4, 0, 8, 4, 4, 4);
  check(UNCACHED_TARGET, 16, 0, 1, 1, 4, 0);
  check(UNCACHED_TARGET, 16, 0, 1, 8, 32, 0);
  check(UNCACHED_TARGET, 16, 0, 8, 1, 4, 28);
}

TEST(a_source_is_not_blamed_for_its_target) {
  check(UNCACHED_SOURCE, 16, 0, 1, 1, 16, 0);
  check(UNCACHED_SOURCE, 16, 1, 1, 1, 32, 0);
  check(UNCACHED_SOURCE, 16, 0, 1, 2, 16, 16);
}

// The fields of a tally rely on this.
TEST(lanes_agree_on_a_cost_that_is_at_most_their_number) {
  uint64_t state = 5;
  for (unsigned trial = 0; trial < TRIALS; trial++) {
    request.kind = trial % KINDS;
    request.mask = random_below(&state, 2) ? ~0U : random_below(&state, ~0U) + 1;
    request.size = request.kind >= UNCACHED_SOURCE ? 16 : 4U << random_below(&state, 3);
    uint32_t targets = 1U << random_below(&state, 9);
    uint32_t sources = 1U << random_below(&state, 9);
    for (uint32_t lane = 0; lane < LANES; lane++) {
      request.target[lane] = random_below(&state, targets) * request.size;
      request.source[lane] = SOURCE_START + random_below(&state, sources) * request.size;
    }
    run_warp(request.mask, probe);
    struct cost first = costs[__builtin_ctz(request.mask)];
    assert_in_range(first.ideal, 1, count_lanes(request.mask));
    assert_in_range(first.excess, 0, count_lanes(request.mask) - first.ideal);
    for (uint32_t lane = 0; lane < LANES; lane++)
      if (request.mask >> lane & 1)
        assert_memory_equal(&costs[lane], &first, sizeof first);
  }
}

RUN_TESTS(cmocka_unit_test(lanes_at_one_address_are_no_bank_conflict),
          cmocka_unit_test(a_target_is_not_blamed_for_its_source),
          cmocka_unit_test(a_source_is_not_blamed_for_its_target),
          cmocka_unit_test(lanes_agree_on_a_cost_that_is_at_most_their_number))
