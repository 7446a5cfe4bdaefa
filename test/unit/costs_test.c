// The probes' arithmetic, against the definitions in docs/counts.md written out the slow way.
#include "cpu_warp.h"

#include "probes/costs.h"

enum { TRIALS = 4000 };

static struct {
  uint32_t mask;
  uint32_t size;
  bool is_shared;
  bool is_load;
  uint64_t address[LANES];
} request;
static struct cost costs[LANES];
static bool settled_at_a_glance[LANES];

static bool is_active(uint32_t lane) {
  return request.mask >> lane & 1;
}

static struct cost model_global(void) {
  uint32_t sectors = 0;
  uint32_t bytes = 0;
  for (uint32_t lane = 0; lane < LANES; lane++) {
    bool is_new = is_active(lane);
    for (uint32_t other = 0; other < lane; other++)
      is_new &= !is_active(other) || request.address[other] / 32 != request.address[lane] / 32;
    sectors += is_new;
    bytes += is_active(lane) * request.size;
  }
  uint32_t ideal = (bytes + 31) / 32 < sectors ? (bytes + 31) / 32 : sectors;
  return (struct cost){ideal, sectors - ideal, 0};
}

static bool model_pairs(uint32_t first, uint32_t count, uint32_t distance) {
  for (uint32_t lane = first; lane < first + count; lane++)
    if (is_active(lane) && is_active(lane ^ distance) &&
        request.address[lane] != request.address[lane ^ distance])
      return false;
  return true;
}

static uint32_t model_group(uint32_t first, uint32_t count) {
  uint64_t words[32][LANES];
  uint32_t held[32] = {0};
  uint32_t most = 0;
  for (uint32_t lane = first; lane < first + count; lane++) {
    for (uint32_t byte = 0; is_active(lane) && byte < request.size; byte++) {
      uint64_t word = (request.address[lane] + byte) / 4;
      uint32_t at = 0;
      while (at < held[word % 32] && words[word % 32][at] != word)
        at++;
      words[word % 32][at] = word;
      held[word % 32] += at == held[word % 32];
      most = held[word % 32] > most ? held[word % 32] : most;
    }
  }
  return most;
}

static struct cost model_shared(void) {
  struct cost cost = {0, 0, 0};
  uint32_t narrow = request.size <= 4 ? LANES : 128 / request.size;
  for (uint32_t first = 0, count = 0; first < LANES; first += count) {
    bool doubles = narrow < LANES && request.is_load && first % (2 * narrow) == 0 &&
                   (model_pairs(first, 2 * narrow, 1) || model_pairs(first, 2 * narrow, 2));
    count = doubles ? 2 * narrow : narrow;
    uint32_t wavefronts = model_group(first, count);
    cost.ideal += wavefronts > 0;
    cost.excess += wavefronts - (wavefronts > 0);
  }
  return cost;
}

// Strides, pairs, short rows, reversals and scatter, sometimes with one stray lane, under any mask.
static void invent_request(uint64_t *state, bool is_shared) {
  static const uint32_t strides[] = {0, 1, 1, 1, 2, 3, 8, 32, 33};
  uint32_t masks[] = {~0U,
                      ~0U,
                      ~0U >> random_below(state, 32),
                      ~0U << random_below(state, 32),
                      0x55555555,
                      random_below(state, ~0U) + 1};
  request.mask = masks[random_below(state, sizeof masks / sizeof *masks)];
  request.size = 1U << random_below(state, 5);
  request.is_shared = is_shared;
  request.is_load = random_below(state, 2);
  uint32_t stride = strides[random_below(state, sizeof strides / sizeof *strides)];
  uint32_t shape = random_below(state, 8);
  uint32_t stray = random_below(state, 4 * LANES);
  // The global addresses straddle the point at which a 32-bit sector number wraps around.
  uint64_t start = (is_shared ? 1024 : (1ULL << 37) - 64) +
                   (uint64_t)random_below(state, 2) * random_below(state, 9) * request.size;
  for (uint32_t lane = 0; lane < LANES; lane++) {
    uint32_t places[] = {lane,
                         lane,
                         lane / 2,
                         lane / 4 * 2 + lane % 2,
                         lane / 8 * 40 + lane % 8,
                         31 - lane,
                         random_below(state, 64),
                         lane < 16 ? lane / 2 : lane};
    uint64_t element = lane == stray ? random_below(state, 200) : places[shape] * stride;
    request.address[lane] = start + element * request.size;
  }
}

static void probe(void) {
  uint64_t address = request.address[warp.lane];
  settled_at_a_glance[warp.lane] =
      request.is_shared && is_plainly_ideal(request.mask, (uint32_t)address, request.size);
  costs[warp.lane] = request.is_shared ? shared_cost(request.mask, (uint32_t)address, request.size,
                                                     request.is_load)
                                       : global_cost(request.mask, address, request.size);
}

// Returns whether a glance settled the request.
static bool check_request(void) {
  struct cost expected = request.is_shared ? model_shared() : model_global();
  run_warp(request.mask, probe);
  bool is_settled = settled_at_a_glance[__builtin_ctz(request.mask)];
  for (uint32_t lane = 0; lane < LANES; lane++) {
    if (!is_active(lane))
      continue;
    assert_int_equal(costs[lane].ideal, expected.ideal);
    assert_int_equal(costs[lane].excess, expected.excess);
    assert_int_equal(settled_at_a_glance[lane], is_settled);
  }
  if (is_settled) {
    assert_int_equal(expected.excess, 0);
    assert_int_equal(expected.ideal, (request.size + 3) / 4);
  }
  return is_settled;
}

static unsigned check_space(bool is_shared) {
  uint64_t state = 1;
  unsigned settled = 0;
  for (unsigned trial = 0; trial < TRIALS; trial++) {
    invent_request(&state, is_shared);
    settled += check_request();
  }
  return settled;
}

TEST(sectors_follow_the_definition) {
  check_space(false);
}

TEST(wavefronts_follow_the_definition) {
  unsigned settled = check_space(true);
  assert_in_range(settled, TRIALS / 50, TRIALS / 2);
}

// How many different values the active lanes have; each lane has `count` of them.
static uint32_t model_distinct(uint32_t count, uint64_t (*value)(uint32_t lane, uint32_t which)) {
  uint64_t seen[LANES * 16];
  uint32_t distinct = 0;
  for (uint32_t lane = 0; lane < LANES; lane++) {
    for (uint32_t which = 0; is_active(lane) && which < count; which++) {
      seen[distinct] = value(lane, which);
      uint32_t at = 0;
      while (seen[at] != seen[distinct])
        at++;
      distinct += at == distinct;
    }
  }
  return distinct;
}

static uint64_t address_of(uint32_t lane, uint32_t byte) {
  return request.address[lane] + byte;
}

// Word n of a thread lies in row n of its warp's memory, and the rows hold one word of each lane.
static uint64_t interleaved_sector(uint32_t lane, uint64_t address) {
  return (address / 4 * 4 * LANES + 4ULL * lane + address % 4) / 32;
}

static uint64_t local_sector(uint32_t lane, uint32_t byte) {
  return interleaved_sector(lane, address_of(lane, byte));
}

static uint64_t ideal_local_sector(uint32_t lane, uint32_t byte) {
  return interleaved_sector(lane, byte);
}

static bool differ[LANES];

static void probe_local(void) {
  differ[warp.lane] = lanes_differ(request.mask, (uint32_t)request.address[warp.lane]);
  costs[warp.lane] = local_cost(request.mask, (uint32_t)request.address[warp.lane]);
}

static void probe_constant(void) {
  differ[warp.lane] = lanes_differ(request.mask, (uint32_t)request.address[warp.lane]);
  costs[warp.lane] = constant_cost(request.mask, (uint32_t)request.address[warp.lane]);
}

// The probe's costs, each taken `rows` times, are to be the model's.
static void check_costs(uint32_t rows, uint32_t transactions, uint32_t ideal) {
  for (uint32_t lane = 0; lane < LANES; lane++) {
    if (!is_active(lane))
      continue;
    assert_int_equal(costs[lane].ideal * rows, ideal);
    assert_int_equal(costs[lane].excess * rows, transactions - ideal);
    assert_int_equal(differ[lane], model_distinct(1, address_of) > 1);
    assert_true(differ[lane] || !costs[lane].excess);
  }
}

TEST(local_sectors_follow_the_interleaving) {
  uint64_t state = 2;
  for (unsigned trial = 0; trial < TRIALS / 4; trial++) {
    invent_request(&state, true);
    run_warp(request.mask, probe_local);
    check_costs((request.size + 3) / 4, model_distinct(request.size, local_sector),
                model_distinct(request.size, ideal_local_sector));
  }
}

TEST(a_constant_request_costs_its_distinct_addresses) {
  uint64_t state = 3;
  for (unsigned trial = 0; trial < TRIALS / 4; trial++) {
    invent_request(&state, true);
    run_warp(request.mask, probe_constant);
    check_costs(1, model_distinct(1, address_of), 1);
  }
}

static uint32_t collisions[LANES];

static void probe_collisions(void) {
  uint64_t address = request.address[warp.lane];
  collisions[warp.lane] = count_collisions(request.mask, address, request.size);
  if (request.is_shared && request.size == WORD_BYTES)
    collisions[warp.lane] =
        (request.is_load ? shared_cost(request.mask, (uint32_t)address, WORD_BYTES, false)
                         : serial_cost(request.mask, (uint32_t)address, WORD_BYTES))
            .repeats;
}

TEST(collisions_are_the_lanes_beyond_one_for_each_address) {
  uint64_t state = 4;
  for (unsigned trial = 0; trial < TRIALS / 4; trial++) {
    invent_request(&state, trial % 2);
    run_warp(request.mask, probe_collisions);
    for (uint32_t lane = 0; lane < LANES; lane++)
      if (is_active(lane))
        assert_int_equal(collisions[lane],
                         count_lanes(request.mask) - model_distinct(1, address_of));
  }
}

RUN_TESTS(cmocka_unit_test(sectors_follow_the_definition),
          cmocka_unit_test(wavefronts_follow_the_definition),
          cmocka_unit_test(local_sectors_follow_the_interleaving),
          cmocka_unit_test(a_constant_request_costs_its_distinct_addresses),
          cmocka_unit_test(collisions_are_the_lanes_beyond_one_for_each_address))
