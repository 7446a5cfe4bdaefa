// A tally's packed fields, against three plain sums.
#include "cpu_warp.h"

#include "probes/fields.h"

enum { WALKS = 300, STEPS = 400, MOST_EXPECTED = 16 };

static uint32_t access_expecting(uint32_t ideal, bool is_misaligned, uint32_t other_bits) {
  return ideal << WT_ACCESS_IDEAL_SHIFT | (is_misaligned ? WT_ACCESS_IS_MISALIGNED : 0) |
         (other_bits & ~(uint32_t)EXPECTED);
}

static uint32_t tally_of(const int32_t *sums, bool has_offered) {
  uint32_t tally = has_offered;
  for (uint32_t field = 0; field < WT_COST_COUNTERS; field++)
    tally += (uint32_t)sums[field] << (WT_TALLY_SHIFT + field * WT_TALLY_FIELD_BITS);
  return tally;
}

// Returns whether the tally is due to be emptied.
static bool check_tally(uint32_t tally, const int32_t *sums, bool has_offered) {
  bool is_due = false;
  for (uint32_t field = 0; field < WT_COST_COUNTERS; field++) {
    assert_int_equal(field_of(tally, field), sums[field]);
    is_due |= sums[field] < -TALLY_LIMIT || sums[field] >= TALLY_LIMIT;
  }
  assert_int_equal(is_nearly_full(tally), is_due);
  assert_int_equal(tally & WT_TALLY_HAS_OFFERED, has_offered);
  // A flush skips the others.
  assert_int_equal(tally > WT_TALLY_HAS_OFFERED, sums[0] || sums[1] || sums[2]);
  return is_due;
}

TEST(fields_survive_borrows_and_the_step_past_the_limit) {
  static const int32_t edges[] = {
      -TALLY_LIMIT - LANES, -TALLY_LIMIT - 1, -TALLY_LIMIT,       -1, 0, 1,
      TALLY_LIMIT - 1,      TALLY_LIMIT,      TALLY_LIMIT + LANES};
  enum { EDGES = sizeof edges / sizeof *edges };
  for (uint32_t choice = 0; choice < 2 * EDGES * EDGES * EDGES; choice++) {
    uint32_t rest = choice / 2;
    int32_t sums[] = {edges[rest % EDGES], edges[rest / EDGES % EDGES],
                      edges[rest / EDGES / EDGES]};
    check_tally(tally_of(sums, choice % 2), sums, choice % 2);
  }
}

// Each walk has its own bounds, so that its fields drift up, down or not at all.
TEST(departures_add_up_until_a_field_is_nearly_full) {
  uint64_t state = 1;
  unsigned emptied[2] = {0}; // By whether the ideal was below what is expected.
  for (unsigned walk = 0; walk < WALKS; walk++) {
    uint32_t expected = 1 + random_below(&state, MOST_EXPECTED);
    bool is_misaligned = random_below(&state, 2);
    bool has_offered = random_below(&state, 2);
    uint32_t access = access_expecting(expected, is_misaligned, random_below(&state, ~0U));
    uint32_t bounds[WT_COST_COUNTERS];
    for (uint32_t field = 0; field < WT_COST_COUNTERS; field++)
      bounds[field] = LANES >> random_below(&state, 6);
    uint32_t tally = has_offered;
    int32_t sums[WT_COST_COUNTERS] = {0};
    for (unsigned step = 0; step < STEPS; step++) {
      struct cost cost = {1 + random_below(&state, bounds[0]), random_below(&state, bounds[1]),
                          random_below(&state, bounds[2])};
      tally += departure_of(cost, access);
      sums[WT_UNEXPECTED] += (int32_t)cost.ideal - (int32_t)expected;
      sums[WT_EXCESS] += (int32_t)cost.excess - is_misaligned;
      sums[WT_COLLISIONS] += (int32_t)cost.repeats;
      if (!check_tally(tally, sums, has_offered))
        continue;
      emptied[sums[WT_UNEXPECTED] < 0]++;
      tally = has_offered;
      sums[0] = sums[1] = sums[2] = 0;
    }
  }
  assert_true(emptied[0] > WALKS && emptied[1] > WALKS);
}

RUN_TESTS(cmocka_unit_test(fields_survive_borrows_and_the_step_past_the_limit),
          cmocka_unit_test(departures_add_up_until_a_field_is_nearly_full))
