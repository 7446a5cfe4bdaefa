// Whether waste that looks worse is the code's doing. docs/check.md explains each threshold.
#include "check/suspects.h"

#define LEAST_CHECKED_WORK 0.002 // Of the kernel's.
#define LEAST_RUN_SHARE 1e-4     // Of all kernels' work.
// Up to here an access was as good as ideal, and a steady stride is then the code's doing.
#define MOST_EFFICIENT 1.3
#define LEAST_RISE_OF_STRIDE 1.5
#define LEAST_IDLE_RISE_WITH_INPUT 0.4

// Unless it `is_strict`, only what a report calls a finding counts.
static bool hardly_runs(const struct checker *checker, const struct waste *waste, bool is_strict) {
  double cycles = waste->finding ? waste->finding->wasted_cycles : waste->cost;
  if (cycles < LEAST_RUN_SHARE * checker->gauges[NEW].cycles)
    return true;
  return !waste->is_reported && (!is_strict || waste->share < LEAST_CHECKED_SHARE ||
                                 waste->work_share < LEAST_CHECKED_WORK);
}

// Whether something else than the code differs, and the code does not.
static bool has_other_cause(const struct checker *checker, struct old_code *old_code,
                            const struct suspect *suspect) {
  const struct bout *bout = suspect->bout;
  const struct kernel *old = bout->kernels[OLD];
  const struct waste *waste = suspect->waste;
  if (suspect->match == MATCH_EDITED ||
      (suspect->match != MATCH_POSITION && !is_unedited(old_code, waste->worst)))
    return false;
  if (!old)
    return checker->has_other_input && has_old_launches(old_code, waste->kernel);
  if (checker->has_other_input)
    return true;
  if (!suspect->old)
    return counts_are_estimates(old) && !suspect->old_line &&
           was_compiled(old_code, old, &waste->line->place);
  return bout->is_sibling || old->is_simulated != waste->kernel->is_simulated || waste->doubt > 0 ||
         suspect->old->doubt > 0;
}

static bool outgrows_input(const struct suspect *suspect, const struct finding *finding) {
  const struct waste *waste = suspect->waste;
  if (!suspect->old)
    return false;
  double before = most_of(suspect->old);
  if (waste->kind == WASTE_IDLE)
    return least_of(waste, waste->fair) >= before + LEAST_IDLE_RISE_WITH_INPUT;
  bool is_new_stride = before <= MOST_EFFICIENT && finding->has_stride &&
                       (uint64_t)llabs(finding->lane_stride) > waste->worst->size;
  return has_risen(waste, suspect->old,
                   is_new_stride ? LEAST_RISE_OF_STRIDE : LEAST_RISE_WITH_INPUT);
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
  bool may_be_input = has_other_cause(checker, old_code, suspect);
  const char *excuse = NULL;
  if (hardly_runs(checker, waste, suspect->bout->kernels[OLD] && !may_be_input))
    excuse = "it is a small part of the work";
  else if (old && !has_risen(waste, old, LEAST_RISE))
    excuse = "that is within the sample's margin; `run --exact` settles it";
  else if (may_be_input && !outgrows_input(suspect, &finding))
    excuse = "its code is as it was, and the input, the sample or the device can explain it";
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
