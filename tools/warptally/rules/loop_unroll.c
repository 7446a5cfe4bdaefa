// Loops that wait in each trip for what several trips could fetch together, or that spend their
// instructions on counting.
#include "rules/rules.h"

#include "support/units.h"
#include <inttypes.h>
#include <math.h>

// The copies of the body to aim for, and the most instructions that they may come to.
#define WANTED_COPIES 8.0
#define MOST_INSTRUCTIONS 512.0
// Of all the trips' loads, ptxas has only about this many under way, to save registers.
#define MOST_OVERLAP 4.0
// Twice as many copies gain too little to be sure of.
#define LEAST_FACTOR 4.0

// How many times as much a trip could do, and most trips still not fall to the remainder.
static double factor_for(const struct loop_total *own) {
  if (own->runs <= 0 || own->trips <= 0)
    return 1;
  double most = fmin(fmin(WANTED_COPIES / (double)own->loop->copies, own->trips / own->runs / 2),
                     MOST_INSTRUCTIONS * own->trips / own->cost.of[COST_ISSUES]);
  return most >= 1 ? exp2(floor(log2(most))) : 1;
}

// An atomic in shared memory may be a loop that retries.
static bool orders_trips(const struct step_total *total) {
  return total->step->kind == STEP_MEMORY &&
         (HAS_TRAIT(total->step, OVERWRITTEN) || total->amount[AMOUNT_REPEATS] > 0 ||
          (total->traffic[SPACE_SHARED].requests && total->site->op == OP_ATOMIC));
}

static bool can_overlap_trips(const struct loop_total *own) {
  EACH(total, own->steps)
    if (orders_trips(*total))
      return false;
  return !HAS_TRAIT(own->loop, CHAINED);
}

static bool has_store(const struct loop_total *own) {
  EACH(total, own->steps)
    if ((*total)->cost.of[COST_STORED] > 0)
      return true;
  return false;
}

static void judge_loop(const struct model *model, const struct loop_total *own) {
  const struct loop *loop = own->loop;
  double factor = factor_for(own);
  if (!loop->shown.file || HAS_TRAIT(loop, LIBRARY) || own->has_inner_loop || own->has_barrier ||
      own->has_call || factor < LEAST_FACTOR || HAS_TRAIT(loop, ENDS_ON_DATA))
    return;
  struct proposal proposal = propose(model, "loop-unroll");
  proposal.place = place_of_line(loop->shown);
  double overlap = can_overlap_trips(own) ? fmin(factor, MOST_OVERLAP) : 1;
  double far = fmax(0, 1 - model->far.overlap / overlap);
  double near = fmax(0, 1 - model->near.overlap / overlap);
  double hidden = 0;
  double counting = 0;
  EACH(each, own->steps) {
    const struct step_total *total = *each;
    const double *cost = total->cost.of;
    double share = counting_share(own, total) * (1 - 1 / factor);
    spare_arithmetic(&proposal.edit, total, share);
    counting += counting_share(own, total) * cost[COST_ISSUES];
    if (total->step->kind != STEP_MEMORY)
      continue;
    spare_one(&proposal.edit, total, COST_FAR, far);
    spare_one(&proposal.edit, total, COST_NEAR, near);
    hidden += cost[COST_FAR] + cost[COST_NEAR];
    if (overlap > 1)
      name_line(&proposal, total->step->shown, cost[COST_FAR] + cost[COST_NEAR]);
  }
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  double copies = factor * (double)loop->copies;
  finding->message = arena_printf(
      arena, "loop unrolling: this loop %s, and has %s",
      loop->copies > 1 ? arena_printf(arena, "is unrolled only %" PRIu64 " times", loop->copies)
                       : "is not unrolled",
      describe_time(model, waits_in(&own->cost)));
  finding->evidence = arena_printf(
      arena,
      "it makes about %s trips; %s of its time goes to waiting for loads, and %s of its "
      "instructions to counting",
      format_count(round_to_count(own->trips / own->runs)).text,
      format_percent(hidden, waits_in(&own->cost)).text,
      format_percent(counting, own->cost.of[COST_ISSUES]).text);
  // clang leaves a test between the copies where it can't work out the trips.
  bool is_open = HAS_TRAIT(loop, GRID_STRIDE) || HAS_TRAIT(loop, BLOCK_STRIDE);
  if (overlap > 1 && (has_store(own) || is_open) && hidden > waits_in(&own->cost) / 2)
    finding->advice = arena_printf(
        arena,
        "unroll it by hand: load the values of %.0f trips into variables, and then use them; "
        "with a pragma alone, each load may stay behind the last trip's %s",
        overlap * (double)loop->copies, has_store(own) ? "store" : "test");
  else
    finding->advice =
        arena_printf(arena, "%s `#pragma unroll %.0f`",
                     HAS_TRAIT(loop, SETTLED) ? "change its pragma to" : "precede it with", copies);
}

void advise_loop_unroll(const struct model *model) {
  const struct loop_total *loops = model->loop_totals;
  for (size_t i = 0; i < model->loops.count; i++)
    judge_loop(model, &loops[i]);
}
