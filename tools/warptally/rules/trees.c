// Sums and scans over a block that pass a barrier at each level of a tree, where shuffles need
// none.
#include "rules/rules.h"

#include <math.h>

// A level of a tree is a test, two loads, an operation and a store for each array. A butterfly or a
// round of a sort has more.
#define MOST_LEVEL_INSTRUCTIONS 24.0
// An unrolled tree's steps lie within so many lines of its barrier.
enum { MOST_LINES_APART = 8 };

// How many copies the code has of a step that has a count.
static double copies_of(const struct step *step, enum amount which) {
  double copies = 0;
  EACH(term, step->terms[which])
    copies += term->factor;
  return copies;
}

struct tree {
  const struct step_total *barrier;
  bool is_unrolled;
  double levels;
};

static bool is_of_tree(const struct tree *tree, const struct step *step) {
  const struct step *barrier = tree->barrier->step;
  if (step->loop != barrier->loop)
    return false;
  return !tree->is_unrolled ||
         (step->shown.file == barrier->shown.file &&
          llabs((int64_t)step->shown.line - barrier->shown.line) <= MOST_LINES_APART &&
          copies_of(step, step->kind == STEP_PLAIN ? AMOUNT_INSTRUCTIONS : AMOUNT_COUNT) >=
              tree->levels - 1);
}

// With no levels, there is none.
static struct tree find_tree(const struct model *model, const struct step_total *barrier) {
  const struct step *step = barrier->step;
  double wanted = log2(model->shape.threads);
  struct tree tree = {barrier, true, copies_of(step, AMOUNT_COUNT)};
  if (tree.levels < wanted / 2 && step->loop != NO_INDEX) {
    double runs = block_executions(model, model->loops.items[step->loop].entry);
    tree = (struct tree){barrier, false, runs > 0 ? barrier->amount[AMOUNT_COUNT] / runs : 0};
  }
  if (tree.levels < wanted / 2 || tree.levels > wanted + 1.5)
    tree.levels = 0;
  return tree;
}

bool advise_shuffles(const struct model *model, const struct step_total *barrier) {
  struct tree tree = find_tree(model, barrier);
  if (tree.levels <= 0)
    return false;
  struct proposal proposal = propose(model, "warp-balance");
  proposal.place = place_of_line(barrier->step->shown);
  double instructions = 0;
  double arrays = 0;
  bool has_test = false;
  EACH(total, model->steps) {
    const struct step *step = total->step;
    if (!is_of_tree(&tree, step) || total->amount[AMOUNT_INSTRUCTIONS] <= 0)
      continue;
    if (accesses_far_memory(total))
      return false;
    has_test |= step->kind == STEP_BRANCH && HAS_TRAIT(step, BY_THREAD);
    arrays += total->traffic[SPACE_SHARED].requests && total->site->op == OP_STORE;
    instructions += step->kind == STEP_DIVISION ? 0 : total->amount[AMOUNT_INSTRUCTIONS];
    name_step(&proposal, total);
    spare(&proposal.edit, total, step->kind == STEP_BARRIER ? 1 - 1 / tree.levels : 1);
  }
  double passes = barrier->amount[AMOUNT_COUNT];
  if (!has_test || arrays < 1 || instructions > MOST_LEVEL_INSTRUCTIONS * arrays * passes)
    return false;
  add_work(model, &proposal.edit, block_sum, arrays * passes / tree.levels);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return true;
  struct arena *arena = model->builder->arena;
  finding->message = arena_printf(
      arena, "warp balance: a tree with a barrier at each of its %.0f levels causes %s",
      tree.levels, describe_time(model, waits_in(&proposal.matched)));
  finding->evidence =
      arena_printf(arena, "every warp passes every level, and waiting at the barriers takes %s",
                   describe_time(model, proposal.matched.of[COST_BARRIER]));
  finding->advice =
      "work within each warp by shuffles, and join the warps' results after one barrier, "
      "as cub::BlockReduce and cub::BlockScan do";
  if (tree.levels < log2(model->shape.threads) - 1)
    finding->advice = "lay the threads out so that each tree lies within one warp, and work "
                      "through it by shuffles";
  finding->changes_results = true;
  finding->caveat = REORDERS_SUMS;
  return true;
}
