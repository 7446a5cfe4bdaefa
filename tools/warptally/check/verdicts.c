// Whether waste that looks worse is the code's doing. docs/check.md explains each threshold.
#include "check/suspects.h"

#include "check/blocks.h"
#include <math.h>

#define LEAST_CHECKED_WORK 0.002 // Of the kernel's.
#define LEAST_RUN_SHARE 1e-4     // Of all kernels' work.
// Up to here an access was as good as ideal, and a steady stride is then the code's doing.
#define MOST_EFFICIENT 1.3
#define LEAST_RISE_OF_STRIDE 1.5

enum { MOST_ROWS_IN_WARP = 4 };

// Unless it `is_strict`, only what a report calls a finding counts.
static bool hardly_runs(const struct checker *checker, const struct waste *waste, bool is_strict) {
  double cycles = waste->finding ? waste->finding->wasted_cycles : waste->cost;
  if (cycles < LEAST_RUN_SHARE * checker->gauges[NEW].cycles)
    return true;
  return !waste->is_reported && (!is_strict || waste->share < LEAST_CHECKED_SHARE ||
                                 waste->work_share < LEAST_CHECKED_WORK);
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

// Whether a full warp falls into rows of one width and one distance, as in a narrow block.
static bool has_narrow_rows(const struct waste *waste) {
  const struct example *example = example_of(waste->kernel, waste->worst);
  if (!example || example->mask != UINT32_MAX)
    return false;
  const uint64_t *address = example->address;
  int width = 1;
  while (width < WARP_LANES && address[width] - address[width - 1] == waste->worst->size)
    width++;
  if (width == 1 || width == WARP_LANES || WARP_LANES % width)
    return false;
  for (int lane = width; lane < WARP_LANES; lane++)
    if (address[lane] - address[lane - width] != address[width] - address[0])
      return false;
  return true;
}

static uint64_t bytes_of_buffer(const struct waste *waste) {
  const struct kernel *kernel = waste->kernel;
  return kernel->examples ? kernel->buffers[waste->worst - kernel->code->sites.items].bytes : 0;
}

// Launches of the same size can still be given another pitch, other data or a larger table.
static bool may_follow_input(const struct checker *checker, const struct suspect *suspect,
                             const struct finding *finding) {
  const struct waste *new = suspect->waste;
  const struct kernel *old = suspect->bout->kernels[OLD];
  if (checker->check->is_same_input || suspect->bout->has_other_size || !old)
    return suspect->bout->has_other_size;
  bool has_other_launches = old->launches != new->kernel->launches;
  if (!suspect->old)
    return checker->input.has_other_size || has_other_launches;
  bool is_resized = bytes_of_buffer(new) != bytes_of_buffer(suspect->old);
  if (checker->input.has_other_size && is_resized)
    return true;
  bool is_steady =
      !may_vary(new) && (has_steady_stride(finding, new->worst) || has_narrow_rows(new));
  return !is_steady && (checker->input.has_other_size || is_resized || has_other_launches);
}

// Whether a launch was edited, and has blocks of another size.
static bool has_new_blocks(struct old_code *old_code, const struct kernel *old,
                           const struct kernel *new) {
  return largest_launch(old).block_threads != largest_launch(new).block_threads &&
         new->launched_at.list.count && !has_old_launches(old_code, new);
}

// Whether something else than the code differs between the runs.
static bool has_other_cause(struct old_code *old_code, const struct suspect *suspect,
                            bool is_as_before, bool is_input) {
  const struct kernel *old = suspect->bout->kernels[OLD];
  const struct waste *new = suspect->waste;
  if (!old)
    return is_input && is_as_before && has_old_launches(old_code, new->kernel);
  if (!suspect->old && was_dormant(old_code, old, new->worst))
    return is_input || (is_as_before && counts_are_estimates(old));
  if (!suspect->old)
    return is_input && is_as_before;
  if (is_input)
    return suspect->match != MATCH_EDITED && !has_new_blocks(old_code, old, new->kernel);
  return is_as_before && (suspect->bout->is_sibling || new->doubt > 0 || suspect->old->doubt > 0 ||
                          old->is_simulated != new->kernel->is_simulated);
}

// A stride, or the range of a gather, can grow as much as the input does.
static bool outgrows_input(const struct suspect *suspect, const struct finding *finding) {
  const struct waste *new = suspect->waste;
  const struct waste *old = suspect->old;
  if (!old)
    return false;
  if (new->kind == WASTE_IDLE)
    return least_of(new, new->fair) >= most_of(old) + LEAST_IDLE_RISE_WITH_INPUT;
  if (most_of(old) <= MOST_EFFICIENT &&
      (has_steady_stride(finding, new->worst) || has_narrow_rows(new)))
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
  bool is_input = may_follow_input(checker, suspect, &finding);
  bool may_be_input = has_other_cause(old_code, suspect, is_as_before, is_input);
  const char *excuse = NULL;
  if (hardly_runs(checker, waste, suspect->bout->kernels[OLD] && !(may_be_input && is_as_before)))
    excuse = "it is a small part of the work";
  else if (waste->is_slight && !waste->is_reported && (!old || is_input))
    excuse = "each warp idles there for only a few instructions";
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
