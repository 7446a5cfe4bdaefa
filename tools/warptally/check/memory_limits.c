// Holds the peak and the leaks against their budget.
#include "check/steps.h"

#include "memory/memory.h"
#include "support/units.h"
#include <string.h>

static void check_peak(struct checker *checker, const struct limit *limit) {
  const struct report *report = checker->check->report;
  if (!report->has_peak)
    add_gap(checker, "budget", NULL, place_in_budget(checker, limit->line),
            "peak-memory can't be checked: the profile has no allocations");
  if (!report->has_peak || (double)report->peak_bytes <= limit->value)
    return;
  struct place place =
      report->memory ? place_of_frame(report->memory->peaks.frame) : (struct place){0};
  if (!place.file && report->allocations.list.count)
    place = place_of_calls(report->allocations.list.items[0]);
  struct finding finding = {
      .kind = "peak-memory",
      .place = place.file ? place : place_in_budget(checker, limit->line),
      .message = arena_printf(checker->arena, "peak device memory is %s%s, so it is %s over",
                              format_bytes(report->peak_bytes).text,
                              over_budget(checker, LIMIT_PEAK, limit),
                              format_bytes(report->peak_bytes - (uint64_t)limit->value).text),
      .advice = "`warptally report --memory` shows what is held at the peak"};
  struct diagnostic *diagnostic = add_failure(checker, "budget", &finding);
  diagnostic->acceptance = NULL; // One line can't answer for the whole.
  cite_limit(checker, diagnostic, LIMIT_PEAK, limit, (double)report->peak_bytes);
}

static void check_leaks(struct checker *checker, const struct limit *limit) {
  const struct report *report = checker->check->report;
  if (!checker->checks_leaks)
    add_gap(checker, "budget", NULL, place_in_budget(checker, limit->line),
            report->has_peak ? "leaks can't be checked: the program did not exit with status 0 "
                               "and run its destructors"
                             : "leaks can't be checked: the profile has no allocations");
  double open = 0;
  double all = 0;
  EACH(finding, report->findings) {
    double bytes = strcmp(finding->kind, "leak") ? 0 : (double)finding->bytes;
    all += bytes;
    open += finding->acceptance ? 0 : bytes;
  }
  EACH(each, report->findings) {
    struct finding finding = *each;
    double bytes = finding.acceptance ? all : open;
    if (strcmp(finding.kind, "leak") != 0 || bytes <= limit->value)
      continue;
    const char *sum =
        arena_printf(checker->arena, ", of %s in all", format_bytes(round_to_count(bytes)).text);
    finding.message = arena_printf(checker->arena, "%s%s%s", finding.message,
                                   bytes > (double)finding.bytes ? sum : "",
                                   over_budget(checker, LIMIT_LEAKS, limit));
    cite_limit(checker, add_failure(checker, "budget", &finding), LIMIT_LEAKS, limit, bytes);
  }
}

void check_memory_limits(struct checker *checker, words *checked) {
  const struct limit *limits = checker->check->budget->general.limits;
  if (is_binding(&limits[LIMIT_PEAK])) {
    check_peak(checker, &limits[LIMIT_PEAK]);
    if (checker->check->report->has_peak)
      ADD(checker->arena, *checked, "peak memory");
  }
  if (is_binding(&limits[LIMIT_LEAKS])) {
    check_leaks(checker, &limits[LIMIT_LEAKS]);
    if (checker->checks_leaks)
      ADD(checker->arena, *checked, "leaks");
  }
}
