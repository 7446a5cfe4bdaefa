// Why a report may show less than the program did.
#include "analysis/steps.h"

#include "profile/further.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// With room for two long paths.
enum { MESSAGE_BYTES = 16 << 10 };

void add_warning(struct builder *builder, struct warning warning) {
  if (map_get(&builder->warnings, warning.message))
    return;
  warning.message = arena_string(builder->arena, warning.message);
  map_put(builder->arena, &builder->warnings, warning.message, builder);
  *APPEND(builder->arena, builder->report->warnings) = warning;
}

void warn(struct builder *builder, const char *code, const char *format, ...) {
  char message[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  add_warning(builder, (struct warning){code, message, false});
}

static void warn_of_unchecked_leaks(struct builder *builder, const struct process *process) {
  const char *cause = NULL;
  if (process->ending == ENDING_EXIT && !exited_normally(process))
    cause = "did not exit with status 0";
  else if (process->ending == ENDING_IMMEDIATE)
    cause = "ended without running its destructors";
  else if (process->ending == ENDING_EXEC)
    cause = "replaced itself with exec";
  if (cause) // The other endings have warnings of their own.
    warn(builder, "leaks-unchecked", "the program %s, so leaks were not looked for", cause);
}

static void warn_of_calls(struct builder *builder, const struct profile *profile,
                          const struct calls *calls) {
  const char *at =
      calls->file ? arena_printf(builder->scratch, " at %s:%u", calls->file->label, calls->line)
                  : "";
  bool has_times = profile->timings.count;
  builder->report->has_refused_kernel |=
      calls->kind == CALL_FAILED_LAUNCH && calls->kernel && !calls->kernel->groups.count;
  if (calls->kind == CALL_FAILED_LAUNCH)
    warn(builder, "failed-launch",
         "CUDA refused to launch " NAME_FORMAT "%s; cudaGetLastError() after the launch says why",
         calls->kernel ? calls->kernel->name : "a kernel", at);
  else if (calls->kind == CALL_LAUNCH && !calls->kernel && !has_times)
    warn(builder, "unseen-launch",
         "the kernel launched%s is not measured; build its file with `warptally cc`", at);
  else if (calls->kind == CALL_GRAPH_LAUNCH && !has_times)
    warn(builder, "unseen-launch", "the kernels of the graph launched%s are not measured", at);
  else if (calls->kind == CALL_ALLOCATION && calls->live_count)
    warn_of_unchecked_leaks(builder, &profile->process);
}

void add_profile_warnings(struct builder *builder, const struct profile *profile) {
  EACH(warning, profile->warnings)
    add_warning(builder, *warning);
  if (!has_warning(&profile->warnings, "no-gpu"))
    EACH(calls, profile->calls)
      warn_of_calls(builder, profile, *calls);
  if (profile->unseen_frees)
    warn(builder, "unseen-frees",
         "some memory was freed by code without hooks, so the peak may be too high; build every "
         "file with `warptally cc`");
}

static bool explains_lack_of_kernels(const struct report *report) {
  static const char *const causes[] = {"no-gpu", "failed-launch", "unseen-launch", "stopped",
                                       "signal", "further-only",  WARNING_SHUTDOWN};
  for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
    if (has_warning(&report->warnings, causes[i]))
      return true;
  return !report->is_complete;
}

void add_report_warnings(struct builder *builder, bool has_incidents) {
  struct report *report = builder->report;
  if (!report->kernels.count && !has_incidents && !explains_lack_of_kernels(report))
    warn(builder, "no-kernels",
         "the program launched no kernel; check its arguments and its output, and that the files "
         "with its kernels were built with `warptally cc`");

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
  }
}

bool ran_out_of_room(const struct report *report) {
  EACH(warning, report->warnings)
    if (warning->is_from_runtime && !strcmp(warning->code, "cut-short"))
      return true;
  return false;
}

void warn_if_nothing_counted(struct builder *builder) {
  const char *reason = NULL;
  bool has_foreign = false;
  EACH(kernel, builder->report->kernels) {
    has_foreign |= (*kernel)->is_foreign && !(*kernel)->machine.ran_under_sass;
    if ((*kernel)->counted_launches)
      return;
    if (!reason && (*kernel)->unmeasured.count)
      reason = arena_printf(builder->arena, NAME_FORMAT ": %s", (*kernel)->name,
                            (*kernel)->unmeasured.items[0].reason);
  }
  if (reason && !ran_out_of_room(builder->report))
    warn(builder, "nothing-counted",
         "no kernel was counted, so nothing is known of accesses or branches (%s)%s", reason,
         has_foreign ? "; `run --sass` counts kernels that have no twin" : "");
}

// Where counters are denied, another warning has said so.
void warn_of_missing_sass(struct builder *builder) {
  const struct kernel *longest = NULL;
  size_t count = 0;
  EACH(kernel, builder->report->kernels) {
    if ((*kernel)->values || !is_missed_by_sass(&(*kernel)->machine))
      continue;
    if (!count++ || (*kernel)->time_ns > longest->time_ns)
      longest = *kernel;
  }
  if (!count || has_warning(&builder->report->warnings, WARNING_NO_COUNTERS))
    return;
  warn(builder, "no-sass", "SASS metrics gave no counts for " NAME_FORMAT "%s", longest->name,
       count == 1 ? ""
                  : arena_printf(builder->arena, " and %zu other kernel%s", count - 1,
                                 count == 2 ? "" : "s"));
}
