#include "check/steps.h"

#include <string.h>

const char *count_of(struct arena *arena, size_t count, const char *noun) {
  return arena_printf(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

struct diagnostic *add_failure(struct checker *checker, const char *cause,
                               const struct finding *finding) {
  struct diagnostic *diagnostic = add_diagnostic(&checker->check->results, finding);
  diagnostic->level = LEVEL_ERROR;
  diagnostic->cause = cause;
  diagnostic->acceptance = acceptance_of(checker->check->report->acceptor, finding);
  if (!diagnostic->acceptance)
    blame_comments_around(checker->check->report->acceptor, finding);
  return diagnostic;
}

struct diagnostic *add_waste_failure(struct checker *checker, const char *cause,
                                     const struct waste *waste, const char *ending) {
  struct finding finding = word_waste(checker->arena, waste);
  struct key key =
      make_key("%p %d %d %s %p", (const void *)waste->line, waste->kind, waste->op, cause,
               (const void *)acceptance_of(checker->check->report->acceptor, &finding));
  bool is_new = false;
  map_item(checker->arena, &checker->reported, key.text, 1, &is_new);
  if (!is_new)
    return NULL;
  finding.message = arena_printf(checker->arena, "%s%s", finding.message, ending);
  return add_failure(checker, cause, &finding);
}

void add_aside(struct checker *checker, const char *cause, struct finding finding,
               const char *excuse) {
  if (acceptance_of(checker->check->report->acceptor, &finding))
    return;
  finding.message =
      arena_printf(checker->arena, "%s; it passes, since %s", finding.message, excuse);
  struct diagnostic *diagnostic = add_diagnostic(&checker->check->asides, &finding);
  diagnostic->level = LEVEL_NOTE;
  diagnostic->cause = cause;
  diagnostic->remarks.count = 0;
  if (!strcmp(excuse, OPEN_MARGIN) && !has_warning(&checker->check->results.warnings, "undecided"))
    add_caution(checker, "undecided",
                "some lines look worse, but the sample can't tell; record with `run --exact`");
}

struct diagnostic *add_gap(struct checker *checker, const char *cause, const struct kernel *kernel,
                           struct place place, const char *message) {
  checker->check->results.is_whole = false;
  struct diagnostic *diagnostic = add_failure(
      checker, cause,
      &(struct finding){
          .kind = "not-measured", .kernel = kernel, .place = place, .message = message});
  diagnostic->is_estimate = false;
  return diagnostic;
}

void add_caution(struct checker *checker, const char *code, const char *message) {
  *APPEND(checker->arena, checker->check->results.warnings) =
      (struct warning){code, message, false};
}

static void check_findings(struct checker *checker) {
  struct check *check = checker->check;
  bool takes_all = !check->baseline && !check->budget;
  EACH(finding, check->report->findings) {
    if (finding->harm)
      add_failure(checker, "run", finding);
    else if (takes_all && finding->kernel && finding_is_uncertain(finding))
      add_aside(checker, "finding", *finding, OPEN_MARGIN);
    else if (takes_all && (finding->kernel || finding->is_error || !strcmp(finding->kind, "leak")))
      add_failure(checker, "finding", finding);
  }
  if (takes_all)
    ADD(checker->arena, check->checked,
        checker->checks_leaks ? "that there is no waste or leak at all, for want of a --baseline "
                                "or a --budget"
                              : "that there is no waste at all, for want of a --baseline or a "
                                "--budget");
  if (check->report->is_simulated)
    ADD(checker->arena, check->checked, "the bounds of every access on the CPU executor");
}

static int rank_of(const struct diagnostic *diagnostic) {
  return diagnostic->acceptance ? LEVELS : (int)diagnostic->level;
}

static int compare_results(const void *a, const void *b) {
  const struct diagnostic *left = *(struct diagnostic *const *)a;
  const struct diagnostic *right = *(struct diagnostic *const *)b;
  int order = rank_of(left) - rank_of(right);
  if (!order)
    order = compare_places(&left->place, &right->place);
  if (!order)
    order = left->place.column - right->place.column;
  if (!order && left->kernel && right->kernel)
    order = strcmp(left->kernel->name, right->kernel->name);
  if (!order)
    order = !left->kernel - !right->kernel;
  if (!order)
    order = strcmp(left->kind, right->kind);
  if (!order && left->cause && right->cause)
    order = strcmp(left->cause, right->cause);
  return order ? order : strcmp(left->message, right->message);
}

static bool repeats(const struct diagnostic *kept, const struct diagnostic *next) {
  return kept->cause && next->cause && !strcmp(kept->cause, "baseline") &&
         !strcmp(next->cause, "budget") && !strcmp(kept->kind, next->kind) &&
         strcmp(kept->kind, "peak-memory") != 0 && next->breach.figure &&
         kept->kernel == next->kernel && kept->acceptance == next->acceptance &&
         !compare_places(&kept->place, &next->place) && kept->place.column == next->place.column;
}

// What breaks both the baseline and the budget is one result. The budget's last remark cites it.
static void merge_repeats(struct arena *arena, struct diagnostics *results) {
  size_t count = 0;
  EACH(each, results->list) {
    if (count && repeats(results->list.items[count - 1], *each))
      add_remark_at(arena, results->list.items[count - 1],
                    (*each)->remarks.items[(*each)->remarks.count - 1].place,
                    "it is over this limit of the budget too");
    else
      results->list.items[count++] = *each;
  }
  results->list.count = count;
}

static const char *take_steps(struct checker *checker) {
  struct check *check = checker->check;
  const char *refusal = refuse_run(checker->arena, check->report, check->report->first_path);
  if (!refusal && check->baseline)
    refusal = refuse_baseline(checker->arena, check->baseline, check->baseline_path);
  if (refusal)
    return refusal;
  checker->gauges[NEW] = make_gauge(checker->arena, check->report);
  checker->checks_leaks = has_checked_leaks(check->report);
  check_coverage(checker);
  if (check->baseline) {
    refusal = relate_runs(checker);
    if (refusal)
      return refusal;
    check_kernels(checker);
    const char *peak = compare_peaks(checker) ? ", peak memory" : "";
    const char *leaks = compare_leaks(checker) ? ", leaks" : "";
    const char **checked = &check->checked.items[check->checked.count - 1];
    *checked = arena_printf(checker->arena, "%s%s%s", *checked, peak, leaks);
  }
  if (check->budget)
    check_budget(checker);
  check_findings(checker);
  add_bad_comments(&check->results, check->report->acceptor);
  return NULL;
}

const char *run_check(struct check *check) {
  struct tree *tree = check->report->acceptor->tree;
  struct arena scratch = arena_beside(tree->arena);
  struct checker checker = {.arena = tree->arena, .check = check};
  checker.differ = (struct differ){tree->arena, &scratch, &checker.diff};
  check->results = check->asides = begin_diagnostics(check->report);
  const char *refusal = take_steps(&checker);
  arena_release(&scratch);
  SORT(check->results.list, compare_results);
  merge_repeats(tree->arena, &check->results);
  SORT(check->asides.list, compare_results);
  EACH(result, check->results.list) {
    check->accepted += rank_of(*result) == LEVELS;
    check->errors += rank_of(*result) == LEVEL_ERROR;
  }
  return refusal;
}

const char *describe_verdict(struct arena *arena, const struct check *check) {
  size_t warnings =
      check->results.warnings.count + check->results.list.count - check->errors - check->accepted;
  words parts = {0};
  if (check->errors)
    ADD(arena, parts, count_of(arena, check->errors, "error"));
  if (warnings)
    ADD(arena, parts, count_of(arena, warnings, "warning"));
  if (check->accepted)
    ADD(arena, parts, arena_printf(arena, "%zu accepted", check->accepted));
  if (check->known)
    ADD(arena, parts, arena_printf(arena, "%zu known from the baseline", check->known));
  return arena_printf(arena, "check %s%s%s", check->errors ? "failed" : "passed",
                      parts.count ? ": " : "", join(arena, parts, ", "));
}
