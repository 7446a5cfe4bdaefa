// What was not measured never reads as clean.
#include "check/steps.h"

#include <inttypes.h>
#include <string.h>

#define LAUNCH_FAILED "misaligned deadlock assertion trap bad-call stack-overflow"
// These bear only on times and hardware figures.
#define IRRELEVANT                                                                                 \
  "no-cupti no-counters counters-* cupti-shut-down graphs-unseen no-timeline scattered-ranks"

enum { SHOWN_OF_EACH = 5 };

const char *why_uncounted(const struct kernel *kernel) {
  return kernel->unmeasured.count ? kernel->unmeasured.items[0].reason : "no launch was counted";
}

struct place place_of_kernel(const struct kernel *kernel) {
  EACH(line, kernel->lines)
    if (!line->place.is_in_library)
      return line->place;
  return (struct place){0};
}

const char *refuse_run(struct arena *arena, const struct report *report, const char *name) {
  if (report->refused_files)
    return arena_printf(arena, "%s; part of a run can't be checked",
                        find_warning(report, "unreadable"));
  EACH(kernel, report->kernels)
    if ((*kernel)->values)
      return NULL;
  const char *cause = find_warning(
      report, CUT_OFF " " LAUNCH_FAILED " failed-launch nothing-counted no-kernels unseen-launch "
                      "further-only");
  EACH(finding, report->findings)
    if (!cause && finding->harm)
      cause = finding->place.file ? arena_printf(arena, "%s:%u: %s", finding->place.file,
                                                 finding->place.line, finding->message)
                                  : finding->message;
  return arena_printf(arena, "nothing was %s in %s, so nothing can be checked%s%s",
                      report->kernels.count ? "counted" : "measured", name, cause ? ": " : "",
                      cause ? cause : "");
}

// What it lacks would look new.
const char *refuse_baseline(struct arena *arena, const struct report *baseline, const char *path) {
  const char *refusal = refuse_run(arena, baseline, arena_printf(arena, "the baseline %s", path));
  const char *cause = find_warning(baseline, CUT_OFF);
  if (refusal || !cause)
    return refusal;
  return arena_printf(arena, "the baseline is not of a whole run: %s", cause);
}

bool has_checked_leaks(const struct report *report) {
  return report->has_peak && !find_warning(report, "leaks-unchecked cut-short signal stopped");
}

static void check_statuses(struct checker *checker) {
  size_t count = 0;
  EACH(process, checker->check->report->processes) {
    if (!process->has_status || !process->status || ++count > SHOWN_OF_EACH)
      continue;
    const char *who = process->rank == NO_RANK
                          ? "the program"
                          : arena_printf(checker->arena, "rank %u", process->rank);
    add_gap(checker, "run", NULL, (struct place){0},
            arena_printf(checker->arena,
                         "%s%s exited with status %" PRIu64
                         ", so it may not have done all its work",
                         process->parent && process->parent != process->pid ? "a child of " : "",
                         who, process->status));
  }
}

static void check_warnings(struct checker *checker) {
  struct map counts = {0};
  EACH(warning, checker->check->report->warnings) {
    size_t *count = map_item(checker->arena, &counts, warning->code, sizeof *count, NULL);
    if (++*count > SHOWN_OF_EACH || is_one_of(warning->code, IRRELEVANT))
      continue;
    // Programs do launch empty grids, at the end of a loop for one, and lose nothing by it.
    if (is_one_of(warning->code, CUT_OFF " " LAUNCH_FAILED) ||
        (checker->check->report->has_refused_kernel && !strcmp(warning->code, "failed-launch")))
      add_gap(checker, "run", NULL, (struct place){0}, warning->message);
    else
      add_caution(checker, warning->code, warning->message);
  }
}

static const char *and_others(struct arena *arena, size_t count) {
  return count > 1 ? arena_printf(arena, " and %s", count_of(arena, count - 1, "other")) : "";
}

static const struct unmeasured *first_unmeasured(const struct kernel *kernel, bool is_launch) {
  EACH(entry, kernel->unmeasured)
    if ((entry->launches > 0) == is_launch)
      return entry;
  return NULL;
}

static void caution_of_kernels(struct checker *checker) {
  enum { UNCOUNTED, SOME_LAUNCHES, SOME_SITES, LACKS };
  static const char *const codes[LACKS] = {"not-counted", "partly-counted", "unmeasured-sites"};
  static const char *const parts[LACKS] = {"", "some launches of ", "some accesses of "};
  struct {
    size_t count;
    const char *name, *reason;
  } lacks[LACKS] = {0};
  EACH(each, checker->check->report->kernels) {
    const struct kernel *kernel = *each;
    const struct unmeasured *launches = kernel->values ? first_unmeasured(kernel, true) : NULL;
    const struct unmeasured *sites = first_unmeasured(kernel, false);
    const char *reasons[LACKS] = {kernel->values ? NULL : why_uncounted(kernel),
                                  launches ? launches->reason : NULL, sites ? sites->reason : NULL};
    for (size_t i = 0; i < LACKS; i++) {
      if (reasons[i] && !lacks[i].count++) {
        lacks[i].name = kernel->name;
        lacks[i].reason = reasons[i];
      }
    }
  }
  for (size_t i = 0; i < LACKS; i++)
    if (lacks[i].count)
      add_caution(checker, codes[i],
                  arena_printf(checker->arena, "not checked: %skernel " NAME_FORMAT " (%s)%s",
                               parts[i], lacks[i].name, lacks[i].reason,
                               and_others(checker->arena, lacks[i].count)));
}

void check_coverage(struct checker *checker) {
  check_statuses(checker);
  check_warnings(checker);
  caution_of_kernels(checker);
}
