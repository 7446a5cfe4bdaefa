// Hot calls that stay calls.
#include "rules/rules.h"

#include "support/units.h"
#include <math.h>

// The instructions that a call can take beyond its callee's work: moves of arguments and results,
// the jumps, and saving registers.
#define MOST_OVERHEAD 24.0

// The steps of a callee belong to the first call to it, so the others are told by their name.
static bool is_call_to(const struct step *step, const struct step *first) {
  return step->kind == STEP_CALL && step->name == first->name;
}

// What the machine code has beyond the pass's count goes with the call.
static void spare_overhead(struct proposal *proposal, const struct step_total *total, bool *is_gone,
                           double *allowed) {
  const struct step *step = total->step;
  double issues = total->cost.of[COST_ISSUES];
  // In the callee, a variable that it is lent is known only by its space.
  bool is_lent = step->kind == STEP_MEMORY && total->site && total->site->space == SPACE_LOCAL &&
                 (HAS_TRAIT(step, LENT) || !step->array_bytes);
  if (step->kind == STEP_CALL || is_lent) {
    is_gone[total - proposal->model->steps.items] = true;
    spare(&proposal->edit, total, 1);
    add_cost(&proposal->matched, &total->cost, 1);
    return;
  }
  double surplus = fmin(*allowed, fmax(0, issues - total->amount[AMOUNT_INSTRUCTIONS]));
  *allowed -= surplus;
  struct edit before = proposal->edit;
  if (issues > 0)
    spare_arithmetic(&proposal->edit, total, surplus / issues);
  if (step->kind == STEP_PLAIN) {
    proposal->edit.cost.of[COST_JUMPS] = before.cost.of[COST_JUMPS] - total->cost.of[COST_JUMPS];
    if (total->amount[AMOUNT_SPECIALS] <= 0)
      spare_one(&proposal->edit, total, COST_NEAR, 1);
  }
  add_cost(&proposal->matched, &before.cost, 1);
  add_cost(&proposal->matched, &proposal->edit.cost, -1);
}

static void judge_callee(const struct model *model, const struct step_total *first) {
  struct proposal proposal = propose(model, "inline");
  bool *is_gone = ARENA_NEW(model->arena, bool, model->steps.count);
  bool *has_call = ARENA_NEW(model->arena, bool, model->loops.count + 1);
  size_t outside = model->loops.count;
  double calls = 0;
  EACH(total, model->steps)
    if (is_call_to(total->step, first->step) && total->amount[AMOUNT_COUNT] > 0) {
      is_gone[total - model->steps.items] = true;
      has_call[total->step->loop == NO_INDEX ? outside : total->step->loop] = true;
      calls += total->amount[AMOUNT_COUNT];
      name_line(&proposal, total->step->shown, total->amount[AMOUNT_COUNT]);
    }
  double allowed = MOST_OVERHEAD * calls;
  EACH(total, model->steps) {
    const struct step *step = total->step;
    bool is_in_callee = step->caller != NO_INDEX && is_gone[step->caller];
    bool is_beside = step->caller == first->step->caller &&
                     has_call[step->loop == NO_INDEX ? outside : step->loop];
    if (is_beside && step->kind != STEP_CALL && step->loop != NO_INDEX &&
        step->shown.line == model->loops.items[step->loop].shown.line)
      continue; // It counts the loop's trips.
    if ((is_in_callee || is_beside) &&
        (step->kind != STEP_CALL || is_gone[total - model->steps.items]))
      spare_overhead(&proposal, total, is_gone, &allowed);
  }
  add_consequences(&proposal, is_gone);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  const struct step *step = first->step;
  const char *callee = HAS_TRAIT(step, INDIRECT)
                           ? "a function through a pointer"
                           : arena_printf(arena, "`" NAME_FORMAT "`", step->name);
  finding->message = arena_printf(arena, "inlining: calling %s, apart from its work, causes %s",
                                  callee, describe_time(model, waits_in(&proposal.matched)));
  finding->evidence = arena_printf(arena, "it is called %s%s", describe_frequency(model, calls),
                                   proposal.matched.of[COST_STORED] > 0
                                       ? ", and variables that it is lent go through local memory"
                                       : "");
  finding->advice = HAS_TRAIT(step, NOINLINE) ? "replace its `__noinline__` by `__forceinline__`"
                                              : "mark it `__forceinline__`";
  if (HAS_TRAIT(step, INDIRECT))
    finding->advice =
        "name the function, as by a template parameter or a switch, so that it can be inlined";
}

// The kernel's most called functions; the others can't matter as much.
enum { MOST_CALLEES = 16 };

static int compare_calls(const void *a, const void *b) {
  const struct step_total *left = *(const struct step_total *const *)a;
  const struct step_total *right = *(const struct step_total *const *)b;
  int order = descending(left->amount[AMOUNT_COUNT], right->amount[AMOUNT_COUNT]);
  return order ? order : (left > right) - (left < right);
}

void advise_inline(const struct model *model) {
  LIST(const struct step_total *) calls = {0};
  EACH(total, model->steps)
    if (total->step->kind == STEP_CALL && total->amount[AMOUNT_COUNT] > 0)
      *APPEND(model->arena, calls) = total;
  SORT(calls, compare_calls);
  struct map judged = {0};
  EACH(call, calls) {
    bool is_new = false;
    map_item(model->arena, &judged, (*call)->step->name, 1, &is_new);
    if (is_new && judged.count <= MOST_CALLEES)
      judge_callee(model, *call);
  }
}
