// Why a report may show less than the program did.
#include "analysis/steps.h"

#include <string.h>

void add_warning(struct builder *builder, struct warning warning) {
  if (map_get(&builder->warnings, warning.message))
    return;
  map_put(builder->arena, &builder->warnings, warning.message, builder);
  *APPEND(builder->arena, builder->report->warnings) = warning;
}

static void warn(struct builder *builder, const char *code, const char *message) {
  add_warning(builder, (struct warning){code, message, false});
}

static bool has_warning(const struct report *report, const char *code) {
  EACH(warning, report->warnings)
    if (!strcmp(warning->code, code))
      return true;
  return false;
}

static void warn_of_calls(struct builder *builder, const struct profile *profile,
                          const struct calls *calls) {
  struct arena *arena = builder->arena;
  const char *at = calls->file ? arena_printf(arena, " at %s:%u", calls->file, calls->line) : "";
  const char *name = calls->kernel ? calls->kernel->name : "a kernel";
  bool has_times = profile->timings.count;
  if (calls->kind == CALL_FAILED_LAUNCH)
    warn(builder, "failed-launch",
         arena_printf(arena,
                      "CUDA refused to launch %s%s; cudaGetLastError() after the launch says why",
                      name, at));
  else if (calls->kind == CALL_LAUNCH && !calls->kernel && !has_times)
    warn(builder, "unseen-launch",
         arena_printf(arena,
                      "the kernel launched%s is not measured; build its file with `warptally cc`",
                      at));
  else if (calls->kind == CALL_GRAPH_LAUNCH && !has_times)
    warn(builder, "unseen-launch",
         arena_printf(arena, "the kernels of the graph launched%s are not measured", at));
  else if (calls->kind == CALL_ALLOCATION && calls->live_count && profile->is_complete &&
           !profile->exited_normally && !profile->is_stopped)
    warn(builder, "leaks-unchecked",
         "the program did not exit with status 0, so leaks were not looked for");
}

void add_profile_warnings(struct builder *builder, const struct profile *profile) {
  if (!profile->is_complete)
    warn(builder, "cut-short",
         arena_printf(builder->arena,
                      "%s is cut short, so this shows only its whole records and no leaks; let the "
                      "program exit normally, or copy the file again",
                      profile->path));
  if (profile->is_stopped)
    warn(builder, "stopped",
         "the CPU executor stopped the program, so this shows only what ran before, and no leaks");
  const struct report *report = builder->report;
  size_t program = strcspn(profile->command, " ");
  if (program != strcspn(report->command, " ") ||
      strncmp(profile->command, report->command, program) != 0)
    warn(builder, "different-runs",
         arena_printf(builder->arena, "a profile of another program, %.*s, is added in",
                      (int)program, profile->command));
  if (profile->is_simulated && report->is_mixed)
    warn(builder, "different-runs",
         "a profile from the CPU executor is added in, so some counts are simulated, and times are "
         "scaled up from the launches on the GPU");
  else if (profile->device && strcmp(profile->device, report->device) != 0)
    warn(builder, "different-runs",
         arena_printf(builder->arena, "a profile from another GPU, %s, is added in",
                      profile->device));
  bool has_gpu = true;
  EACH(warning, profile->warnings) {
    add_warning(builder, *warning);
    has_gpu &= strcmp(warning->code, "no-gpu") != 0;
  }
  if (has_gpu)
    EACH(calls, profile->calls)
      warn_of_calls(builder, profile, *calls);
  if (profile->unseen_frees)
    warn(builder, "unseen-frees",
         "some memory was freed by code without hooks, so the peak may be too high; build every "
         "file with `warptally cc`");
}

void add_report_warnings(struct builder *builder) {
  struct report *report = builder->report;
  if (!report->kernels.count && report->is_complete && !has_warning(report, "no-gpu") &&
      !has_warning(report, "failed-launch") && !has_warning(report, "unseen-launch") &&
      !has_warning(report, "stopped") && !builder->has_incidents)
    warn(builder, "no-kernels",
         "the program launched no kernel; check its arguments and its output, and that the files "
         "with its kernels were built with `warptally cc`");

  struct map signatures = {0};
  EACH(each, report->kernels) {
    struct kernel *kernel = *each;
    if (!kernel->code)
      continue;
    if (!kernel->code->has_line_tables)
      warn(builder, "no-line-tables",
           "some kernels were built without line tables, so their counts have no source lines; "
           "add -gline-tables-only");
    if (!kernel->code->is_optimized)
      warn(builder, "unoptimized",
           "some kernels were built without optimisation, so their counts are not those of a "
           "release build; add -O2 or -O3");
    if (report->processes > 1 && map_get(&signatures, kernel->signature))
      warn(builder, "different-builds",
           "kernels of one name but different code, as from different builds, are listed apart");
    map_put(builder->arena, &signatures, kernel->signature, kernel);
  }
}

void warn_if_nothing_counted(struct builder *builder) {
  const char *reason = NULL;
  EACH(kernel, builder->report->kernels) {
    if ((*kernel)->counted_launches)
      return;
    if (!reason && (*kernel)->unmeasured.count)
      reason = arena_printf(builder->arena, "%s: %s", (*kernel)->name,
                            (*kernel)->unmeasured.items[0].reason);
  }
  if (reason)
    warn(builder, "nothing-counted",
         arena_printf(builder->arena,
                      "no kernel was counted, so nothing is known of accesses or branches (%s)",
                      reason));
}
