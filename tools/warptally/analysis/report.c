#include "analysis/steps.h"

#include "profile/reader.h"
#include <string.h>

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
    order = descending(left->is_error, right->is_error);
  if (!order)
    order = descending(left->estimate.saved_ns, right->estimate.saved_ns);
  if (!order)
    order = descending(left->wasted_cycles, right->wasted_cycles);
  if (!order)
    order = descending(!left->doubt, !right->doubt);
  if (!order)
    order = descending((double)left->bytes, (double)right->bytes);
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

static void add_first_run(struct builder *builder, const struct profile *profile) {
  add_process(builder, profile);
  check_build(builder, profile);
  enter_rank(builder, profile);
  add_memory_calls(builder, profile);
  add_profile_warnings(builder, profile);
  add_kernels(builder, profile);
  add_incidents(builder, profile);
  add_program(builder, profile);
  add_lifetimes(builder, profile);
}

static void add_profile(void *context, const struct profile *profile, struct arena *scratch) {
  struct builder *builder = context;
  builder->scratch = scratch;
  add_hardware(builder, profile);
  if (profile->run == RUN_FIRST)
    add_first_run(builder, profile);
  else
    EACH(warning, profile->warnings)
      add_warning(builder, *warning);
  builder->scratch = NULL;
}

static void add_files(struct builder *builder, const struct profiles *profiles) {
  struct profiles ordered = order_by_rank(builder->arena, profiles);
  EACH(path, ordered.list) {
    const char *error = read_profiles(&builder->catalog, *path, add_profile, builder);
    if (!error)
      continue;
    warn(builder, "unreadable", "%s", error);
    if (!builder->report->refused_files++)
      builder->report->first_refused = *path;
    builder->report->is_complete = false;
  }
}

static void analyse_kernel(struct builder *builder, struct kernel *kernel) {
  sort_sums(&kernel->launched_at);
  if (kernel->values) {
    estimate_idle_lanes(builder->arena, kernel);
    sum_lines(builder->arena, kernel);
  }
  sum_samples(builder->arena, kernel);
  find_shares(builder->report, kernel);
  if (builder->options.advises)
    advise_on_kernel(builder, kernel);
  else
    add_kernel_findings(builder, kernel);
}

struct report *build_report(struct arena *arena, const struct profiles *profiles,
                            struct report_options options) {
  struct report *report = ARENA_NEW(arena, struct report, 1);
  report->is_complete = true;
  report->first_path = profiles->list.count ? profiles->list.items[0] : "";
  struct builder builder = {
      .arena = arena, .report = report, .options = options, .catalog = {.arena = arena}};
  begin_processes(&builder);
  begin_builds(&builder);
  begin_ranks(&builder);
  begin_kernels(&builder);
  begin_incidents(&builder);
  begin_hardware(&builder);
  add_files(&builder, profiles);

  match_hardware(&builder);
  label_files(arena, &builder.catalog);
  finish_processes(&builder);
  finish_ranks(&builder, options.expects_all_ranks);
  finish_kernels(&builder);
  finish_hardware(&builder);
  finish_program(&builder);
  add_report_warnings(&builder, finish_incidents(&builder, options.filter));
  if (options.filter)
    keep_matching_kernels(report, options.filter);
  warn_of_missing_sass(&builder);
  warn_if_nothing_counted(&builder);
  EACH(kernel, report->kernels)
    analyse_kernel(&builder, *kernel);
  sort_sums(&report->allocations);
  sort_sums(&report->frees);
  sort_sums(&report->copies);
  if (!options.filter)
    add_leak_findings(&builder);
  finish_lifetimes(&builder);
  SORT(report->kernels, compare_kernels);
  SORT(report->findings, compare_findings);
  return report;
}
