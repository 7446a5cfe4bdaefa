// Charges each sample to the step that causes it. A warp is sampled where it needs a result, so a
// wait goes back to the steps that the sampled line waits for.
#include "advice/model.h"

#include "advice/constants.h"
#include "hardware/store.h"
#include <string.h>

// A math function of no more instructions calls no subroutine.
#define LONGEST_PLAIN_FUNCTION 6

// The samples of one line of machine code, or of one subroutine, and the steps that it is made of.
struct spot {
  struct samples samples;
  LIST(uint32_t) steps;
};

struct blamer {
  struct model *model;
  struct map by_key;
  LIST(struct spot *) spots;
  struct spot everywhere; // It takes what has no other place.
  double *issued;
};

static enum cost_kind cost_of_reason(const char *reason) {
  static const struct {
    const char *reason;
    enum cost_kind kind;
  } kinds[] = {{"long_scoreboard", COST_FAR},           {"membar", COST_FAR},
               {"short_scoreboard", COST_NEAR},         {"barrier", COST_BARRIER},
               {"branch_resolving", COST_JUMPS},        {"no_instructions", COST_FETCH},
               {"no_instruction", COST_FETCH},          {"not_selected", COST_PIPE_QUEUE},
               {"math_pipe_throttle", COST_PIPE_QUEUE}, {"dispatch_stall", COST_PIPE_QUEUE},
               {"mio_throttle", COST_MEMORY_QUEUE},     {"lg_throttle", COST_MEMORY_QUEUE},
               {"tex_throttle", COST_MEMORY_QUEUE},     {"drain", COST_MEMORY_QUEUE}};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (!strcmp(reason, kinds[i].reason))
      return kinds[i].kind;
  return COST_OWN;
}

static void join_spot(struct blamer *blamer, struct key key, uint32_t step) {
  struct arena *arena = blamer->model->arena;
  bool is_new = false;
  struct spot *spot = map_item(arena, &blamer->by_key, key.text, sizeof *spot, &is_new);
  if (is_new)
    *APPEND(arena, blamer->spots) = spot;
  *APPEND(arena, spot->steps) = step;
}

// ptxas names its subroutines as __cuda_sm20_div_rn_f64_full; the others are the math library's.
static struct key key_of_routine(const char *name) {
  if (!strstr(name, "_div_") && !strstr(name, "_rem_") && !strstr(name, "_rcp_"))
    return make_key("math");
  const char *of_floats = strstr(name, "f64") ? "f64" : "f32";
  return make_key("division %s", strstr(name, of_floats) ? of_floats : "i64");
}

static void index_steps(struct blamer *blamer) {
  struct model *model = blamer->model;
  for (uint32_t i = 0; i < model->steps.count; i++) {
    const struct step_total *total = &model->steps.items[i];
    const struct step *step = total->step;
    if (total->amount[AMOUNT_INSTRUCTIONS] <= 0)
      continue;
    *APPEND(model->arena, blamer->everywhere.steps) = i;
    join_spot(blamer, key_of_line(step->inner), i);
    if (step->kind == STEP_MATH &&
        total->amount[AMOUNT_INSTRUCTIONS] > LONGEST_PLAIN_FUNCTION * total->amount[AMOUNT_COUNT])
      join_spot(blamer, make_key("math"), i);
    else if (step->kind == STEP_DIVISION)
      join_spot(blamer, make_key("division %.3s", step->name), i);
  }
}

static struct spot *spot_of(struct blamer *blamer, const struct instruction *instruction) {
  struct spot *spot = NULL;
  if (instruction->routine)
    spot = map_get(&blamer->by_key, key_of_routine(instruction->routine).text);
  if (instruction->routine && !spot)
    spot = map_get(&blamer->by_key, "math");
  if (instruction->chain.count)
    spot = map_get(&blamer->by_key, key_of_line(instruction->chain.items[0]).text);
  return spot ? spot : &blamer->everywhere;
}

// How likely a step is to cause samples of a kind.
static double weight_of(const struct step_total *total, enum cost_kind kind) {
  const double *amount = total->amount;
  switch (kind) {
  case COST_FAR:
    return accesses_far_memory(total) ? amount[AMOUNT_ROUNDS] : 0;
  case COST_NEAR:
    if (total->step->kind == STEP_SHUFFLE || total->traffic[SPACE_CONSTANT].requests)
      return amount[AMOUNT_COUNT];
    return (total->traffic[SPACE_SHARED].requests ? amount[AMOUNT_ROUNDS] : 0) +
           amount[AMOUNT_SPECIALS];
  case COST_BARRIER:
    return total->step->kind == STEP_BARRIER ? amount[AMOUNT_COUNT] : 0;
  case COST_JUMPS:
    return total->step->kind == STEP_BRANCH || total->step->kind == STEP_CALL ||
                   total->step->kind == STEP_DIVISION || total->step->kind == STEP_MATH
               ? amount[AMOUNT_COUNT]
               : 0;
  case COST_MEMORY_QUEUE:
    return total->cost.of[COST_WAVEFRONTS] + CYCLES_PER_SPECIAL * amount[AMOUNT_SPECIALS];
  default:
    return amount[AMOUNT_INSTRUCTIONS];
  }
}

static void charge(struct blamer *blamer, uint32_t step, const char *reason, double samples) {
  struct step_total *total = &blamer->model->steps.items[step];
  total->cost.of[cost_of_reason(reason)] += samples;
  if (!is_stall(reason)) {
    blamer->issued[step] += samples;
    return;
  }
  EACH(known, total->charges)
    if (known->reason == reason) {
      known->samples += samples;
      return;
    }
  *APPEND(blamer->model->arena, total->charges) = (struct charge){reason, samples};
}

// Divides the samples among the steps, or among those that these wait for. False if none can cause
// them.
static bool divide(struct blamer *blamer, const struct spot *spot, bool goes_back,
                   enum cost_kind kind, struct stall stall) {
  const struct step_total *steps = blamer->model->steps.items;
  double all = 0;
  for (int is_giving = 0; is_giving < 2 && (!is_giving || all > 0); is_giving++)
    EACH(index, spot->steps) {
      const uint32_t *causes = goes_back ? steps[*index].step->waits_for.items : index;
      size_t count = goes_back ? steps[*index].step->waits_for.count : 1;
      for (size_t i = 0; i < count; i++) {
        double weight = weight_of(&steps[causes[i]], kind);
        if (!is_giving)
          all += weight;
        else if (weight > 0)
          charge(blamer, causes[i], stall.reason, (double)stall.samples * weight / all);
      }
    }
  return all > 0;
}

static void blame_spot(struct blamer *blamer, const struct spot *spot, struct stall stall) {
  struct model *model = blamer->model;
  enum cost_kind kind = cost_of_reason(stall.reason);
  bool is_result = kind == COST_FAR || kind == COST_NEAR || kind == COST_BARRIER;
  if ((is_result && divide(blamer, spot, true, kind, stall)) ||
      divide(blamer, spot, false, kind, stall))
    return;
  bool is_everywhere = spot == &blamer->everywhere;
  if ((kind == COST_FAR || kind == COST_MEMORY_QUEUE) && !is_everywhere)
    model->steps.items[spot->steps.items[0]].stray_waits += (double)stall.samples;
  // Such a wait may be for a spill on this very line, or for something that was not counted.
  bool may_be_unseen = may_spill(model) || model->kernel->has_unmeasured_sites;
  if (!is_everywhere && (kind == COST_BARRIER || (kind == COST_FAR && !may_be_unseen)))
    add_samples(model->arena, &blamer->everywhere.samples, stall);
  else
    divide(blamer, spot, false, COST_OWN, stall);
}

double *blame_samples(struct model *model) {
  struct blamer blamer = {model, .issued = ARENA_NEW(model->arena, double, model->steps.count)};
  index_steps(&blamer);
  EACH(instruction, model->kernel->machine.instructions) {
    struct spot *spot = spot_of(&blamer, instruction);
    EACH(stall, instruction->samples.reasons)
      add_samples(model->arena, &spot->samples, *stall);
  }
  *APPEND(model->arena, blamer.spots) = &blamer.everywhere;
  EACH(spot, blamer.spots)
    EACH(stall, (*spot)->samples.reasons)
      blame_spot(&blamer, *spot, *stall);
  const struct samples *all = &model->kernel->samples;
  for (size_t i = 0; i < model->steps.count; i++)
    blamer.issued[i] /= (double)larger(1, all->total - all->stalled);
  return blamer.issued;
}
