// What several rules need to know of loops.
#include "rules/rules.h"

#include <math.h>

// Instructions for each access that move its address on.
#define MOST_ADDRESSING 2.0
// And for each trip, besides its branch.
#define MOST_COUNTING 3.0
// Compilers unroll a loop of up to so many instructions, about so many times.
#define SMALL_LOOP 40.0
#define USUAL_UNROLLING 4.0

double counting_share(const struct loop_total *own, const struct step_total *total) {
  const struct step *step = total->step;
  double issues = total->cost.of[COST_ISSUES];
  if (step->kind == STEP_MEMORY && issues > 0)
    return fmax(0, fmin(issues - total->amount[AMOUNT_COUNT],
                        MOST_ADDRESSING * total->amount[AMOUNT_COUNT])) /
           issues;
  if (step->shown.file != own->loop->shown.file || step->shown.line != own->loop->shown.line ||
      issues <= 0)
    return 0;
  return step->kind == STEP_PLAIN ? fmin(1, MOST_COUNTING * own->trips / issues)
                                  : step->kind == STEP_BRANCH;
}

static void let_unroll(struct proposal *proposal, const struct loop_total *own,
                       const bool *is_gone) {
  double left = 0;
  bool has_changed = false;
  EACH(total, own->steps) {
    bool goes = is_gone[*total - proposal->model->steps.items];
    has_changed |= goes;
    left += goes ? 0 : (*total)->amount[AMOUNT_INSTRUCTIONS];
  }
  if (!has_changed || own->loop->copies > 1 || HAS_TRAIT(own->loop, SETTLED) || own->has_barrier ||
      own->has_inner_loop || left > SMALL_LOOP * own->trips ||
      own->trips < USUAL_UNROLLING * own->runs)
    return;
  EACH(total, own->steps)
    if (!is_gone[*total - proposal->model->steps.items])
      spare_arithmetic(&proposal->edit, *total,
                       counting_share(own, *total) * (1 - 1 / USUAL_UNROLLING));
}

void add_consequences(struct proposal *proposal, const bool *is_gone) {
  const struct model *model = proposal->model;
  const struct loop_total *loops = model->loop_totals;
  for (size_t i = 0; proposal->culprits.count && i <= model->loops.count; i++) {
    release_loads(proposal, &loops[i], is_gone);
    if (loops[i].loop)
      let_unroll(proposal, &loops[i], is_gone);
  }
}

struct cost cost_within(const struct model *model, uint32_t traits) {
  const struct loop *loops = model->loops.items;
  bool *is_in_loop = ARENA_NEW(model->arena, bool, model->loops.count);
  for (size_t i = 0; i < model->loops.count; i++)
    is_in_loop[i] =
        loops[i].traits & traits || (loops[i].parent != NO_INDEX && is_in_loop[loops[i].parent]);
  bool *is_within = ARENA_NEW(model->arena, bool, model->steps.count);
  struct cost cost = {0};
  for (size_t i = 0; i < model->steps.count; i++) {
    const struct step *step = model->steps.items[i].step;
    is_within[i] = (step->loop != NO_INDEX && is_in_loop[step->loop]) ||
                   (step->caller != NO_INDEX && is_within[step->caller]);
    add_cost(&cost, &model->steps.items[i].cost, is_within[i]);
  }
  return cost;
}
