// Which launches are drawn, and the estimates and intervals of made-up programs.
#include "testing.h"

#include "launch/estimate.h"
#include <stdlib.h>

enum { LAUNCHES = 1000, SEEDS = 1000 };

struct work {
  uint64_t warps;
  uint64_t value;
};

typedef struct work program(uint64_t number);

struct outcome {
  uint64_t counted;
  uint64_t sampled;
  double exact;
  double estimate;
  double margin;
};

// Counts arrive at once, but those of launches after `last_arrival` never do.
static struct outcome run(program *launch, uint64_t launches, uint64_t seed,
                          uint64_t last_arrival) {
  struct schedule schedule = {0};
  struct pace pace = {0};
  struct estimate *estimate = estimate_create(1);
  struct outcome outcome = {0};
  uint64_t value = 0;
  uint64_t margin = 0;
  struct totals totals = {0, &value, &margin};
  for (uint64_t number = 1; number <= launches; number++) {
    struct work work = launch(number);
    outcome.exact += (double)work.value;
    pace.warps += work.warps;
    if (schedule_uncounted_ahead(&schedule, number - 1))
      continue;
    struct draw draw = schedule_draw(&schedule, sampling_seed(seed), number,
                                     (struct outlook){number, number, pace_density(&pace)});
    if (!draw.weight || number > last_arrival)
      continue;
    outcome.counted++;
    value += draw.weight * work.value;
    totals.warps += draw.weight * work.warps;
    pace_note_difference(
        &pace, estimate_add(estimate, (struct observation){draw, work.warps, &work.value}));
  }
  estimate_settle(estimate, launches, &totals);
  outcome.sampled =
      (uint64_t)((double)launches * estimate_margins(estimate, &schedule, launches, &totals));
  outcome.estimate = (double)value * (double)pace.warps / (double)totals.warps;
  outcome.margin = (double)margin * (double)pace.warps / (double)totals.warps;
  free(estimate);
  return outcome;
}

static struct work steady(uint64_t number) {
  uint64_t warps = 64 + number * 37 % 64;
  return (struct work){warps, 7 * warps};
}

static struct work shrinking(uint64_t number) {
  return (struct work){64, (LAUNCHES + 1 - number) * (LAUNCHES + 1 - number)};
}

static struct work alternating(uint64_t number) {
  return (struct work){64, number % 2 ? 100 : 1000};
}

static struct work every_third(uint64_t number) {
  return (struct work){64, number % 3 ? 100 : 1000};
}

static struct work every_fourth(uint64_t number) {
  return (struct work){64, number % 4 ? 100 : 1000};
}

static struct work every_tenth(uint64_t number) {
  return (struct work){64, number % 10 ? 100 : 1000};
}

static struct work seldom_idle(uint64_t number) {
  return (struct work){64, number % 20 ? 1000 : 0};
}

static struct work stepping(uint64_t number) {
  return (struct work){64, number < 600 ? 100 : 500};
}

static struct work heavy_start(uint64_t number) {
  return (struct work){64, number > 1 ? 100 : 100000};
}

// As a kernel whose threads stride over a fixed amount of data.
static struct work whatever_the_grid(uint64_t number) {
  return (struct work){steady(number).warps, 1000};
}

TEST(each_launch_is_stood_for_once) {
  for (uint64_t seed = 0; seed < 20; seed++) {
    struct schedule schedule = {0};
    uint64_t state = seed;
    uint64_t weights = 0;
    uint64_t number = 0;
    while (number < 20000 || number < schedule.planned) {
      uint64_t ahead = schedule_uncounted_ahead(&schedule, number++);
      struct outlook outlook = {number, number, 1 + random_below(&state, 3)};
      uint64_t weight = schedule_draw(&schedule, seed, number, outlook).weight;
      assert_false(ahead && weight);
      assert_true(number > 3 || weight == number % 2);
      weights += weight;
      assert_int_equal(schedule_drawn(&schedule, number), weights);
    }
    assert_int_equal(weights, number);
  }
}

TEST(a_long_run_is_still_sampled) {
  struct schedule schedule = {0};
  schedule_draw(&schedule, 0, 2, (struct outlook){1ULL << 40, 1ULL << 40, 1});
  assert_int_equal(schedule.planned, 1 + PARITIES * MOST_WEIGHT);
  assert_int_not_equal(schedule.draws[0].number, 2);
}

// Prints the figures of the table in docs/sampling.md.
TEST(intervals_cover_and_estimates_are_unbiased) {
  static const struct {
    const char *name;
    program *launch;
    double widest; // The mean margin, as a share of the exact count.
    bool is_promised;
  } cases[] = {{"steady", steady, 0.15, true},
               {"shrinking", shrinking, 0.2, true},
               {"stepping", stepping, 0.6, true},
               {"heavy start", heavy_start, 0.1, true},
               {"whatever the grid", whatever_the_grid, 0.2, true},
               {"seldom idle", seldom_idle, 0.25, true},
               {"alternating", alternating, 0.1, true},
               {"every third", every_third, 0.75, true},
               {"every fourth", every_fourth, 0.75, true},
               {"every tenth", every_tenth, 1.05, false}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    unsigned covered = 0;
    double counted = 0;
    double estimates = 0;
    double margins = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
      struct outcome got = run(cases[i].launch, LAUNCHES, seed, LAUNCHES);
      assert_int_equal(got.sampled, LAUNCHES);
      assert_in_range(got.counted, 17, 34);
      covered += got.estimate - got.margin <= got.exact && got.exact <= got.estimate + got.margin;
      counted += (double)got.counted / SEEDS;
      estimates += got.estimate / got.exact / SEEDS;
      margins += got.margin / got.exact / SEEDS;
    }
    print_message("%-18s counted %.0f, margin %.0f%%, covered %.1f%%\n", cases[i].name, counted,
                  100 * margins, 100.0 * covered / SEEDS);
    assert_true(!cases[i].is_promised || covered >= SEEDS * 95 / 100);
    assert_float_equal(estimates, 1, 0.03);
    assert_true(margins < cases[i].widest);
  }
}

TEST(steady_and_alternating_work_is_estimated_exactly) {
  for (uint64_t launches = 6; launches < 300; launches++) {
    struct outcome got = run(steady, launches, launches, launches);
    assert_true(got.estimate == got.exact && got.margin > 0);
    got = run(alternating, launches, launches, launches);
    assert_true(got.estimate == got.exact && got.margin > 0);
  }
}

TEST(launches_that_differ_more_are_counted_more) {
  uint64_t of_steady = run(steady, LAUNCHES, 0, LAUNCHES).counted;
  uint64_t of_shrinking = run(shrinking, LAUNCHES, 0, LAUNCHES).counted;
  assert_in_range(of_steady, 17, 22);
  assert_true(of_shrinking > of_steady + 5);
  assert_true(run(alternating, LAUNCHES, 0, LAUNCHES).counted > of_shrinking);

  struct pace pace = {0};
  pace_note_inputs(&pace, 5);
  pace_note_inputs(&pace, 5);
  assert_true(pace_density(&pace) == 1);
  pace_note_inputs(&pace, 6);
  assert_true(pace_density(&pace) > 1);
}

TEST(margins_speak_only_for_launches_that_were_sampled) {
  for (uint64_t launches = 1; launches <= 3; launches++)
    assert_int_equal(run(steady, launches, 0, launches).sampled, 0);
  assert_int_equal(run(steady, LAUNCHES, 0, 1).sampled, 0);
  assert_in_range(run(steady, LAUNCHES, 0, 100).sampled, 50, 400);
}

RUN_TESTS(cmocka_unit_test(each_launch_is_stood_for_once),
          cmocka_unit_test(a_long_run_is_still_sampled),
          cmocka_unit_test(intervals_cover_and_estimates_are_unbiased),
          cmocka_unit_test(steady_and_alternating_work_is_estimated_exactly),
          cmocka_unit_test(launches_that_differ_more_are_counted_more),
          cmocka_unit_test(margins_speak_only_for_launches_that_were_sampled))
