#include "hardware/facts.h"

#include "analysis/steps.h"
#include <math.h>

static void pool_times(struct launch_time *sum, struct launch_time more) {
  if (!sum->launches) {
    *sum = more;
    return;
  }
  double share = (double)more.launches / ((double)sum->launches + (double)more.launches);
  double step = more.mean_ns - sum->mean_ns;
  sum->spread_ns =
      sqrt((1 - share) * sum->spread_ns * sum->spread_ns + share * more.spread_ns * more.spread_ns +
           share * (1 - share) * step * step);
  sum->has_spread =
      (sum->has_spread || sum->launches == 1) && (more.has_spread || more.launches == 1);
  sum->has_range &= more.has_range;
  sum->mean_ns += share * step;
  sum->least_ns = fmin(sum->least_ns, more.least_ns);
  sum->most_ns = fmax(sum->most_ns, more.most_ns);
  add_capped(&sum->launches, more.launches);
}

void add_one_time(struct launch_time *time, double nanoseconds) {
  pool_times(time, (struct launch_time){.launches = 1,
                                        .mean_ns = nanoseconds,
                                        .has_range = true,
                                        .least_ns = nanoseconds,
                                        .most_ns = nanoseconds});
}

static void add_times(struct launch_time *time, const struct timing *timing) {
  if (timing->untouched == 1)
    add_one_time(time, (double)timing->untouched_ns);
  else if (timing->untouched)
    pool_times(time, (struct launch_time){.launches = timing->untouched,
                                          .mean_ns = (double)timing->untouched_ns /
                                                     (double)timing->untouched,
                                          .has_range = timing->range.is_known,
                                          .has_spread = timing->range.has_spread,
                                          .least_ns = (double)timing->range.least_ns,
                                          .most_ns = (double)timing->range.most_ns,
                                          .spread_ns = (double)timing->range.spread_ns});
}

static void offer(struct setup *setup, enum setup_field field, bool has, uint64_t value) {
  if (has && !setup->has[field]) {
    setup->has[field] = true;
    setup->values[field] = value;
  }
}

void complete_facts(struct facts *facts, const struct facts *from) {
  if (!facts->registers)
    facts->registers = from->registers;
  for (enum setup_field field = 0; field < SETUP_FIELDS; field++)
    offer(&facts->setup, field, from->setup.has[field], from->setup.values[field]);
}

void add_facts(struct facts *facts, const struct timing *timing, const struct group *group) {
  facts->grid_log2 = group ? group->grid_log2 : timing->grid_log2;
  facts->block_threads = group ? group->block_threads : timing->block_threads;
  add_times(&facts->time, timing);
  complete_facts(facts, &(struct facts){.registers = timing->registers, .setup = timing->setup});
  if (!group)
    return;
  facts->given_bytes = larger(facts->given_bytes, group->given_bytes);
  offer(&facts->setup, SETUP_LOCAL_BYTES, group->has_local_bytes, group->local_bytes);
  offer(&facts->setup, SETUP_ACTIVE_WARPS, group->max_warps, group->active_warps);
  offer(&facts->setup, SETUP_MAX_WARPS, group->max_warps, group->max_warps);
}
