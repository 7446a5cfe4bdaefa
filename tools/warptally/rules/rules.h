// One rule for each kind of advice. A rule proposes an edit, and words it if the model finds it
// worth making. docs/advice.md tells users what each looks for.
#ifndef WARPTALLY_RULES_RULES_H
#define WARPTALLY_RULES_RULES_H

#include "advice/model.h"

struct culprit {
  struct place place;
  double weight;
};

struct proposal {
  const struct model *model;
  const char *kind;
  struct edit edit;
  struct cost matched; // Of the steps that it names.
  double count;        // Of their operations.
  LIST(struct culprit) culprits;
  struct place place; // Where to report it; with no file, at the costliest of its lines.
};

// proposal.c
struct proposal propose(const struct model *model, const char *kind);
// Names the step among the advice's lines and in its evidence.
void name_step(struct proposal *proposal, const struct step_total *total);
void name_line(struct proposal *proposal, struct frame frame, double weight);
struct place place_of_line(struct frame frame);
// Of all SMs in all launches. It orders findings where there are no times.
double cycles_saved(const struct model *model, const struct estimate *estimate);
// The finding, which has yet to be worded; or null if the edit gains too little.
struct finding *conclude(struct proposal *proposal);
// As "41% of the kernel's samples", or of what stands in for them.
const char *describe_time(const struct model *model, double waits);
// How many instructions the named steps take.
const char *describe_instructions(const struct proposal *proposal);
// As "64 times", for each warp.
const char *describe_frequency(const struct model *model, double count);

// loops.c
// The share of a step's instructions that only count the loop's trips.
double counting_share(const struct loop_total *own, const struct step_total *total);
// What follows when the marked steps become a few plain instructions: the loads that they held back
// go early, and the compiler unrolls the loops that are then small.
void add_consequences(struct proposal *proposal, const bool *is_gone);
#define STRIDE_TRAITS (1U << TRAIT_GRID_STRIDE | 1U << TRAIT_BLOCK_STRIDE)
// What all steps cost that lie in a loop with one of these traits, or are called from one.
struct cost cost_within(const struct model *model, uint32_t traits);

// counted.c: estimates the findings from `first` on, which the counts gave, and drops those that
// the samples show to gain nothing.
void estimate_counted(const struct model *model, size_t first);

void advise_warp_balance(const struct model *model);
void advise_strength_reduction(const struct model *model);
void advise_loop_unroll(const struct model *model);
void advise_code_reorder(const struct model *model);
void advise_fast_math(const struct model *model);
void advise_thread_increase(const struct model *model);
void advise_block_increase(const struct model *model);
void advise_function_split(const struct model *model);
void advise_inline(const struct model *model);
void advise_register_reuse(const struct model *model);
void advise_transaction_reduction(const struct model *model);

// Shared by the rules.

// What a warp does for a sum over its lanes, and for one over its block.
static const struct work warp_sum = {.instructions = 12, .wavefronts = 5};
static const struct work block_sum = {.instructions = 20, .wavefronts = 7};
#define REORDERS_SUMS "if these are floats, their sum is rounded differently in another order"

// trees.c: returns whether the barrier is one of a tree's.
bool advise_shuffles(const struct model *model, const struct step_total *barrier);
// code_reorder.c: lets the loop's loads that the marked steps hold back go as early as they could.
void release_loads(struct proposal *proposal, const struct loop_total *own, const bool *is_gone);
// strength_reduction.c: whether that rule replaces the step.
bool is_reducible(const struct step_total *total);

#endif
