// Whether waste that looks worse is the code's doing. docs/check.md explains each threshold.
#include "check/suspects.h"

#include <math.h>

#define LEAST_CHECKED_WORK 0.002 // Of the kernel's.
#define LEAST_RUN_SHARE 1e-4     // Of all kernels' work.
// Up to here an access was as good as ideal, and a steady stride is then the code's doing.
#define MOST_EFFICIENT 1.3
#define LEAST_RISE_OF_STRIDE 1.5
#define LEAST_IDLE_RISE_WITH_INPUT 0.4

enum { MOST_ROWS_IN_WARP = 4 };

// Unless it `is_strict`, only what a report calls a finding counts.
static bool hardly_runs(const struct checker *checker, const struct waste *waste, bool is_strict) {
  double cycles = waste->finding ? waste->finding->wasted_cycles : waste->cost;
  if (cycles < LEAST_RUN_SHARE * checker->gauges[NEW].cycles)
    return true;
  return !waste->is_reported && (!is_strict || waste->share < LEAST_CHECKED_SHARE ||
                                 waste->work_share < LEAST_CHECKED_WORK);
}

// Whether something else than the code differs between the runs.
static bool has_other_cause(const struct checker *checker, struct old_code *old_code,
                            const struct suspect *suspect, bool is_as_before) {
  const struct kernel *old = suspect->bout->kernels[OLD];
  const struct waste *new = suspect->waste;
  bool is_input = checker->has_other_input;
  if (!old)
    return is_input && is_as_before && has_old_launches(old_code, new->kernel);
  if (!suspect->old && was_dormant(old_code, old, new->worst))
    return is_input || (is_as_before && counts_are_estimates(old));
  if (!suspect->old)
    return is_input && is_as_before;
  if (is_input)
    return suspect->match != MATCH_EDITED;
  return is_as_before && (suspect->bout->is_sibling || new->doubt > 0 || suspect->old->doubt > 0 ||
                          old->is_simulated != new->kernel->is_simulated);
}

// Only the ends of a block's rows may break it.
static bool has_steady_stride(const struct finding *finding, const struct site *site) {
  const struct example *example = example_of(finding->kernel, site);
  if (!example || !finding->has_stride || (uint64_t)llabs(finding->lane_stride) <= site->size)
    return false;
  int breaks = 0;
  for (int lane = 1; lane < WARP_LANES; lane++)
    breaks += (example->mask >> (lane - 1) & 3) == 3 &&
              example->address[lane] - example->address[lane - 1] != (uint64_t)finding->lane_stride;
  return breaks < MOST_ROWS_IN_WARP;
}

// A stride, or the range of a gather, can grow as much as the input does.
static bool outgrows_input(const struct suspect *suspect, const struct finding *finding) {
  const struct waste *new = suspect->waste;
  const struct waste *old = suspect->old;
  if (!old)
    return false;
  if (new->kind == WASTE_IDLE)
    return least_of(new, new->fair) >= most_of(old) + LEAST_IDLE_RISE_WITH_INPUT;
  if (most_of(old) <= MOST_EFFICIENT && has_steady_stride(finding, new->worst))
    return has_risen(new, old, LEAST_RISE_OF_STRIDE);
  return has_risen(new, old, LEAST_RISE_WITH_INPUT * fmax(1, suspect->bout->scale / 2));
}

static const char *describe_before(struct arena *arena, const struct suspect *suspect) {
  if (suspect->old)
    return arena_printf(arena, "; the baseline had %s", describe_waste(arena, suspect->old));
  return suspect->bout->kernels[OLD] ? "; the baseline had none here"
                                     : "; the baseline did not run this kernel";
}

void judge_suspect(struct checker *checker, struct old_code *old_code,
                   const struct suspect *suspect) {
  static const char *const figures[WASTE_KINDS] = {"transactions_over_ideal",
                                                   "transactions_over_ideal", "lanes_per_address",
                                                   "lanes_per_address", "idle_share"};
  const struct waste *waste = suspect->waste;
  const struct waste *old = suspect->old;
  struct finding finding = word_waste(checker->arena, waste);
  const char *before = describe_before(checker->arena, suspect);
  bool is_as_before = suspect->match == MATCH_POSITION ||
                      (suspect->match != MATCH_EDITED && is_unedited(old_code, waste->worst));
  bool may_be_input = has_other_cause(checker, old_code, suspect, is_as_before);
  const char *excuse = NULL;
  if (hardly_runs(checker, waste, suspect->bout->kernels[OLD] && !(may_be_input && is_as_before)))
    excuse = "it is a small part of the work";
  else if (old && (!has_risen(waste, old, LEAST_RISE) ||
                   (is_as_before && counts_are_estimates(old->kernel) && may_vary(waste))))
    excuse = OPEN_MARGIN; // The baseline's sample may have missed all the wasteful launches.
  else if (may_be_input && !outgrows_input(suspect, &finding))
    excuse = "the line is as it was, and the input, the sample or the device can explain it";
  if (excuse) {
    finding.message = arena_printf(checker->arena, "%s%s", finding.message, before);
    add_aside(checker, "baseline", finding, excuse);
    return;
  }
  struct diagnostic *diagnostic = add_waste_failure(checker, "baseline", waste, before);
  if (diagnostic)
    diagnostic->breach =
        (struct breach){figures[waste->kind], waste->value, old != NULL, old ? old->value : 0};
}
