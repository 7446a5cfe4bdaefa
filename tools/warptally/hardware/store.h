// Hardware figures as they are gathered from the profiles, by symbol and by function, until all
// kernels are known. More ranks of the same program take no more room.
#ifndef WARPTALLY_HARDWARE_STORE_H
#define WARPTALLY_HARDWARE_STORE_H

#include "analysis/shapes.h"
#include "profile/hardware.h"

// One metric over the profiled launches.
struct readings {
  const char *name;
  LIST(double) values;
};

struct seen_shape {
  uint64_t launches[RUNS];
  struct facts facts; // From further runs.
  uint64_t profiled;
  LIST(struct readings *) metrics;
  struct map metrics_by_name;
};

struct seen_symbol {
  const char *symbol;
  LIST(struct seen_shape *) shapes;
  struct map shapes_by_key;
  bool is_launched_again;
  bool ran_under_sass;
  uint64_t sass_launches; // Those that its SASS counts are of.
  uint64_t sass_warps;
  // These are known once all profiles are read.
  uint64_t launches;
  uint64_t warps;
  LIST(struct kernel *) kernels; // The report's that have this symbol.
  LIST(struct kernel *) callers; // And those that call it.
};

enum cell_kind { CELL_FIRST_SAMPLES, CELL_FURTHER_SAMPLES, CELL_SASS, CELL_KINDS };

// The total of one series at one instruction.
struct cell {
  uint32_t offset;
  enum cell_kind kind;
  const char *reason;    // For samples.
  uint32_t period_log2;  // Likewise.
  enum sass_count which; // For the rest.
  uint64_t count;
};

struct seen_function {
  const struct function *function;
  LIST(struct cell *) cells;
  bool has[CELL_KINDS];
  uint32_t longest_period_log2[CELL_KINDS];
  struct issuing issuing[CELL_KINDS];
  bool has_sass[SASS_COUNTS];
};

struct further_ending {
  enum run_kind run;
  struct process process;
};

struct store {
  LIST(struct seen_symbol *) symbols;
  struct map symbols_by_key;
  LIST(struct seen_function *) functions;
  struct map functions_by_key;
  struct map cells;
  struct map reasons;
  struct map atlases;       // While functions are assigned; see placement.c.
  const char *further_path; // Of the first profile of a further run.
  struct map run_ids[RUNS];
  bool misses_graphs[RUNS];
  LIST(struct further_ending *) endings; // One of each kind.
  struct map endings_by_key;
};

// store.c. These two make the entry if there is none.
struct seen_symbol *seen_symbol(struct builder *builder, const char *symbol);
struct seen_shape *seen_shape(struct builder *builder, struct seen_symbol *symbol,
                              uint64_t grid_log2, uint64_t block_threads);
// Null if further runs have nothing that is known to be of this kernel's shape.
struct seen_shape *further_shape(const struct builder *builder, const struct kernel *kernel,
                                 const struct shape_total *shape);

// runs.c
void note_run(struct builder *builder, const struct profile *profile);
void compare_runs(struct builder *builder);

// owners.c: gives each function's instructions to its kernel.
void assign_functions(struct builder *builder);

// placement.c: for each row of the function's table an instruction that has only its lines, in
// `scratch`. `known` has the catalog's files that have a source, by path and by name.
struct instruction *place_rows(struct builder *builder, const struct function *function,
                               const struct code *code, const struct map *known);

// samples.c
void add_samples(struct arena *arena, struct samples *samples, struct stall more);
void sort_samples(struct samples *samples);

// sass.c: for a kernel that has no counts of its own. Without SASS counts it stays as it is.
void adopt_sass_counts(struct builder *builder, struct kernel *kernel, bool is_judged);

// launch.c: fills in `hardware`.
void find_figures(struct builder *builder, struct kernel *kernel);
void add_figure(struct arena *arena, struct kernel *kernel, const char *name, double value);

// roofline.c
void add_derived_figures(struct arena *arena, struct kernel *kernel);

// verdict.c
struct verdict judge_bound(struct arena *arena, const struct kernel *kernel);

#endif
