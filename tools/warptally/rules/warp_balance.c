// Warps that wait at a barrier for work that only a few of them do.
#include "rules/rules.h"

#include "support/units.h"
#include <math.h>

// Work that more of a block's lanes take part in is even enough.
#define MOST_BUSY_SHARE 0.6
// Warps never arrive quite together, so any barrier has some samples.
#define LEAST_IDLE_SHARE 0.1
// Between two barriers. Less, as when one thread notes a result, can't be shared out.
#define LEAST_INSTRUCTIONS 32.0

// How a block of code falls to the warps.
struct unevenness {
  double warps; // The share of them that runs it, and of their lanes.
  double lanes;
  bool has_own_trips; // It is in a loop whose trips differ between threads.
  const struct site *cause;
};

static double count_of(const struct kernel *kernel, const struct block *block, size_t which) {
  return (double)kernel->values[block->at + which];
}

// Threads that stride over one range make the same trips, but for the last.
static bool is_even(const struct loop *loop) {
  return !HAS_TRAIT(loop, OWN_BOUNDS) &&
         (HAS_TRAIT(loop, GRID_STRIDE) || HAS_TRAIT(loop, BLOCK_STRIDE) ||
          loop->stride >= WARP_LANES);
}

static struct unevenness *find_unevenness(const struct model *model) {
  const struct kernel *kernel = model->kernel;
  const struct code *code = kernel->code;
  bool *is_by_thread = ARENA_NEW(model->arena, bool, code->sites.count);
  bool *is_strided = ARENA_NEW(model->arena, bool, code->sites.count);
  EACH(step, model->anatomy->steps)
    EACH(site, step->sites) {
      is_by_thread[*site] |= step->kind == STEP_BRANCH && HAS_TRAIT(step, BY_THREAD);
      is_strided[*site] |= step->loop != NO_INDEX && is_even(&model->loops.items[step->loop]);
    }
  struct unevenness *blocks = ARENA_NEW(model->arena, struct unevenness, code->blocks.count);
  for (size_t i = 0; i < code->blocks.count; i++) {
    const struct block *block = &code->blocks.items[i];
    blocks[i] = block->has_parent ? blocks[block->parent] : (struct unevenness){1, 1, false, NULL};
    const struct block *parent = block->has_parent ? &code->blocks.items[block->parent] : NULL;
    const struct site *cause = NULL;
    EACH(site, block->governors)
      if (is_by_thread[*site] && !(is_strided[*site] && code->sites.items[*site].leaves_loop))
        cause = &code->sites.items[*site];
    if (!cause || !parent || count_of(kernel, parent, AT_LANES) <= 0 ||
        count_of(kernel, parent, AT_EXECUTIONS) <= 0)
      continue;
    double warps = count_of(kernel, block, AT_EXECUTIONS) / count_of(kernel, parent, AT_EXECUTIONS);
    double lanes = count_of(kernel, block, AT_LANES) / count_of(kernel, parent, AT_LANES);
    bool was_even = !blocks[i].has_own_trips && blocks[i].lanes > MOST_BUSY_SHARE;
    blocks[i].has_own_trips |= warps > 1 && cause->leaves_loop;
    blocks[i].warps *= fmin(1, warps);
    blocks[i].lanes *= fmin(1, lanes);
    if (was_even)
      blocks[i].cause = cause;
  }
  return blocks;
}

struct imbalance_total {
  double idle;       // Warp cycles in which others wait for the uneven work.
  double work;       // Its own.
  bool reads_shared; // With few lanes, as a sum over the block does.
  bool has_own_trips;
  double instructions;
};

static void add_step(struct proposal *proposal, const struct unevenness *blocks,
                     const struct step_total *total, struct imbalance_total *sum) {
  const struct model *model = proposal->model;
  double own = waits_in(&total->cost) - total->cost.of[COST_BARRIER];
  EACH(term, total->step->terms[AMOUNT_INSTRUCTIONS]) {
    const struct unevenness *block = &blocks[term->block];
    double share =
        term->factor * block_executions(model, term->block) / total->amount[AMOUNT_INSTRUCTIONS];
    if (!(share > 0) || !block->cause || block->warps <= 0 ||
        (!block->has_own_trips && block->warps > MOST_BUSY_SHARE))
      continue;
    double idle = share * own *
                  (block->has_own_trips ? warps_of_block(model->shape) - 1 : 1 / block->warps - 1);
    const struct frame *cause = shown_frame(&block->cause->chain);
    if (cause)
      name_line(proposal, *cause, idle);
    sum->has_own_trips |= block->has_own_trips && block->warps > MOST_BUSY_SHARE;
    sum->instructions += share * total->cost.of[COST_ISSUES];
    sum->idle += idle;
    sum->work += share * own;
    // Spread over full warps, the work takes that many times fewer instructions.
    double filled = fmin(1, block->lanes / block->warps);
    spare_instructions(&proposal->edit, total, share * (1 - filled));
    spare_one(&proposal->edit, total, COST_WAVEFRONTS, share * (1 - filled));
    sum->reads_shared |= filled < MOST_BUSY_SHARE && total->traffic[SPACE_SHARED].requests &&
                         total->site->op == OP_LOAD;
  }
}

// The steps that a barrier follows, later in the code or in the next trip of a loop around them.
static const bool *find_awaited(const struct model *model) {
  bool *has_barrier = ARENA_NEW(model->arena, bool, model->loops.count);
  size_t last = 0;
  for (size_t i = 0; i < model->steps.count; i++) {
    const struct step *step = model->steps.items[i].step;
    if (step->kind != STEP_BARRIER)
      continue;
    last = i;
    for (uint32_t loop = step->loop; loop != NO_INDEX && !has_barrier[loop];
         loop = model->loops.items[loop].parent)
      has_barrier[loop] = true;
  }
  for (size_t i = 0; i < model->loops.count; i++)
    has_barrier[i] |=
        model->loops.items[i].parent != NO_INDEX && has_barrier[model->loops.items[i].parent];
  bool *is_awaited = ARENA_NEW(model->arena, bool, model->steps.count);
  for (size_t i = 0; i < model->steps.count; i++) {
    const struct step *step = model->steps.items[i].step;
    is_awaited[i] = i < last || (step->loop != NO_INDEX && has_barrier[step->loop]) ||
                    (step->caller != NO_INDEX && is_awaited[step->caller]);
  }
  return is_awaited;
}

static const struct step_total *longest_barrier(const struct model *model) {
  const struct step_total *longest = NULL;
  EACH(total, model->steps)
    if (total->step->kind == STEP_BARRIER &&
        (!longest || total->cost.of[COST_BARRIER] > longest->cost.of[COST_BARRIER]))
      longest = total;
  return longest;
}

void advise_warp_balance(const struct model *model) {
  const struct step_total *barrier = longest_barrier(model);
  if (!barrier || warps_of_block(model->shape) < 2 || advise_shuffles(model, barrier))
    return;
  struct proposal proposal = propose(model, "warp-balance");
  const struct unevenness *blocks = find_unevenness(model);
  struct imbalance_total sum = {0};
  const bool *is_awaited = find_awaited(model);
  EACH(total, model->steps)
    if (is_awaited[total - model->steps.items])
      add_step(&proposal, blocks, total, &sum);
  double caused = fmin(model->total.of[COST_BARRIER], sum.idle);
  double phases = barrier->amount[AMOUNT_COUNT] / warps_of_block(model->shape);
  if (caused < LEAST_IDLE_SHARE * waits_in(&model->total) ||
      (!sum.reads_shared && sum.instructions < LEAST_INSTRUCTIONS * phases))
    return;
  proposal.edit.cost.of[COST_BARRIER] -= caused;
  if (sum.reads_shared)
    add_work(model, &proposal.edit, block_sum, barrier->amount[AMOUNT_COUNT]);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  finding->message = arena_printf(
      arena, "warp balance: the other warps wait while a few work here, which takes %s",
      describe_time(model, caused));
  finding->evidence = arena_printf(
      arena, "%s, and the rest wait longest at the barrier on line %u",
      sum.has_own_trips ? "the loop's trips differ between warps"
                        : arena_printf(arena, "about %s of a block's warps take part",
                                       format_percent(sum.work, sum.work + sum.idle).text),
      barrier->step->shown.line);
  finding->advice = sum.reads_shared
                        ? "let all warps do a part, as with __shfl_down_sync or cub::BlockReduce"
                        : "spread this work over all the block's threads, or let each do it for "
                          "itself and drop the barrier";
  if (sum.has_own_trips)
    finding->advice =
        "deal the items out over all the block's threads, as by a loop with a stride of blockDim.x";
  finding->changes_results = sum.reads_shared || sum.has_own_trips;
  finding->caveat = finding->changes_results ? REORDERS_SUMS : NULL;
}
