// The steps of run_check, one to a file.
#ifndef WARPTALLY_CHECK_STEPS_H
#define WARPTALLY_CHECK_STEPS_H

#include "check/check.h"
#include "check/input.h"
#include "check/waste.h"

// An access whose excess is less than this, of its kernel's traffic in that space, hardly runs.
#define LEAST_CHECKED_SHARE 0.01
#define OPEN_MARGIN "the sample leaves that open; `run --exact` settles it"

struct checker {
  struct arena *arena;
  struct check *check;
  struct gauge gauges[SIDES];
  struct map reported;
  // With a baseline.
  struct diff diff;
  struct differ differ;
  host_lines host_lines[SIDES];
  struct input input;
  bool checks_leaks; // In the new run.
};

// check.c. A failure that a comment accepts is marked so.
struct diagnostic *add_failure(struct checker *checker, const char *cause,
                               const struct finding *finding);
// Null if its line has one like it already.
struct diagnostic *add_waste_failure(struct checker *checker, const char *cause,
                                     const struct waste *waste, const char *ending);
void add_aside(struct checker *checker, const char *cause, struct finding finding,
               const char *excuse);
// Something had to be measured, and was not. `kernel` may be null.
struct diagnostic *add_gap(struct checker *checker, const char *cause, const struct kernel *kernel,
                           struct place place, const char *message);
void add_caution(struct checker *checker, const char *code, const char *message);
// As "1 kernel" or "2 kernels".
const char *count_of(struct arena *arena, size_t count, const char *noun);

// coverage.c: null, or why nothing can be checked with that report.
const char *refuse_run(struct arena *arena, const struct report *report, const char *name);
const char *refuse_baseline(struct arena *arena, const struct report *baseline, const char *path);
// Fails a run that did not get to its end, and says what else was not measured.
void check_coverage(struct checker *checker);
bool has_checked_leaks(const struct report *report);
// Why it has no counts.
const char *why_uncounted(const struct kernel *kernel);
// Its first line of the user's; or a place without a file.
struct place place_of_kernel(const struct kernel *kernel);

// limits.c
void check_budget(struct checker *checker);
// memory_limits.c: adds to `checked` what it could check.
void check_memory_limits(struct checker *checker, words *checked);
// citing.c
struct place place_in_budget(struct checker *checker, uint32_t line);
// As "; the budget is 8".
const char *over_budget(struct checker *checker, enum limit_key key, const struct limit *limit);
// The diagnostic may be null.
void cite_limit(struct checker *checker, struct diagnostic *diagnostic, enum limit_key key,
                const struct limit *limit, double value);

// baseline.c: pairs the kernels and allocations. Null, or why the two runs do not compare.
const char *relate_runs(struct checker *checker);
// regressions.c
void check_kernels(struct checker *checker);
// leaks.c and peak.c: whether the two runs compared. If not, they have warned of it.
bool compare_leaks(struct checker *checker);
bool compare_peaks(struct checker *checker);

#endif
