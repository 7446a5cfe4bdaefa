#include "analysis/steps.h"

#include <string.h>

static int descending(double left, double right) {
  return (left < right) - (left > right);
}

// Without times, the instructions issued are the best guide to what matters.
static int compare_kernels(const void *a, const void *b) {
  const struct kernel *left = *(struct kernel *const *)a;
  const struct kernel *right = *(struct kernel *const *)b;
  int order = descending((double)left->time_ns, (double)right->time_ns);
  if (!order)
    order = descending(left->instructions, right->instructions);
  return order ? order : descending((double)right->order, (double)left->order);
}

static int compare_findings(const void *a, const void *b) {
  const struct finding *left = a;
  const struct finding *right = b;
  int order = descending(left->harm, right->harm);
  if (!order)
    order = descending((double)left->lanes, (double)right->lanes);
  if (!order)
    order = descending(left->wasted_cycles, right->wasted_cycles);
  if (!order)
    order = descending((double)left->leaked_bytes, (double)right->leaked_bytes);
  if (!order)
    order = compare_places(&left->place, &right->place);
  return order ? order : strcmp(left->message, right->message);
}

static void keep_matching_kernels(struct report *report, const regex_t *filter) {
  size_t kept = 0;
  EACH(kernel, report->kernels)
    if (!regexec(filter, (*kernel)->name, 0, NULL, 0))
      report->kernels.items[kept++] = *kernel;
  report->kernels.count = kept;
}

// The report is named after the first profile that has a device, and a real one if there is any.
static void name_run(struct report *report, const struct profiles *profiles) {
  bool has_gpu = false;
  EACH(each, profiles->list) {
    const struct profile *profile = *each;
    bool is_on_gpu = profile->device && !profile->is_simulated;
    if (!report->command || (!report->device && profile->device) || (!has_gpu && is_on_gpu)) {
      report->command = profile->command;
      report->device = profile->device;
    }
    has_gpu |= is_on_gpu;
    report->is_simulated |= profile->is_simulated;
  }
  report->is_mixed = report->is_simulated && has_gpu;
}

struct report *build_report(struct arena *arena, const struct profiles *profiles,
                            const regex_t *filter) {
  struct report *report = ARENA_NEW(arena, struct report, 1);
  struct builder builder = {.arena = arena, .report = report};
  report->is_complete = true;
  report->processes = profiles->list.count;
  name_run(report, profiles);
  EACH(each, profiles->list) {
    const struct profile *profile = *each;
    report->is_complete &= profile->is_complete;
    add_memory_calls(&builder, profile);
    add_profile_warnings(&builder, profile);
  }
  add_kernels(&builder, profiles);
  add_incidents(&builder, profiles, filter);
  add_report_warnings(&builder);

  if (filter)
    keep_matching_kernels(report, filter);
  warn_if_nothing_counted(&builder);
  EACH(each, report->kernels) {
    struct kernel *kernel = *each;
    sort_sums(&kernel->launched_at);
    if (!kernel->values)
      continue;
    estimate_idle_lanes(arena, kernel);
    sum_lines(arena, kernel);
    add_kernel_findings(&builder, kernel);
  }
  sort_sums(&report->allocations);
  sort_sums(&report->frees);
  sort_sums(&report->copies);
  if (!filter)
    add_leak_findings(&builder);
  SORT(report->kernels, compare_kernels);
  SORT(report->findings, compare_findings);
  return report;
}
