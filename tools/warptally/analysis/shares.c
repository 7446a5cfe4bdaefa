// How much of the run was not measured.
#include "analysis/steps.h"

static struct share share_of_time(const struct report *report, const struct kernel *kernel,
                                  uint64_t time_ns, bool is_estimate) {
  if (!time_ns || report->time_ns <= 0)
    return (struct share){0};
  return (struct share){
      .fraction = (double)time_ns < report->time_ns ? (double)time_ns / report->time_ns : 1,
      .is_estimate = is_estimate || report->time_is_estimate || report->time_has_probes,
      .is_lower_bound = !is_estimate && report->time_has_probes && !kernel->time_has_probes};
}

static void add_uncounted_time(struct report *report, const struct unmeasured *entry) {
  struct share *all = &report->uncounted_share;
  all->is_lower_bound =
      entry->time_share.is_lower_bound && (all->is_lower_bound || all->fraction == 0);
  all->is_estimate |= entry->time_share.is_estimate;
  report->uncounted_ns += (double)entry->time_ns;
  all->fraction =
      report->uncounted_ns < report->time_ns ? report->uncounted_ns / report->time_ns : 1;
}

void find_shares(struct report *report, struct kernel *kernel) {
  kernel->time_share = share_of_time(report, kernel, kernel->time_ns, false);
  double measured = 0;
  double unmeasured = 0;
  EACH(line, kernel->lines)
    for (enum space space = 0; space < SPACES; space++)
      measured += (double)line_traffic(line, space).requests;
  EACH(entry, kernel->unmeasured)
    unmeasured += entry->is_unknown ? 0 : (double)entry->executions;
  EACH(entry, kernel->unmeasured) {
    entry->time_share = share_of_time(report, kernel, entry->time_ns, entry->time_is_estimate);
    if (entry->time_ns)
      add_uncounted_time(report, entry);
    if (entry->executions && !entry->is_unknown)
      entry->memory_share = (struct share){(double)entry->executions / (measured + unmeasured),
                                           counts_are_estimates(kernel), false};
    kernel->has_unmeasured_sites |= !entry->launches;
  }
  kernel->unmeasured_share = unmeasured > 0 ? unmeasured / (measured + unmeasured) : 0;
}
