// Loads that are issued later than they could be, so that their waits add up.
#include "rules/rules.h"

#include "support/units.h"
#include <math.h>

// A load behind a branch is worth making early only if at least this share of the warps make it.
#define LEAST_TAKEN_SHARE 0.5
// With more rounds in a trip, some loads need the results of others.
#define MOST_TILE_ROUNDS 1.5

static bool is_far_load(const struct step_total *total) {
  return total->step->kind == STEP_MEMORY && accesses_far_memory(total) &&
         total->amount[AMOUNT_ROUNDS] > 0;
}

static const struct step_total *holder_of(const struct model *model,
                                          const struct step_total *load) {
  return load->step->held_by == NO_INDEX ? NULL : &model->steps.items[load->step->held_by];
}

// The share of a loop's waits for loads that is spared if those which `is_gone` holds go early.
static double releasable_share(const struct model *model, const struct loop_total *own,
                               const bool *is_gone) {
  double rounds = 0;
  double least = 0;
  double held = 0;
  double released = 0;
  double overlap = 1;
  EACH(each, own->steps) {
    const struct step_total *load = *each;
    if (!is_far_load(load))
      continue;
    rounds += load->amount[AMOUNT_ROUNDS];
    least += load->amount[AMOUNT_LEAST_ROUNDS];
    if (load->step->held_by != NO_INDEX) {
      held += load->amount[AMOUNT_ROUNDS];
      released += is_gone[load->step->held_by] * load->amount[AMOUNT_ROUNDS];
      // ptxas may have turned the branch into predicates, and moved the load after all.
      if (holder_of(model, load)->step->kind == STEP_BRANCH)
        overlap = model->far.overlap;
    }
  }
  return released > 0 ? fmax(0, 1 - overlap * least / rounds) * released / held : 0;
}

void release_loads(struct proposal *proposal, const struct loop_total *own, const bool *is_gone) {
  double share = releasable_share(proposal->model, own, is_gone);
  EACH(load, own->steps)
    if (is_far_load(*load) && !is_gone[*load - proposal->model->steps.items])
      spare_one(&proposal->edit, *load, COST_FAR, share);
}

// A store that repeats its address is better not made at all.
static bool can_pass(const struct step_total *load, const struct step_total *holder) {
  if (holder->step->kind == STEP_MEMORY)
    return holder->amount[AMOUNT_REPEATS] < holder->amount[AMOUNT_COUNT] / 2;
  return holder->step->kind != STEP_BRANCH ||
         load->amount[AMOUNT_COUNT] >= LEAST_TAKEN_SHARE * holder->amount[AMOUNT_COUNT];
}

static void word_late_loads(const struct model *model, const struct step_total *holder,
                            double waits, struct finding *finding) {
  struct arena *arena = model->builder->arena;
  enum step_kind kind = holder->step->kind;
  static const char *const names[STEP_KINDS] = {
      [STEP_MEMORY] = "store", [STEP_BARRIER] = "barrier", [STEP_BRANCH] = "branch"};
  const char *what = names[kind] ? names[kind] : "call or division";
  finding->message = arena_printf(arena,
                                  "code reordering: loads that could be under way together "
                                  "are made in turn, which adds %s",
                                  describe_time(model, waits));
  finding->evidence = arena_printf(
      arena, "the compiler won't move this load above the %s on line %u%s", what,
      holder->step->shown.line, kind == STEP_MEMORY ? ", which may be to the same memory" : "");
  finding->advice =
      arena_printf(arena, "load the values into variables before that %s%s", what,
                   kind == STEP_MEMORY ? ", or mark the pointers `const` and `__restrict__`" : "");
  finding->caveat = kind == STEP_BRANCH
                        ? "the address must be valid on both sides of the branch"
                        : "what is stored in between must not overlap what is loaded";
}

static void judge_late_loads(const struct model *model, const struct loop_total *loops) {
  struct proposal proposal = propose(model, "code-reorder");
  bool *is_passed = ARENA_NEW(model->arena, bool, model->steps.count);
  const struct step_total *worst = NULL;
  EACH(load, model->steps) {
    const struct step_total *holder = holder_of(model, load);
    if (!is_far_load(load) || !holder || !holder->step->shown.file || !can_pass(load, holder))
      continue;
    is_passed[load->step->held_by] = true;
    name_step(&proposal, load);
    if (!worst || load->cost.of[COST_FAR] > worst->cost.of[COST_FAR])
      worst = load;
  }
  if (!worst)
    return;
  for (size_t i = 0; i <= model->loops.count; i++)
    release_loads(&proposal, &loops[i], is_passed);
  proposal.place = place_of_line(worst->step->shown);
  struct finding *finding = conclude(&proposal);
  if (finding)
    word_late_loads(model, holder_of(model, worst),
                    model->total.of[COST_FAR] - proposal.edit.cost.of[COST_FAR], finding);
}

// What of a load's wait the rest of the trip can hide, if it is made one trip ahead.
static void judge_tiles(const struct model *model, const struct loop_total *own, double all_waits) {
  struct proposal proposal = propose(model, "code-reorder");
  double rounds = 0;
  EACH(load, own->steps) {
    rounds += is_far_load(*load) ? (*load)->amount[AMOUNT_LEAST_ROUNDS] : 0;
    if (rounds > MOST_TILE_ROUNDS * own->trips ||
        (is_far_load(*load) && HAS_TRAIT((*load)->step, OVERWRITTEN)))
      return; // What the next trip loads, or where from, may not be known yet.
    if (is_far_load(*load) && !HAS_TRAIT((*load)->step, AHEAD))
      name_step(&proposal, *load);
  }
  double waits = proposal.matched.of[COST_FAR];
  double rest = all_waits - own->cost.of[COST_FAR] - own->cost.of[COST_BARRIER];
  proposal.edit.cost.of[COST_FAR] -= fmin(waits, rest) * (1 - own->runs / own->trips);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  finding->message = arena_printf(arena,
                                  "code reordering: each trip waits for its loads before it "
                                  "computes, which takes %s",
                                  describe_time(model, waits));
  finding->evidence = arena_printf(
      arena, "the barriers of the loop on line %u keep its %s trips from overlapping",
      own->loop->shown.line, format_count(round_to_count(own->trips / own->runs)).text);
  finding->advice = "load the next trip's values into variables before working on this trip's";
  finding->caveat =
      "the last trip must not load beyond the end, and the loop must not write those values";
}

void advise_code_reorder(const struct model *model) {
  const struct loop_total *loops = model->loop_totals;
  judge_late_loads(model, loops);
  size_t count = model->loops.count;
  double *all_waits = ARENA_NEW(model->arena, double, count); // With those of the loops within.
  for (size_t i = count; i-- > 0;) {
    const struct loop_total *own = &loops[i];
    all_waits[i] += waits_in(&own->cost);
    if (own->loop->parent != NO_INDEX)
      all_waits[own->loop->parent] += all_waits[i];
    if (!own->has_barrier || !own->loop->shown.file || own->runs <= 0 ||
        own->trips < 2 * own->runs || HAS_TRAIT(own->loop, CHAINED))
      continue;
    judge_tiles(model, own, all_waits[i]);
  }
}
