// Turns a rule's edit into a finding, if it is worth making.
#include "rules/rules.h"

#include "analysis/findings.h"
#include "support/units.h"

// An estimate must be this high for a gain of 2% to be likely. Without samples it is rough.
#define LEAST_SAMPLED_SPEEDUP 1.031
#define LEAST_COARSE_SPEEDUP 1.2
// A kernel at its roof is left alone, unless so much of what keeps that unit busy is waste.
#define LEAST_SPEEDUP_AT_ROOF 1.15
// A line with less of what the advice's lines cost together is not listed.
#define LEAST_LINE_SHARE 0.03

struct proposal propose(const struct model *model, const char *kind) {
  return (struct proposal){.model = model, .kind = kind, .edit = begin_edit(model)};
}

struct place place_of_line(struct frame frame) {
  return frame.file ? place_in(frame.file, frame.line) : (struct place){0};
}

void name_line(struct proposal *proposal, struct frame frame, double weight) {
  if (frame.file && frame.file->is_users)
    *APPEND(proposal->model->arena, proposal->culprits) =
        (struct culprit){place_of_line(frame), weight};
}

void name_step(struct proposal *proposal, const struct step_total *total) {
  add_cost(&proposal->matched, &total->cost, 1);
  proposal->count += total->amount[AMOUNT_COUNT];
  name_line(proposal, total->step->shown, waits_in(&total->cost));
}

static int compare_by_place(const void *a, const void *b) {
  return compare_places(&((const struct culprit *)a)->place, &((const struct culprit *)b)->place);
}

static int compare_by_weight(const void *a, const void *b) {
  int order = descending(((const struct culprit *)a)->weight, ((const struct culprit *)b)->weight);
  return order ? order : compare_by_place(a, b);
}

static place_list list_places(struct proposal *proposal) {
  struct arena *arena = proposal->model->builder->arena;
  SORT(proposal->culprits, compare_by_place);
  struct culprit *lines = proposal->culprits.items;
  size_t count = 0;
  double all = 0;
  EACH(culprit, proposal->culprits) {
    all += culprit->weight;
    if (count && !compare_by_place(&lines[count - 1], culprit))
      lines[count - 1].weight += culprit->weight;
    else
      lines[count++] = *culprit;
  }
  proposal->culprits.count = count;
  SORT(proposal->culprits, compare_by_weight);
  place_list places = {0};
  if (proposal->place.file)
    *APPEND(arena, places) = proposal->place;
  EACH(line, proposal->culprits)
    if ((!places.count || line->weight >= LEAST_LINE_SHARE * all) &&
        compare_places(&line->place, &proposal->place))
      *APPEND(arena, places) = line->place;
  return places;
}

double cycles_saved(const struct model *model, const struct estimate *estimate) {
  return model->cycles * (1 - 1 / estimate->speedup) * model->launches *
         model->chip.multiprocessors * model->chip.scale;
}

struct finding *conclude(struct proposal *proposal) {
  const struct model *model = proposal->model;
  if (!proposal->culprits.count && !proposal->place.file)
    return NULL;
  struct estimate estimate = estimate_edit(model, &proposal->edit);
  if (estimate.speedup < (is_coarse(&estimate) ? LEAST_COARSE_SPEEDUP : LEAST_SAMPLED_SPEEDUP) ||
      (model->kernel->roof && estimate.speedup < LEAST_SPEEDUP_AT_ROOF))
    return NULL;
  place_list places = list_places(proposal);
  if (!places.items)
    return NULL;
  struct finding *finding =
      add_finding(model->builder, proposal->kind, model->kernel, places.items[0]);
  finding->places = places;
  finding->estimate = estimate;
  finding->wasted_cycles = cycles_saved(model, &estimate);
  return finding;
}

const char *describe_time(const struct model *model, double waits) {
  return arena_printf(model->arena,
                      model->basis == BASIS_SAMPLES ? "%s of the kernel's samples"
                                                    : "an estimated %s of its warps' time",
                      format_percent(waits, waits_in(&model->total)).text);
}

const char *describe_frequency(const struct model *model, double count) {
  double each = count / (model->shape.blocks * warps_of_block(model->shape));
  if (each < 1.5)
    return each < 0.75 ? "in some warps" : "once a warp";
  return arena_printf(model->arena, "%s times a warp", format_count(round_to_count(each)).text);
}

const char *describe_instructions(const struct proposal *proposal) {
  const struct model *model = proposal->model;
  return arena_printf(
      model->builder->arena, "that is done %s, and takes about %s of its instructions",
      describe_frequency(model, proposal->count),
      format_percent(proposal->matched.of[COST_ISSUES], model->total.of[COST_ISSUES]).text);
}
