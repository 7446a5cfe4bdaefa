// Launches whose blocks are too small, or too few, to keep the SMs busy.
#include "rules/rules.h"

#include "support/units.h"
#include <math.h>

#define MOST_THREADS 1024.0
#define LEAST_THREADS 64.0
// Blocks of this size suit most kernels, so they are left only for a larger gain.
#define USUAL_THREADS 256.0
// A smaller launch is not meant to fill a GPU, even where a run on the CPU stands for a larger one.
#define LEAST_BLOCKS 4.0
// A block that goes through more phases can't be divided short of a rewrite.
enum { MOST_BARRIERS = 4 };
// A further change of the shape must gain this much more.
#define LEAST_STEP 1.05

// The most trips that a warp makes of a loop with one of these traits.
static double most_trips(const struct model *model, uint32_t traits) {
  double most = 0;
  EACH(loop, model->loops) {
    double runs = block_executions(model, loop->entry);
    if (loop->traits & traits && runs > 0)
      most = fmax(most, block_executions(model, loop->header) * (double)loop->copies / runs);
  }
  return most;
}

// What the loops cost in which a block's threads fill its shared memory together. That then has a
// size of its own; any other is taken to go with the threads.
static struct cost cost_of_filling(const struct model *model) {
  const struct loop_total *loops = model->loop_totals;
  struct cost cost = {0};
  for (const struct loop_total *own = loops; own->loop; own++) {
    bool fills = false;
    EACH(total, own->steps)
      fills |= (*total)->traffic[SPACE_SHARED].requests && (*total)->site->op == OP_STORE;
    add_cost(&cost, &own->cost, fills && HAS_TRAIT(own->loop, BLOCK_STRIDE) && !own->has_barrier);
  }
  return cost;
}

static struct launch_shape reshaped(const struct model *model, double blocks, double threads,
                                    const struct cost *filling) {
  double shared =
      model->shared_bytes * (filling->of[COST_ISSUES] > 0 ? 1 : threads / model->shape.threads);
  return (struct launch_shape){blocks, threads,
                               resident_blocks(model, threads, model->registers, shared)};
}

// The same threads in blocks of another size. Warps that were not full become fewer.
static struct edit regrouped(const struct model *model, double threads,
                             const struct cost *filling) {
  struct edit edit = begin_edit(model);
  double factor = model->shape.threads / threads;
  edit.shape = reshaped(model, model->shape.blocks * factor, threads, filling);
  add_cost(&edit.cost, filling, factor - 1);
  double filled = model->shape.threads / (WARP_LANES * warps_of_block(model->shape));
  for (enum cost_kind kind = 0; kind < COSTS; kind++)
    if (kind != COST_LOADED && kind != COST_STORED && kind != COST_TURNS)
      edit.cost.of[kind] *= filled;
  return edit;
}

// More warps, which share out the loops and each repeat the rest.
static struct edit multiplied(const struct model *model, struct launch_shape shape,
                              const struct cost *shared) {
  struct edit edit = begin_edit(model);
  edit.shape = shape;
  double factor =
      shape.blocks * warps_of_block(shape) / (model->shape.blocks * warps_of_block(model->shape));
  add_cost(&edit.cost, &model->total, factor - 1);
  add_cost(&edit.cost, shared, 1 - factor);
  // More warps don't make the instruction cache any quicker.
  edit.cost.of[COST_FETCH] = model->total.of[COST_FETCH] * factor;
  return edit;
}

struct choice {
  struct edit edit;
  double speedup;
  bool adds_threads;
};

static void consider(const struct model *model, struct choice *best, struct edit edit,
                     bool adds_threads, double least_step) {
  double speedup = edit.shape.resident >= 1 ? estimate_edit(model, &edit).speedup : 0;
  if (speedup > best->speedup * (best->speedup > 1 ? least_step : 1))
    *best = (struct choice){edit, speedup, adds_threads};
}

static struct finding *conclude_shape(const struct model *model, const char *kind,
                                      const struct choice *best) {
  struct proposal proposal = propose(model, kind);
  proposal.edit = best->edit;
  struct place launch = place_of_launch(model->kernel);
  proposal.place = launch.file ? launch : place_of_line(model->anatomy->start);
  return best->speedup > 1 && model->has_one_shape ? conclude(&proposal) : NULL;
}

static double warps_an_sm(const struct model *model) {
  struct launch_shape shape = model->shape;
  return warps_of_block(shape) *
         fmin(shape.resident,
              ceil(shape.blocks / (model->chip.multiprocessors * model->chip.scale)));
}

static const char *describe_occupancy(const struct model *model) {
  return arena_printf(model->builder->arena,
                      "an SM has at most %.0f warps, of the %.0f that it could hold",
                      warps_an_sm(model), model->chip.max_warps);
}

void advise_thread_increase(const struct model *model) {
  struct launch_shape now = model->shape;
  struct choice best = {.speedup = 1};
  struct cost shared = cost_within(model, STRIDE_TRAITS);
  double trips = most_trips(model, STRIDE_TRAITS);
  struct cost filling = cost_of_filling(model);
  double work = model->total.of[COST_ISSUES];
  // Such a block has one item, as a row, so it can't be joined with others.
  bool has_item =
      cost_within(model, 1U << TRAIT_BLOCK_STRIDE).of[COST_ISSUES] - filling.of[COST_ISSUES] >
      work / 2;
  // Larger blocks would share one copy of what keeps more of them off an SM.
  bool is_crowded_out = filling.of[COST_ISSUES] > 0 &&
                        now.resident * warps_of_block(now) <= model->chip.max_warps / 2;
  double multiprocessors = model->chip.multiprocessors * model->chip.scale;
  bool can_add =
      shared.of[COST_ISSUES] > work / 2 && warps_an_sm(model) < model->chip.max_warps &&
      (has_item || (now.blocks >= multiprocessors / 2 && now.threads <= USUAL_THREADS / 2)) &&
      model->basis != BASIS_COUNTS;
  for (int log = (int)log2(fmax(now.threads, WARP_LANES)) + 1; exp2(log) <= MOST_THREADS; log++) {
    double threads = exp2(log);
    if (!has_item && now.blocks * now.threads >= threads * fmax(multiprocessors, LEAST_BLOCKS) &&
        (is_crowded_out || (threads <= USUAL_THREADS && now.threads < USUAL_THREADS / 2)))
      consider(model, &best, regrouped(model, threads, &filling), false,
               threads <= USUAL_THREADS ? 1 : LEAST_STEP);
    if (can_add && trips >= threads / now.threads)
      consider(model, &best,
               multiplied(model, reshaped(model, now.blocks, threads, &filling), &shared), true,
               LEAST_STEP);
  }
  struct finding *finding = conclude_shape(model, "thread-increase", &best);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  finding->message =
      arena_printf(arena, "more threads: blocks of %.0f thread%s are too small to keep an SM busy",
                   now.threads, now.threads > 1 ? "s" : "");
  bool is_ragged = fmod(now.threads, WARP_LANES) > 0;
  finding->evidence = arena_printf(
      arena, "%s%s%s", describe_occupancy(model),
      is_ragged ? arena_printf(arena, ", and %s of their lanes are empty",
                               format_percent(WARP_LANES * warps_of_block(now) - now.threads,
                                              WARP_LANES * warps_of_block(now))
                                   .text)
                : "",
      best.adds_threads ? ""
                        : arena_printf(arena, "; the GPU has to start %s blocks",
                                       format_count(round_to_count(now.blocks)).text));
  finding->advice =
      arena_printf(arena, "launch %.0f blocks of %.0f threads%s", ceil(best.edit.shape.blocks),
                   best.edit.shape.threads,
                   best.adds_threads ? ", over which the kernel's loops share out the work" : "");
  finding->caveat = arena_printf(
      arena, "what assumes %.0f threads must change too: indices, strides, %s`__launch_bounds__`",
      now.threads, model->shared_bytes > 0 ? "shared arrays, " : "");
}

static size_t count_barriers(const struct model *model) {
  size_t count = 0;
  EACH(total, model->steps)
    count += total->step->kind == STEP_BARRIER;
  return count;
}

void advise_block_increase(const struct model *model) {
  struct launch_shape now = model->shape;
  double multiprocessors = model->chip.multiprocessors;
  if (model->basis == BASIS_COUNTS || now.blocks >= multiprocessors * now.resident)
    return;
  struct choice best = {.speedup = 1};
  uint32_t strides = 1U << TRAIT_GRID_STRIDE | 1U << TRAIT_TAKES_BLOCKS;
  bool needs_splitting = most_trips(model, strides) <= 0 && now.blocks < multiprocessors &&
                         model->basis == BASIS_SAMPLES && count_barriers(model) <= MOST_BARRIERS;
  if (needs_splitting)
    strides = 1U << TRAIT_BLOCK_STRIDE;
  struct cost shared = cost_within(model, strides);
  struct cost filling = cost_of_filling(model);
  add_cost(&shared, &filling, -needs_splitting);
  double most_blocks = floor(now.blocks * most_trips(model, strides));
  if (most_blocks > now.blocks &&
      (now.blocks < multiprocessors || now.threads >= USUAL_THREADS / 2))
    consider(model, &best,
             multiplied(model,
                        (struct launch_shape){fmin(most_blocks, multiprocessors * now.resident),
                                              now.threads, now.resident},
                        &shared),
             true, LEAST_STEP);
  // Blocks that share memory lose reuse when they are divided, which only idle SMs make up for.
  bool can_divide = now.blocks < multiprocessors || model->shared_bytes <= 0;
  for (int log = (int)ceil(log2(now.threads)) - 1; can_divide && exp2(log) >= LEAST_THREADS; log--)
    consider(model, &best, regrouped(model, exp2(log), &filling), false, LEAST_STEP);
  struct finding *finding = conclude_shape(model, "block-increase", &best);
  if (!finding)
    return;
  struct arena *arena = model->builder->arena;
  finding->message = arena_printf(arena, "more blocks: %.0f %s too few to keep %.0f SMs busy",
                                  now.blocks, now.blocks < 1.5 ? "is" : "are", multiprocessors);
  finding->evidence = now.blocks < multiprocessors
                          ? arena_printf(arena, "%.0f SMs have nothing to do, and %s",
                                         multiprocessors - now.blocks, describe_occupancy(model))
                          : describe_occupancy(model);
  finding->advice =
      best.adds_threads
          ? arena_printf(arena, "launch %.0f blocks%s", best.edit.shape.blocks,
                         needs_splitting
                             ? ", and give each a smaller part of what a block now loops over"
                             : "; the kernel's loop shares out the work")
          : arena_printf(arena, "divide the same threads into %.0f blocks of %.0f",
                         ceil(best.edit.shape.blocks), best.edit.shape.threads);
  finding->caveat = "indices and strides that assume the old shape must change too";
  if (model->shared_bytes > 0 && (needs_splitting || !best.adds_threads))
    finding->caveat = "what a block works out together must then be combined over several";
}
