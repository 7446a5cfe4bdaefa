// The estimate is a ratio: the weighted values over the weighted warps. Each stratum has one draw,
// so its variance is taken from the differences between neighbouring draws of one parity, which
// errs on the high side where there is a trend.
#include "launch/estimate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct latest {
  struct draw draw; // Zeros until there is one.
  uint64_t warps;
  uint64_t *values;
  uint64_t arrived; // The weight of all observations of this parity.
};

// Of one value's differences.
struct spread {
  // Weighted sums of their products, with themselves and with those of the warps.
  double own;
  double with_warps;
  double largest_rise; // For each warp.
};

struct estimate {
  size_t value_count;
  uint64_t observations;
  uint64_t weighted_warps;
  double exposure; // Of all observations.
  struct latest latest[PARITIES];
  // Of the differences.
  double compared_exposure;
  double squared_exposure;
  double warps_spread;
  struct spread spreads[];
};

// A draw adds this many times the variance of one launch to that of the total.
static double exposure_of(uint64_t weight) {
  return (double)weight * ((double)weight - 1);
}

struct estimate *estimate_create(size_t value_count) {
  struct estimate *estimate = calloc(
      1, sizeof *estimate + value_count * (sizeof(struct spread) + PARITIES * sizeof(uint64_t)));
  if (!estimate)
    return NULL;
  estimate->value_count = value_count;
  for (size_t parity = 0; parity < PARITIES; parity++)
    estimate->latest[parity].values =
        (uint64_t *)(estimate->spreads + value_count) + parity * value_count;
  return estimate;
}

static const struct latest *latest_of_all(const struct estimate *estimate) {
  return &estimate->latest[estimate->latest[1].draw.number > estimate->latest[0].draw.number];
}

static double difference_between(const struct latest *latest, struct observation observation,
                                 size_t value_count) {
  double apart = 0;
  double together = 0;
  for (size_t i = 0; i < value_count; i++) {
    double before = (double)latest->values[i] * (double)observation.warps;
    double now = (double)observation.values[i] * (double)latest->warps;
    apart += fabs(now - before);
    together += now + before;
  }
  return together > 0 ? apart / together : 0;
}

static void compare(struct estimate *estimate, const struct latest *neighbour,
                    struct observation observation, bool is_of_one_parity) {
  double exposure = exposure_of(observation.draw.weight);
  double warps = (double)observation.warps - (double)neighbour->warps;
  estimate->compared_exposure += exposure;
  estimate->squared_exposure += exposure * exposure;
  estimate->warps_spread += exposure * warps * warps;
  for (size_t i = 0; i < estimate->value_count; i++) {
    struct spread *spread = &estimate->spreads[i];
    double now = (double)observation.values[i];
    double before = (double)neighbour->values[i];
    spread->own += exposure * (now - before) * (now - before);
    spread->with_warps += exposure * (now - before) * warps;
    double rise = now / (double)observation.warps - before / (double)neighbour->warps;
    if (is_of_one_parity)
      spread->largest_rise = fmax(spread->largest_rise, rise);
  }
}

double estimate_add(struct estimate *estimate, struct observation observation) {
  const struct latest *before = latest_of_all(estimate);
  struct latest *own = &estimate->latest[observation.draw.number % PARITIES];
  double difference = difference_between(before, observation, estimate->value_count);
  // The first launch is often unlike the rest, and says nothing of how they differ.
  if (own->draw.number > 1)
    compare(estimate, own, observation, true);
  else if (before->draw.number > 1)
    compare(estimate, before, observation, false);
  estimate->observations++;
  estimate->weighted_warps += observation.draw.weight * observation.warps;
  estimate->exposure += exposure_of(observation.draw.weight);
  own->arrived += observation.draw.weight;
  if (observation.draw.number > own->draw.number) {
    own->draw = observation.draw;
    own->warps = observation.warps;
    memcpy(own->values, observation.values, estimate->value_count * sizeof *own->values);
  }
  return difference;
}

// The weight of a parity's latest observation, once it stands for all that no earlier one does.
static uint64_t settled_weight(const struct estimate *estimate, uint64_t launches, int parity) {
  const struct latest *latest = &estimate->latest[parity];
  if (!latest->draw.weight)
    return 0;
  uint64_t all =
      estimate->latest[!parity].draw.weight ? (launches + (uint64_t)parity) / PARITIES : launches;
  uint64_t earlier = latest->arrived - latest->draw.weight;
  return all > earlier ? all - earlier : 1;
}

// A negative change wraps around, and the whole sum comes out right.
void estimate_settle(const struct estimate *estimate, uint64_t launches, struct totals *totals) {
  for (int parity = 0; parity < PARITIES; parity++) {
    const struct latest *latest = &estimate->latest[parity];
    uint64_t change = settled_weight(estimate, launches, parity) - latest->draw.weight;
    totals->warps += change * latest->warps;
    for (size_t i = 0; i < estimate->value_count; i++)
      totals->values[i] += change * latest->values[i];
  }
}

// The 97.5% quantile of Student's distribution, to within 1% from one degree of freedom on.
static double student_quantile(double degrees) {
  double x = 1 / degrees;
  return 1.96 + x * (2.372 + x * (2.823 + x * (2.556 + x * (1.590 + x * 1.405))));
}

// What turns a spread into the square of a margin. Half a squared difference estimates a variance.
// The degrees of freedom are Satterthwaite's, less a third because neighbouring differences
// overlap.
static double spread_factor(const struct estimate *estimate, double exposure) {
  double compared = estimate->compared_exposure;
  double quantile =
      student_quantile(fmax(1, compared * compared / estimate->squared_exposure * 2 / 3));
  return quantile * quantile * exposure / compared / 2;
}

// Observations that agree do not prove that all launches do: with 95% confidence, n of them rule
// out only that more than about 3 / (n + 2) of the others differ. Those may differ by a whole
// launch's worth, or by the largest rise that was seen. This also makes up for skewed samples.
static double unseen_share(const struct estimate *estimate, uint64_t launches) {
  double observations = (double)estimate->observations;
  return 3 / (observations + 2) * fmax(0, 1 - observations / (double)launches);
}

double estimate_margins(const struct estimate *estimate, const struct schedule *schedule,
                        uint64_t launches, struct totals *totals) {
  if (!launches || !estimate->latest[0].draw.number || estimate->latest[1].draw.number <= 1 ||
      estimate->compared_exposure <= 0)
    return 0;
  double exposure = estimate->exposure;
  double warps = (double)estimate->weighted_warps;
  uint64_t arrived = 0;
  for (int parity = 0; parity < PARITIES; parity++) {
    const struct latest *latest = &estimate->latest[parity];
    uint64_t weight = settled_weight(estimate, launches, parity);
    exposure += exposure_of(weight) - exposure_of(latest->draw.weight);
    warps += ((double)weight - (double)latest->draw.weight) * (double)latest->warps;
    arrived += latest->arrived;
  }
  double factor = spread_factor(estimate, exposure);
  double unseen_warps = unseen_share(estimate, launches) * warps;
  for (size_t i = 0; i < estimate->value_count; i++) {
    double ratio = (double)totals->values[i] / (double)totals->warps;
    struct spread spread = estimate->spreads[i];
    double residual = spread.own + ratio * (ratio * estimate->warps_spread - 2 * spread.with_warps);
    double margin =
        sqrt(fmax(0, factor * residual)) + fmax(ratio, spread.largest_rise) * unseen_warps;
    totals->margins[i] += (uint64_t)ceil(fmin(margin, 0x1p62));
  }
  return fmin(1, (double)arrived / (double)schedule_drawn(schedule, launches));
}
