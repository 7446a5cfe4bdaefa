// The one model of a kernel's time that all advice is estimated by. docs/advice.md explains it.
//
// A launch makes demands on the GPU's units, and its warps wait. Each step of the kernel has a part
// of both. A rule takes away what its edit would spare, and the model gives the time that is left.
#ifndef WARPTALLY_ADVICE_MODEL_H
#define WARPTALLY_ADVICE_MODEL_H

#include "analysis/steps.h"
#include "profile/anatomy.h"

enum cost_kind {
  // Demands.
  COST_ISSUES,     // Instructions.
  COST_INTEGERS,   // Those of the logic unit.
  COST_DOUBLES,    // Those of the double unit.
  COST_SPECIALS,   // Those of the special-function unit, which also converts.
  COST_WAVEFRONTS, // Through L1 and shared memory.
  COST_LOADED,     // Sectors of global and local memory.
  COST_STORED,
  COST_TURNS, // Cycles of L2's atomic units.
  // Waits, in cycles of one warp.
  COST_OWN,     // Issuing, and waiting for arithmetic.
  COST_JUMPS,   // For a branch's or a call's target.
  COST_FETCH,   // For the instruction cache.
  COST_FAR,     // For global and local memory.
  COST_NEAR,    // For shared memory, shuffles and special functions.
  COST_BARRIER, // For the rest of the block.
  // These last only as long as a unit is busy, so the demands stand for them.
  COST_PIPE_QUEUE,
  COST_MEMORY_QUEUE,
  COSTS,
};
enum { FIRST_WAIT = COST_OWN };

// Of all warps in the mean launch.
struct cost {
  double of[COSTS];
};

// Stall samples that a step causes.
struct charge {
  const char *reason;
  double samples;
};

// What a step came to in the mean launch.
struct step_total {
  const struct step *step;
  double amount[AMOUNTS];
  struct traffic traffic[SPACES]; // Of all launches, and its share of its sites' alone.
  const struct site *site;        // The busiest; null unless it accesses memory or branches.
  struct cost cost;               // A wait is with the step that causes it.
  LIST(struct charge) charges;
  double stray_waits; // For memory, at its line, where no access explains them.
};

// What the steps of a loop come to, without those of loops within.
struct loop_total {
  const struct loop *loop;
  double trips;
  double runs;
  bool has_inner_loop;
  bool has_barrier;
  bool has_call;
  struct cost cost;
  LIST(const struct step_total *) steps;
};

struct launch_shape {
  double blocks;   // Less than 1 if even one is not full.
  double threads;  // Of a block.
  double resident; // The blocks that an SM can hold.
};

struct chip {
  double multiprocessors;
  double scale; // The share of it that the launch is taken to have.
  double cycles_per_ns;
  double dram_bytes_per_cycle; // As much as reads can get.
  double l2_bytes;
  double cycles_per_double;
  double max_warps; // These four are of one SM.
  double max_blocks;
  double registers;
  double shared_bytes;
};

// How a kind of wait divides into that of an idle GPU, and what the traffic adds.
struct congestion {
  double unloaded_share;
  double overlap; // How many of the pass's rounds go together in the machine code; at least 1.
};

struct model {
  struct arena *arena;
  struct builder *builder;
  struct kernel *kernel;
  const struct anatomy *anatomy;
  enum basis basis;
  struct chip chip;
  struct launch_shape shape;
  bool has_one_shape;  // The mean is about that of the launches that take most of the time.
  double registers;    // A thread's.
  double shared_bytes; // A block's.
  double local_bytes;  // A thread's.
  double array_bytes;  // Of its largest local array.
  double given_bytes;  // Zero if that is unknown.
  double launches;
  double cycles; // Of the mean launch, less what even an empty one takes.

  LIST(struct loop) loops; // The anatomy's, with what the launch's shape says of their strides.
  LIST(struct step_total) steps; // As in the anatomy.
  // One more than there are loops; the last is for the steps outside them, and has no `loop`.
  const struct loop_total *loop_totals;
  struct cost total;
  struct cost spills; // Part of the total, and of no step.
  // No more than this gets past the caches, however much is asked for.
  double l2_loaded;
  double dram_loaded;
  double dram_stored;
  struct congestion far, near;
  double wait_scale; // From the waits that were sampled to those of an idle GPU.
  double issue_cost; // In issue slots; above 1 where some pipe of half the rate sets the pace.
  double bias;       // The measured time over the model's.
};

// The kernel as it would be after an edit.
struct edit {
  struct cost cost;
  struct launch_shape shape;
  double issue_cost;
  double added_waits; // Of new instructions, for shared memory or special functions.
};

// model.c: returns null, or why there can be none.
const char *make_model(struct builder *builder, struct arena *arena, struct kernel *kernel,
                       struct model *model);
double block_executions(const struct model *model, uint32_t block);
struct key key_of_line(struct frame frame);
double warps_of_block(struct launch_shape shape);
// How many such blocks an SM would hold.
double resident_blocks(const struct model *model, double threads, double registers,
                       double shared_bytes);

// demands.c: fills in the steps, and their demands as the counts give them.
void add_demands(struct model *model);
// Corrects them by what the hardware measured, once the steps have their samples.
void correct_demands(struct model *model, const double *issue_shares);
double wavefronts_of(const struct model *model, const struct site *site, struct traffic traffic);
double turns_of(const struct site *site, struct traffic traffic);
// Whether the stack frame is larger than the local arrays explain.
bool may_spill(const struct model *model);
bool accesses_far_memory(const struct step_total *total);

// blame.c: gives each step the samples that it causes, as its waits. Returns each step's share of
// the instructions that were issued.
double *blame_samples(struct model *model);

// charges.c: gives the kernel's lines the stalls that they cause.
void charge_lines(const struct model *model);

// timing.c: turns samples into cycles, or makes up waits where there are none, so that the model
// gives the measured time.
void calibrate(struct model *model);
struct estimate estimate_edit(const struct model *model, const struct edit *edit);
// The unit that the kernel keeps as busy as can be, or null.
const char *roof_of(const struct model *model);

// edits.c
struct edit begin_edit(const struct model *model);
void add_cost(struct cost *sum, const struct cost *more, double factor);
double waits_in(const struct cost *cost);
// Both take away that share of what the step costs.
void spare(struct edit *edit, const struct step_total *total, double share);
void spare_one(struct edit *edit, const struct step_total *total, enum cost_kind kind,
               double share);
// Takes away a share of its instructions, but none of the data that they move.
void spare_instructions(struct edit *edit, const struct step_total *total, double share);
// The same, but it waits as long for its results.
void spare_arithmetic(struct edit *edit, const struct step_total *total, double share);
// Instructions that the edit brings in, with those among them that take a unit of their own.
struct work {
  double instructions;
  double doubles;
  double specials;
  double wavefronts;
};
void add_work(const struct model *model, struct edit *edit, struct work each, double count);

#endif
