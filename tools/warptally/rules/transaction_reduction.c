// Well-behaved requests that could be fewer: narrow ones that could be wide, and loads of what all
// threads share.
#include "rules/rules.h"

#include "advice/constants.h"
#include "support/units.h"
#include <math.h>

#define VECTOR_BYTES 16.0
// Of a kernel's global requests, for the rest not to stand in the way of wider ones.
#define LEAST_NARROW_SHARE 0.9
// With more instructions for each access, a thread has no registers for several elements.
#define MOST_WORK 32.0
// A misaligned run takes a sector more, and can't be loaded as vectors.
#define MOST_SECTORS_OVER 1.1
// What the constant cache holds.
#define MOST_TABLE_BYTES 2048.0

static bool is_global_access(const struct step_total *total) {
  return total->step->kind == STEP_MEMORY && total->site && total->site->space == SPACE_GLOBAL &&
         total->traffic[SPACE_GLOBAL].requests;
}

static bool is_narrow_run(const struct step_total *total) {
  struct traffic traffic = total->traffic[SPACE_GLOBAL];
  double full = (double)traffic.requests * WARP_LANES * total->site->size / SECTOR_BYTES;
  return total->site->op != OP_ATOMIC && total->site->size < VECTOR_BYTES && total->site->size &&
         total->site->via == VIA_PLAIN && HAS_TRAIT(total->step, BY_THREAD) &&
         (double)traffic.transactions <= MOST_SECTORS_OVER * full &&
         (double)traffic.ideal_transactions >= full / MOST_SECTORS_OVER &&
         total->amount[AMOUNT_REPEATS] <= 0;
}

// Each thread takes several neighbouring elements. It then works out their addresses once, and
// there are fewer threads, or fewer trips if a loop shares out the work.
static void widen(struct proposal *proposal, double factor) {
  const struct model *model = proposal->model;
  double share = 1 - 1 / factor;
  EACH(total, model->steps) {
    const struct step *step = total->step;
    if (is_global_access(total) && is_narrow_run(total)) {
      spare_instructions(&proposal->edit, total, share);
      spare_one(&proposal->edit, total, COST_WAVEFRONTS,
                1 - fmax(1 / factor, fmin(1, total->site->size / 4.0)));
    } else if (step->kind == STEP_BRANCH || step->kind == STEP_PLAIN) {
      spare_one(&proposal->edit, total, COST_OWN, share);
      spare_one(&proposal->edit, total, COST_NEAR, share);
      spare_one(&proposal->edit, total, COST_JUMPS, share);
      spare_one(&proposal->edit, total, COST_INTEGERS, share / 2);
      spare_one(&proposal->edit, total, COST_ISSUES,
                share * fmin(1, 2 * proposal->count / model->total.of[COST_ISSUES]));
    }
  }
  if (cost_within(model, STRIDE_TRAITS).of[COST_ISSUES] < model->total.of[COST_ISSUES] / 2)
    proposal->edit.shape.blocks = model->shape.blocks / factor;
}

static void judge_narrow(const struct model *model) {
  struct proposal proposal = propose(model, "transaction-reduction");
  double requests = 0;
  uint32_t widest = 0;
  uint32_t narrowest = UINT32_MAX;
  EACH(total, model->steps) {
    if (!is_global_access(total))
      continue;
    requests += HAS_TRAIT(total->step, BY_THREAD) ? total->amount[AMOUNT_COUNT] : 0;
    if (!is_narrow_run(total))
      continue;
    name_step(&proposal, total);
    widest = (uint32_t)larger(widest, total->site->size);
    narrowest = (uint32_t)smaller(narrowest, total->site->size);
  }
  double shared_requests = 0;
  EACH(total, model->steps)
    shared_requests += (double)total->traffic[SPACE_SHARED].requests / model->launches;
  if (!widest || model->total.of[COST_ISSUES] > MOST_WORK * proposal.count ||
      proposal.count < LEAST_NARROW_SHARE * (requests + shared_requests))
    return;
  // Words are the usual way, and only a launch's time can show that they hold it back.
  if (model->basis == BASIS_COUNTS &&
      (widest >= sizeof(float) || model->shape.blocks < VECTOR_BYTES))
    return;
  double factor = fmax(VECTOR_BYTES / widest, fmin(4, VECTOR_BYTES / narrowest));
  widen(&proposal, factor);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  finding->message = arena_printf(
      arena, "fewer transactions: a request moves only %u byte%s a lane, where it could move 16",
      narrowest, narrowest > 1 ? "s" : "");
  finding->evidence = arena_printf(arena, "the accesses are coalesced, but cause %s",
                                   describe_time(model, waits_in(&proposal.matched)));
  const char *of_words = widest == sizeof(double) ? "double2` or a `float4" : "float4` or an `int4";
  finding->advice =
      arena_printf(arena, "let each thread take %.0f neighbouring elements at once, as a `%s`",
                   factor, widest < sizeof(float) ? "uint4" : of_words);
  finding->caveat =
      "the addresses must be multiples of 16, and any elements left over need their own code";
}

// How often the table is read through in each loop: once by each warp, or for each of its items.
static const double *count_passes(const struct model *model, double warps) {
  double *passes = ARENA_NEW(model->arena, double, model->loops.count);
  for (size_t i = 0; i < model->loops.count; i++) {
    const struct loop *loop = &model->loops.items[i];
    passes[i] = loop->parent == NO_INDEX ? warps : passes[loop->parent];
    if (HAS_TRAIT(loop, GRID_STRIDE) || HAS_TRAIT(loop, BLOCK_STRIDE))
      passes[i] = block_executions(model, loop->header);
  }
  return passes;
}

static void judge_tables(const struct model *model) {
  struct proposal proposal = propose(model, "transaction-reduction");
  double warps = model->shape.blocks * warps_of_block(model->shape);
  double bytes = 0;
  const double *passes = count_passes(model, warps);
  EACH(total, model->steps) {
    const struct step *step = total->step;
    if (!is_global_access(total) || total->site->op != OP_LOAD || HAS_TRAIT(step, BY_THREAD) ||
        HAS_TRAIT(step, BY_BLOCK) || HAS_TRAIT(step, OVERWRITTEN) || step->caller != NO_INDEX)
      continue;
    double readings = step->loop == NO_INDEX ? warps : passes[step->loop];
    bytes += total->amount[AMOUNT_COUNT] / fmax(readings, 1) * total->site->size;
    name_step(&proposal, total);
    spare(&proposal.edit, total, 1);
    // At a fixed address it becomes an operand, and otherwise a load into a uniform register.
    add_work(model, &proposal.edit,
             (struct work){.instructions = step->loop != NO_INDEX ? 1 : 0.25},
             total->amount[AMOUNT_COUNT]);
  }
  struct finding *finding = bytes <= MOST_TABLE_BYTES ? conclude(&proposal) : NULL;
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  finding->message = arena_printf(
      arena, "fewer transactions: all threads load the same values from global memory, %s",
      describe_frequency(model, proposal.count));
  finding->evidence = arena_printf(arena, "those are about %s, and cause %s",
                                   format_bytes(round_to_count(bytes)).text,
                                   describe_time(model, waits_in(&proposal.matched)));
  finding->advice = "put them in a `__constant__` array, or pass them by value";
  finding->caveat =
      "the table must stay that small, no kernel may write it, and copying it there is not counted";
}

void advise_transaction_reduction(const struct model *model) {
  judge_narrow(model);
  if (model->basis == BASIS_SAMPLES)
    judge_tables(model);
}
