// From costs to time. Each unit needs its own time for its demand, and the warps need theirs for
// their waits. A launch takes a little more than the longest of those, the more so the closer the
// others come.
#include "advice/model.h"

#include "advice/constants.h"
#include <math.h>

// The norm that joins the times. Two that are equal take 2^(1/NORM) times as long as one.
#define NORM 3.0
// The pipes of an SM hinder one another less, since a scheduler picks a warp for one that is free.
#define PIPE_NORM 8.0
// A unit that is this busy is the kernel's roof, and only an edit that relieves it can gain.
#define ROOF_SHARE 0.85
// The range, as powers of the estimate.
static const double least_power[BASES] = {0, 0.3, 0.3, 0.5};
static const double most_power[BASES] = {0, 2, 2, 1.6};
// The demands that an edit leaves are estimates too, so the range may pass their roof by this
// power.
#define ROOF_DOUBT 1.2
// No launch gains more, so such an estimate comes of a damaged profile.
#define MOST_SPEEDUP 1e5
enum { BISECTIONS = 30 };

enum limit {
  LIMIT_ISSUE,
  LIMIT_INTEGERS,
  LIMIT_DOUBLES,
  LIMIT_SPECIALS,
  LIMIT_L1,
  LIMIT_L2,
  LIMIT_DRAM,
  LIMIT_ATOMICS,
  LIMIT_BLOCKS,
  LIMIT_LATENCY,
  LIMITS,
};

static const char *const limit_names[LIMITS] = {"issuing instructions",
                                                "the logic unit",
                                                "double arithmetic",
                                                "the special-function unit",
                                                "L1 and shared memory",
                                                "L2",
                                                "DRAM",
                                                "atomics",
                                                "starting blocks",
                                                "latency"};

struct times {
  double of[LIMITS];
};

// How the blocks fall to the SM that gets most.
struct spread {
  double share;    // Of the launch's work.
  double warps;    // That it holds at once, on average.
  double replaced; // The warps of the launch that had to wait for a place.
};

static struct spread spread_of(const struct model *model, struct launch_shape shape) {
  double multiprocessors = model->chip.multiprocessors * model->chip.scale;
  double blocks = ceil(shape.blocks / multiprocessors);
  double held = fmin(blocks, shape.resident);
  // A last wave that is not full takes as long as a full one, but blocks drift apart.
  double waves = (ceil(blocks / held) + blocks / held) / 2;
  return (struct spread){blocks / fmax(1, shape.blocks),
                         warps_of_block(shape) * fmin(blocks / waves, shape.blocks),
                         warps_of_block(shape) * fmax(0, shape.blocks - multiprocessors * held)};
}

static struct times demands_of(const struct model *model, const struct edit *edit) {
  const struct chip *chip = &model->chip;
  struct spread spread = spread_of(model, edit->shape);
  double cost[COSTS];
  for (enum cost_kind kind = 0; kind < COSTS; kind++)
    cost[kind] = fmax(0, edit->cost.of[kind]);
  double missed = fmin(cost[COST_LOADED], model->l2_loaded);
  double to_dram = fmin(cost[COST_LOADED], model->dram_loaded) +
                   DRAM_WRITE_COST * fmin(cost[COST_STORED], model->dram_stored);
  return (struct times){{
      [LIMIT_ISSUE] = spread.share * cost[COST_ISSUES] * edit->issue_cost / ISSUES_PER_CYCLE,
      [LIMIT_INTEGERS] = spread.share * cost[COST_INTEGERS] * CYCLES_PER_INTEGER,
      [LIMIT_DOUBLES] = spread.share * cost[COST_DOUBLES] * chip->cycles_per_double,
      [LIMIT_SPECIALS] = spread.share * cost[COST_SPECIALS] * CYCLES_PER_SPECIAL,
      [LIMIT_L1] = spread.share * cost[COST_WAVEFRONTS],
      [LIMIT_L2] = fmax(missed, cost[COST_STORED]) *
                   fmax(spread.share / SM_SECTORS_PER_CYCLE,
                        1 / (L2_SECTORS_PER_CYCLE * chip->multiprocessors * chip->scale)),
      [LIMIT_DRAM] = to_dram * SECTOR_BYTES / (chip->dram_bytes_per_cycle * chip->scale),
      [LIMIT_ATOMICS] = cost[COST_TURNS] / chip->scale,
      [LIMIT_BLOCKS] = edit->shape.blocks * CYCLES_PER_BLOCK / chip->scale,
  }};
}

static double memory_time(const struct times *times) {
  return fmax(fmax(times->of[LIMIT_L1], times->of[LIMIT_L2]),
              fmax(times->of[LIMIT_DRAM], times->of[LIMIT_ATOMICS]));
}

static double near_time(const struct times *times) {
  return fmax(times->of[LIMIT_L1], times->of[LIMIT_SPECIALS]);
}

// What traffic added to a wait goes down with that traffic, and a queue shortens faster than its
// load.
static double eased(struct congestion congestion, double scale, double before, double after) {
  double ratio = before > 0 ? fmin(1, after / before) : 1;
  return congestion.unloaded_share + (1 - congestion.unloaded_share) * scale * ratio * ratio;
}

static struct times times_of(const struct model *model, const struct edit *edit) {
  struct edit now = begin_edit(model);
  struct times before = demands_of(model, &now);
  struct times times = demands_of(model, edit);
  const double *total = model->total.of;
  const double *cost = edit->cost.of;
  double working = fmax(0, cost[COST_OWN]) + fmax(0, cost[COST_JUMPS]) + fmax(0, cost[COST_FETCH]) +
                   edit->added_waits +
                   fmax(0, cost[COST_FAR]) * eased(model->far, model->wait_scale,
                                                   memory_time(&before), memory_time(&times)) +
                   fmax(0, cost[COST_NEAR]) *
                       eased(model->near, model->wait_scale, near_time(&before), near_time(&times));
  // A barrier waits for the other warps' work, and so shortens with it.
  double sampled = waits_in(&model->total) - total[COST_BARRIER];
  double barrier = sampled > 0 ? fmax(0, cost[COST_BARRIER]) * fmin(1, working / sampled) : 0;
  struct spread spread = spread_of(model, edit->shape);
  times.of[LIMIT_LATENCY] =
      spread.share * (working + barrier + TURNOVER_LATENCY * spread.replaced) / spread.warps;
  return times;
}

// L2 lies on the way to DRAM, so only the busier of the two counts.
static double joined(struct times times) {
  times.of[times.of[LIMIT_L2] < times.of[LIMIT_DRAM] ? LIMIT_L2 : LIMIT_DRAM] = 0;
  double pipes = 0;
  double rest = 0;
  for (enum limit limit = 0; limit < LIMITS; limit++)
    if (limit <= LIMIT_SPECIALS)
      pipes += pow(times.of[limit], PIPE_NORM);
    else
      rest += pow(times.of[limit], NORM);
  return pow(pow(pipes, NORM / PIPE_NORM) + rest, 1 / NORM);
}

static double modelled_cycles(const struct model *model) {
  struct edit now = begin_edit(model);
  return joined(times_of(model, &now));
}

// A round takes as long as its slowest load.
static double far_latency(const struct model *model, double rounds, double requests) {
  double sectors = fmin(model->total.of[COST_LOADED] / requests, SECTORS_PER_LINE) * rounds;
  return L1_LATENCY + (L2_LATENCY - L1_LATENCY) * fmin(1, model->l2_loaded / sectors) +
         (DRAM_LATENCY - L2_LATENCY) * fmin(1, model->dram_loaded / sectors);
}

// The waits that the steps would have on an idle GPU.
static struct cost *unloaded_waits(const struct model *model) {
  double rounds = 0;
  double requests = 0;
  EACH(total, model->steps)
    if (accesses_far_memory(total) && total->amount[AMOUNT_ROUNDS] > 0) {
      rounds += total->amount[AMOUNT_ROUNDS];
      requests += total->amount[AMOUNT_COUNT];
    }
  double latency = requests > 0 && model->total.of[COST_LOADED] > 0
                       ? far_latency(model, rounds, requests)
                       : L2_LATENCY;
  struct cost *waits = ARENA_NEW(model->arena, struct cost, model->steps.count);
  EACH(total, model->steps) {
    size_t i = (size_t)(total - model->steps.items);
    const double *amount = total->amount;
    bool is_far = accesses_far_memory(total);
    double near_rounds = is_far ? 0 : amount[AMOUNT_ROUNDS];
    if (total->step->kind == STEP_SHUFFLE)
      near_rounds = amount[AMOUNT_COUNT];
    waits[i].of[COST_OWN] = ARITHMETIC_LATENCY * total->cost.of[COST_ISSUES];
    waits[i].of[COST_FAR] = is_far ? latency * amount[AMOUNT_ROUNDS] : 0;
    waits[i].of[COST_NEAR] = SPECIAL_LATENCY * amount[AMOUNT_SPECIALS] + NEAR_LATENCY * near_rounds;
  }
  return waits;
}

static struct congestion congestion_of(double unloaded, double measured) {
  if (measured <= 0 || unloaded <= 0)
    return (struct congestion){1, 1};
  return (struct congestion){fmin(1, unloaded / measured), fmax(1, unloaded / measured)};
}

// The samples share out all the time that warps were resident.
static void convert_samples(struct model *model) {
  struct spread spread = spread_of(model, model->shape);
  double places = model->cycles * spread.warps / spread.share;
  double resident = fmax(places - TURNOVER_LATENCY * spread.replaced, places / 10);
  double factor = resident / waits_in(&model->total);
  for (enum cost_kind kind = (enum cost_kind)FIRST_WAIT; kind < COSTS; kind++) {
    model->total.of[kind] *= factor;
    EACH(total, model->steps)
      total->cost.of[kind] *= factor;
  }
}

// Moves `knob` between two values, at the first of which the model's time is shorter.
static void fit(struct model *model, double *knob, double low, double high) {
  for (int i = 0; i < BISECTIONS; i++) {
    *knob = (low + high) / 2;
    *(modelled_cycles(model) > model->cycles ? &high : &low) = *knob;
  }
}

void calibrate(struct model *model) {
  const struct cost *unloaded = unloaded_waits(model);
  struct cost all_unloaded = {0};
  for (size_t i = 0; i < model->steps.count; i++) {
    add_cost(&all_unloaded, &unloaded[i], 1);
    if (model->basis != BASIS_SAMPLES)
      add_cost(&model->steps.items[i].cost, &unloaded[i], 1);
  }
  if (model->basis == BASIS_SAMPLES && waits_in(&model->total) > 0)
    convert_samples(model);
  else
    add_cost(&model->total, &all_unloaded, 1);
  const double *total = model->total.of;
  model->far = congestion_of(all_unloaded.of[COST_FAR], total[COST_FAR]);
  // A warp reads its position and its parameters the same way.
  double at_start = 2 * NEAR_LATENCY * model->shape.blocks * warps_of_block(model->shape);
  model->near = congestion_of(all_unloaded.of[COST_NEAR] + at_start, total[COST_NEAR]);
  model->wait_scale = model->issue_cost = 1;
  if (model->basis == BASIS_COUNTS)
    model->cycles = modelled_cycles(model);
  else if (modelled_cycles(model) > model->cycles)
    fit(model, &model->wait_scale, 0, 1);
  else if (total[COST_PIPE_QUEUE] > total[COST_MEMORY_QUEUE])
    fit(model, &model->issue_cost, 1, 1 + total[COST_PIPE_QUEUE] / waits_in(&model->total));
  model->bias = model->cycles / modelled_cycles(model);
}

const char *roof_of(const struct model *model) {
  struct edit now = begin_edit(model);
  now.issue_cost = 1; // That was inferred, and a roof must be seen.
  struct times times = demands_of(model, &now);
  enum limit busiest = 0;
  for (enum limit each = 0; each < LIMIT_LATENCY; each++)
    busiest = times.of[each] > times.of[busiest] ? each : busiest;
  return model->basis != BASIS_COUNTS && times.of[busiest] >= ROOF_SHARE * model->cycles
             ? limit_names[busiest]
             : NULL;
}

struct estimate estimate_edit(const struct model *model, const struct edit *edit) {
  struct edit now = begin_edit(model);
  struct times before = times_of(model, &now);
  struct times after = times_of(model, edit);
  // What the model missed of this kernel counts for as much as is left of the kernel.
  double cycles = joined(after) * pow(model->bias, fmin(1, joined(after) / joined(before)));
  double floor = 0;
  enum limit limit = LIMIT_LATENCY;
  for (enum limit each = 0; each < LIMIT_LATENCY; each++) {
    limit = after.of[each] > after.of[limit] ? each : limit;
    double busy = fmin(1, before.of[each] / model->cycles);
    if (before.of[each] > 0)
      floor = fmax(floor, model->cycles * (busy >= ROOF_SHARE ? 1 : busy) * after.of[each] /
                              before.of[each]);
  }
  double fixed = model->kernel->is_simulated ? 0 : EMPTY_LAUNCH_NS * model->chip.cycles_per_ns;
  floor = fmax(floor, fixed * (SHORTEST_LAUNCH_NS / EMPTY_LAUNCH_NS - 1));
  double speedup = (model->cycles + fixed) / (fmax(cycles, floor) + fixed);
  double roof = (model->cycles + fixed) / (floor + fixed);
  if (!(speedup > 1 && speedup < MOST_SPEEDUP))
    return (struct estimate){model->basis, 1, 1, 1, 0, limit_names[limit]};
  return (struct estimate){
      .basis = model->basis,
      .speedup = speedup,
      .least = pow(speedup, least_power[model->basis]),
      .most = fmax(speedup, fmin(pow(speedup, most_power[model->basis]), pow(roof, ROOF_DOUBT))),
      .saved_ns =
          model->basis == BASIS_COUNTS ? 0 : (double)model->kernel->time_ns * (1 - 1 / speedup),
      .limit = limit_names[limit]};
}
