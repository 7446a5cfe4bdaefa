// Hot code that the instruction caches can't hold.
#include "rules/rules.h"

#include "support/units.h"
#include <math.h>

#define INSTRUCTION_BYTES 16.0
// An SM's own cache, and the one that it shares with a few others.
#define OWN_CACHE_BYTES (32 << 10)
#define SHARED_CACHE_BYTES (128 << 10)
// Code from the shared cache comes no faster than this, in cycles an instruction: to one warp, and
// to one scheduler.
#define SHARED_CACHE_LATENCY 2.3
#define SHARED_CACHE_ISSUE_COST 1.5
// A block is hot if it runs this often for each time that the hottest does.
#define LEAST_HEAT 0.02

static double hot_bytes(const struct model *model) {
  double hottest = 0;
  double instructions = 0;
  EACH(total, model->steps)
    EACH(term, total->step->terms[AMOUNT_INSTRUCTIONS])
      hottest = fmax(hottest, block_executions(model, term->block));
  EACH(total, model->steps)
    EACH(term, total->step->terms[AMOUNT_INSTRUCTIONS])
      instructions +=
          block_executions(model, term->block) >= LEAST_HEAT * hottest ? term->factor : 0;
  return instructions * INSTRUCTION_BYTES;
}

// The outermost loop that has most of the waits, or else the kernel's first line.
static struct frame start_of_hot_code(const struct model *model) {
  const struct loop_total *loops = model->loop_totals;
  size_t count = model->loops.count;
  double *waits = ARENA_NEW(model->arena, double, count);
  for (size_t i = count; i-- > 0;) {
    const struct loop *loop = loops[i].loop;
    waits[i] += loops[i].cost.of[COST_FETCH];
    if (loop->parent != NO_INDEX)
      waits[loop->parent] += waits[i];
    else if (loop->shown.file && waits[i] > model->total.of[COST_FETCH] / 2)
      return loop->shown;
  }
  return model->anatomy->start;
}

void advise_function_split(const struct model *model) {
  double bytes = hot_bytes(model);
  if (bytes <= OWN_CACHE_BYTES)
    return;
  const double *total = model->total.of;
  bool fits_shared_cache = bytes <= 0.9 * SHARED_CACHE_BYTES;
  struct proposal proposal = propose(model, "function-split");
  proposal.place = place_of_line(start_of_hot_code(model));
  double left =
      fits_shared_cache ? 0 : fmax(0, SHARED_CACHE_LATENCY * total[COST_ISSUES] - total[COST_OWN]);
  proposal.edit.cost.of[COST_FETCH] = fmin(total[COST_FETCH], left);
  if (!fits_shared_cache)
    proposal.edit.issue_cost = fmax(model->issue_cost, SHARED_CACHE_ISSUE_COST);
  struct finding *finding = conclude(&proposal);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  uint64_t cache = fits_shared_cache ? OWN_CACHE_BYTES : SHARED_CACHE_BYTES;
  finding->message = arena_printf(arena, "function splitting: waiting for instructions takes %s",
                                  describe_time(model, total[COST_FETCH]));
  finding->evidence =
      arena_printf(arena, "the hot code is about %s, and the instruction cache holds about %s",
                   format_bytes(round_to_count(bytes)).text, format_bytes(cache).text);
  finding->advice = arena_printf(arena,
                                 "split it into %.0f loops or kernels that each do a part for "
                                 "all items, or unroll and inline less",
                                 ceil(bytes / (0.75 * (double)cache)));
}
