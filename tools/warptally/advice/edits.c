// The ways in which a rule changes a kernel's costs.
#include "advice/model.h"

#include "advice/constants.h"
#include <math.h>

struct edit begin_edit(const struct model *model) {
  return (struct edit){model->total, model->shape, .issue_cost = model->issue_cost};
}

void add_cost(struct cost *sum, const struct cost *more, double factor) {
  for (enum cost_kind kind = 0; kind < COSTS; kind++)
    sum->of[kind] += factor * more->of[kind];
}

double waits_in(const struct cost *cost) {
  double waits = 0;
  for (enum cost_kind kind = (enum cost_kind)FIRST_WAIT; kind < COSTS; kind++)
    waits += cost->of[kind];
  return waits;
}

void spare(struct edit *edit, const struct step_total *total, double share) {
  add_cost(&edit->cost, &total->cost, -share);
}

void spare_one(struct edit *edit, const struct step_total *total, enum cost_kind kind,
               double share) {
  edit->cost.of[kind] -= share * total->cost.of[kind];
}

void spare_instructions(struct edit *edit, const struct step_total *total, double share) {
  for (enum cost_kind kind = 0; kind < COSTS; kind++)
    if (kind != COST_LOADED && kind != COST_STORED && kind != COST_TURNS && kind != COST_WAVEFRONTS)
      spare_one(edit, total, kind, share);
}

void spare_arithmetic(struct edit *edit, const struct step_total *total, double share) {
  static const enum cost_kind kinds[] = {COST_ISSUES, COST_INTEGERS, COST_OWN,
                                         COST_JUMPS,  COST_FETCH,    COST_PIPE_QUEUE};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    spare_one(edit, total, kinds[i], share);
}

void add_work(const struct model *model, struct edit *edit, struct work each, double count) {
  double *cost = edit->cost.of;
  double latency =
      fmin(ARITHMETIC_LATENCY, model->total.of[COST_OWN] / model->total.of[COST_ISSUES]);
  cost[COST_ISSUES] += count * each.instructions;
  cost[COST_DOUBLES] += count * each.doubles;
  cost[COST_SPECIALS] += count * each.specials;
  cost[COST_WAVEFRONTS] += count * each.wavefronts;
  cost[COST_OWN] += count * each.instructions * latency;
  edit->added_waits += count * (SPECIAL_LATENCY * each.specials + NEAR_LATENCY * each.wavefronts);
}
