// Chooses the shape that speaks for a kernel, and lists the figures of one launch of it.
#include "hardware/store.h"

#include <string.h>

static struct named_figure *append_figure(struct arena *arena, struct kernel *kernel,
                                          const char *name, double value) {
  struct named_figure *figure = APPEND(arena, kernel->hardware.figures);
  *figure = (struct named_figure){name, row_named(name), {.is_measured = true, .value = value}};
  return figure;
}

void add_figure(struct arena *arena, struct kernel *kernel, const char *name, double value) {
  if (!kernel_figure(kernel, name).is_measured)
    append_figure(arena, kernel, name, value);
}

static int compare_values(const void *a, const void *b) {
  return descending(*(const double *)a, *(const double *)b);
}

static double median_of(struct readings *readings) {
  SORT(readings->values, compare_values);
  size_t count = readings->values.count;
  return (readings->values.items[count / 2] + readings->values.items[(count - 1) / 2]) / 2;
}

// Without its record, the grid is the mean of those that the shape's launches had.
static void add_mean_grid(struct arena *arena, struct kernel *kernel,
                          const struct shape_total *shape) {
  uint64_t block_warps = (shape->facts.block_threads + WARP_LANES - 1) / WARP_LANES;
  if (kernel_figure(kernel, ROW_GRID).is_measured || !block_warps || !shape->launches)
    return;
  append_figure(arena, kernel, ROW_GRID,
                (double)scale(shape->warps / block_warps, 1, shape->launches))
      ->measurement.is_estimate = shape->launches > 1;
}

static void add_setup(struct arena *arena, struct kernel *kernel, const struct shape_total *shape) {
  static const char *const names[] = {[SETUP_GRID_BLOCKS] = ROW_GRID,
                                      [SETUP_STATIC_SHARED] = ROW_STATIC_SHARED,
                                      [SETUP_DYNAMIC_SHARED] = ROW_DYNAMIC_SHARED,
                                      [SETUP_SHARED_CONFIG] = ROW_SHARED_CONFIG,
                                      [SETUP_LOCAL_BYTES] = ROW_LOCAL_BYTES,
                                      [SETUP_LIMIT_REGISTERS] = ROW_LIMIT_REGISTERS,
                                      [SETUP_LIMIT_SHARED] = ROW_LIMIT_SHARED,
                                      [SETUP_LIMIT_WARPS] = ROW_LIMIT_WARPS,
                                      [SETUP_LIMIT_BLOCKS] = ROW_LIMIT_BLOCKS};
  const struct facts *facts = &shape->facts;
  const struct setup *setup = &facts->setup;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (setup->has[i])
      add_figure(arena, kernel, names[i], (double)setup->values[i]);
  add_mean_grid(arena, kernel, shape);
  add_figure(arena, kernel, ROW_BLOCK, (double)facts->block_threads);
  if (facts->time.launches)
    add_figure(arena, kernel, ROW_DURATION, facts->time.mean_ns);
  if (!kernel->registers)
    kernel->registers = facts->registers;
  if (kernel->registers)
    add_figure(arena, kernel, ROW_REGISTERS,
               (double)(facts->registers ? facts->registers : kernel->registers));
  if (!setup->has[SETUP_ACTIVE_WARPS] || !setup->values[SETUP_MAX_WARPS])
    return;
  double occupancy =
      (double)setup->values[SETUP_ACTIVE_WARPS] / (double)setup->values[SETUP_MAX_WARPS];
  add_figure(arena, kernel, ROW_OCCUPANCY, 100 * occupancy);
  if (kernel->occupancy <= 0)
    kernel->occupancy = occupancy;
}

static int compare_figures(const void *a, const void *b) {
  const struct named_figure *left = a;
  const struct named_figure *right = b;
  if (left->row && right->row)
    return (left->row > right->row) - (left->row < right->row);
  return left->row || right->row ? !left->row - !right->row : strcmp(left->name, right->name);
}

// Only the first launches are profiled, and those may be of lesser shapes.
static const struct shape_total *choose_shape(const struct builder *builder,
                                              struct kernel *kernel) {
  const struct shape_total *heaviest = NULL;
  const struct shape_total *profiled = NULL;
  EACH(shape, kernel->shapes) {
    const struct seen_shape *seen = further_shape(builder, kernel, *shape);
    if (is_heavier(*shape, heaviest))
      heaviest = *shape;
    if (seen && seen->profiled && is_heavier(*shape, profiled))
      profiled = *shape;
  }
  kernel->hardware.is_lesser_shape = profiled && profiled != heaviest;
  return profiled ? profiled : heaviest;
}

void find_figures(struct builder *builder, struct kernel *kernel) {
  struct arena *arena = builder->arena;
  struct hardware *hardware = &kernel->hardware;
  const struct shape_total *shape = choose_shape(builder, kernel);
  if (!shape)
    return;
  hardware->grid_log2 = shape->facts.grid_log2;
  hardware->block_threads = shape->facts.block_threads;
  hardware->shapes = kernel->shapes.count;
  hardware->shape_launches = shape->launches;
  hardware->time = shape->facts.time;
  const struct seen_shape *seen = further_shape(builder, kernel, shape);
  if (seen) {
    hardware->profiled_launches = seen->profiled;
    EACH(readings, seen->metrics)
      append_figure(arena, kernel, (*readings)->name, median_of(*readings));
  }
  if (hardware->profiled_launches)
    add_derived_figures(arena, kernel);
  add_setup(arena, kernel, shape);
  SORT(hardware->figures, compare_figures);
  if (hardware->profiled_launches)
    hardware->verdict = judge_bound(arena, kernel);
}
