#include "hardware/store.h"

#include "profile/limits.h"
#include <inttypes.h>
#include <string.h>

// Of a shape, from however many processes.
enum { MOST_PROFILED = 15 };

void begin_hardware(struct builder *builder) {
  builder->store = ARENA_NEW(builder->arena, struct store, 1);
}

static struct key key_of_shape(uint64_t grid_log2, uint64_t block_threads) {
  return make_key("%" PRIu64 " %" PRIu64, grid_log2, block_threads);
}

struct seen_symbol *seen_symbol(struct builder *builder, const char *symbol) {
  struct store *store = builder->store;
  bool is_new = false;
  struct seen_symbol *seen = map_item(builder->arena, &store->symbols_by_key,
                                      key_of_pointer(symbol).text, sizeof *seen, &is_new);
  if (is_new) {
    seen->symbol = symbol;
    *APPEND(builder->arena, store->symbols) = seen;
  }
  return seen;
}

struct seen_shape *seen_shape(struct builder *builder, struct seen_symbol *symbol,
                              uint64_t grid_log2, uint64_t block_threads) {
  bool is_new = false;
  struct seen_shape *shape =
      map_item(builder->arena, &symbol->shapes_by_key, key_of_shape(grid_log2, block_threads).text,
               sizeof *shape, &is_new);
  if (is_new) {
    shape->facts = (struct facts){.grid_log2 = grid_log2, .block_threads = block_threads};
    *APPEND(builder->arena, symbol->shapes) = shape;
  }
  return shape;
}

struct seen_shape *further_shape(const struct builder *builder, const struct kernel *kernel,
                                 const struct shape_total *shape) {
  if (!builder->store->symbols.count)
    return NULL;
  const struct seen_symbol *symbol =
      map_get(&builder->store->symbols_by_key, key_of_pointer(kernel->symbol).text);
  if (!symbol || symbol->kernels.count != 1)
    return NULL;
  return map_get(&symbol->shapes_by_key,
                 key_of_shape(shape->facts.grid_log2, shape->facts.block_threads).text);
}

static void add_further_timing(struct builder *builder, enum run_kind run, struct timing timing) {
  struct seen_symbol *symbol = seen_symbol(builder, timing.symbol);
  struct seen_shape *shape = seen_shape(builder, symbol, timing.grid_log2, timing.block_threads);
  symbol->is_launched_again = true;
  add_capped(&shape->launches[run], timing.launches);
  if (run != RUN_SAMPLES) // The others slow their kernels down.
    timing.untouched = 0;
  add_facts(&shape->facts, &timing, NULL);
}

static void add_reading(struct arena *arena, struct seen_shape *shape, struct metric_value value) {
  bool is_new = false;
  struct readings *readings =
      map_item(arena, &shape->metrics_by_name, value.name, sizeof *readings, &is_new);
  if (is_new) {
    readings->name = value.name;
    *APPEND(arena, shape->metrics) = readings;
  }
  if (readings->values.count == MOST_PROFILED)
    return;
  *APPEND(arena, readings->values) = value.value;
  shape->profiled = larger(shape->profiled, readings->values.count);
}

static void add_profiled(struct builder *builder, const struct profiled_launch *launch) {
  struct seen_shape *shape = seen_shape(builder, seen_symbol(builder, launch->symbol),
                                        launch->grid_log2, launch->block_threads);
  EACH(value, launch->values)
    add_reading(builder->arena, shape, *value);
  if (launch->grid_blocks && launch->values.count)
    add_reading(builder->arena, shape,
                (struct metric_value){ROW_GRID, (double)launch->grid_blocks});
}

static void add_cells(struct builder *builder, struct seen_function *function,
                      const struct series *series, struct cell blank) {
  EACH(at, series->counts) {
    if (!at->count)
      continue;
    bool is_new = false;
    struct key key = make_key("%p %x %d %p %u %d", (void *)function, at->offset, blank.kind,
                              (const void *)blank.reason, blank.period_log2, blank.which);
    struct cell *cell =
        map_item(builder->arena, &builder->store->cells, key.text, sizeof *cell, &is_new);
    if (is_new) {
      *cell = blank;
      cell->offset = at->offset;
      *APPEND(builder->arena, function->cells) = cell;
    }
    add_capped(&cell->count, at->count);
    function->has[blank.kind] = true;
    uint32_t *longest = &function->longest_period_log2[blank.kind];
    *longest = (uint32_t)larger(*longest, blank.period_log2);
  }
}

// Lists of reasons are searched, so they must stay short whatever the profiles hold.
static const char *reason_for(struct builder *builder, const char *name) {
  struct map *reasons = &builder->store->reasons;
  if (reasons->count == MOST_SERIES && !map_get(reasons, name))
    return catalog_string(&builder->catalog, "other");
  map_put(builder->arena, reasons, name, builder);
  return name;
}

static enum sass_count sass_count_named(const char *name) {
  static const char *const names[SASS_COUNTS] = {"executions",        "lanes",
                                                 "global_loads",      "global_stores",
                                                 "global_atomics",    "shared_loads",
                                                 "shared_stores",     "shared_atomics",
                                                 "local_loads",       "local_stores",
                                                 "global_sectors",    "global_ideal",
                                                 "local_sectors",     "shared_wavefronts",
                                                 "shared_ideal",      "branches",
                                                 "divergent_branches"};
  enum sass_count which = 0;
  while (which < SASS_COUNTS && strcmp(name, names[which]) != 0)
    which++;
  return which;
}

static void add_issuing(struct issuing *issuing, const struct profile_function *recorded) {
  if (!recorded->unissued)
    return;
  issuing->unissued += (double)recorded->unissued;
  EACH(series, recorded->samples)
    EACH(at, (*series)->counts)
      issuing->samples += (double)at->count;
}

// Returns whether it has SASS counts.
static bool add_function(struct builder *builder, enum run_kind run,
                         const struct profile_function *recorded) {
  struct store *store = builder->store;
  bool is_new = false;
  struct seen_function *function =
      map_item(builder->arena, &store->functions_by_key, key_of_pointer(recorded->function).text,
               sizeof *function, &is_new);
  if (is_new) {
    function->function = recorded->function;
    *APPEND(builder->arena, store->functions) = function;
  }
  enum cell_kind kind = run == RUN_FIRST ? CELL_FIRST_SAMPLES : CELL_FURTHER_SAMPLES;
  add_issuing(&function->issuing[kind], recorded);
  EACH(series, recorded->samples)
    add_cells(builder, function, *series,
              (struct cell){.kind = kind,
                            .reason = reason_for(builder, (*series)->name),
                            .period_log2 = recorded->period_log2});
  EACH(series, recorded->sass) {
    enum sass_count which = sass_count_named((*series)->name);
    if (which == SASS_COUNTS)
      continue;
    function->has_sass[which] = true;
    add_cells(builder, function, *series, (struct cell){.kind = CELL_SASS, .which = which});
  }
  return recorded->sass.count;
}

// The run times all launches, also those that its counts missed.
static void add_sass_launches(struct builder *builder, const struct profile *profile) {
  EACH(timing, profile->timings) {
    struct seen_symbol *symbol = seen_symbol(builder, (*timing)->symbol);
    symbol->ran_under_sass = true;
    add_capped(&symbol->sass_launches, (*timing)->launches);
    add_capped(&symbol->sass_warps, (*timing)->warps);
  }
  EACH(missed, profile->missed) {
    struct seen_symbol *symbol = seen_symbol(builder, (*missed)->symbol);
    symbol->sass_launches -= smaller(symbol->sass_launches, (*missed)->launches);
    symbol->sass_warps -= smaller(symbol->sass_warps, (*missed)->warps);
  }
}

void add_hardware(struct builder *builder, const struct profile *profile) {
  if (profile->run != RUN_FIRST && !builder->store->further_path)
    builder->store->further_path = profile->path;
  if (profile->run == RUN_UNKNOWN)
    return;
  note_run(builder, profile);
  if (profile->run != RUN_FIRST && !profile->is_of_one_kernel)
    EACH(timing, profile->timings)
      add_further_timing(builder, profile->run, **timing);
  EACH(launch, profile->profiled)
    add_profiled(builder, *launch);
  bool has_sass = false;
  EACH(function, profile->functions)
    has_sass |= add_function(builder, profile->run, *function);
  if (has_sass || profile->missed.count)
    add_sass_launches(builder, profile);
}
