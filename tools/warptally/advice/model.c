// Gathers what the model needs of a kernel's launches and of the GPU.
#include "advice/model.h"

#include "advice/constants.h"
#include "analysis/shapes.h"
#include <math.h>

enum { REGISTER_GRANULE = 8, RESERVED_SHARED_BYTES = 1024, USUAL_MAX_WARPS = 64 };
#define LIKE_SHAPES 1.5
// On the CPU executor inputs are small, so the kernel is judged as if it filled the GPU this often.
#define SIMULATED_WAVES 64.0

double block_executions(const struct model *model, uint32_t block) {
  const struct kernel *kernel = model->kernel;
  return block == NO_INDEX
             ? 0
             : (double)kernel->values[kernel->code->blocks.items[block].at + AT_EXECUTIONS] /
                   model->launches;
}

struct key key_of_line(struct frame frame) {
  return make_key("%p %u", (const void *)frame.file, frame.line);
}

double warps_of_block(struct launch_shape shape) {
  return ceil(shape.threads / WARP_LANES);
}

double resident_blocks(const struct model *model, double threads, double registers,
                       double shared_bytes) {
  const struct chip *chip = &model->chip;
  double warps = ceil(threads / WARP_LANES);
  double granted = REGISTER_GRANULE * ceil(fmax(registers, 1) / REGISTER_GRANULE);
  double shared = shared_bytes + RESERVED_SHARED_BYTES;
  return floor(
      fmin(fmin(chip->max_blocks, chip->max_warps / warps),
           fmin(chip->registers / (granted * WARP_LANES * warps), chip->shared_bytes / shared)));
}

// A profile does not say which kernel ran where, so its devices must be of one kind.
static bool find_chip(const struct report *report, struct chip *chip) {
  if (!report->devices.count || report->is_mixed)
    return false;
  const struct device *device = &report->devices.items[0]->device;
  EACH(other, report->devices)
    if ((*other)->device.name != device->name)
      return false;
  double peaks[PEAKS];
  for (enum peak peak = 0; peak < PEAKS; peak++) {
    if (!device->peaks[peak])
      return false;
    peaks[peak] = (double)device->peaks[peak];
  }
  // Memory moves data twice in each of its cycles.
  double dram_peak = 2 * peaks[PEAK_MEMORY_CLOCK_KHZ] * peaks[PEAK_MEMORY_BUS_BITS] / 8;
  *chip = (struct chip){.multiprocessors = peaks[PEAK_MULTIPROCESSORS],
                        .cycles_per_ns = peaks[PEAK_CLOCK_KHZ] / 1e6,
                        .dram_bytes_per_cycle = DRAM_EFFICIENCY * dram_peak / peaks[PEAK_CLOCK_KHZ],
                        .l2_bytes = peaks[PEAK_L2_BYTES],
                        .cycles_per_double =
                            WARP_LANES * peaks[PEAK_FLOATS_PER_DOUBLE] / FLOAT_LANES_PER_CYCLE,
                        .max_blocks = peaks[PEAK_BLOCKS],
                        .registers = peaks[PEAK_REGISTERS],
                        .shared_bytes = peaks[PEAK_SHARED_BYTES]};
  return true;
}

static const struct shape_total *main_shape_of(const struct kernel *kernel) {
  const struct shape_total *main = NULL;
  EACH(shape, kernel->shapes)
    if (is_heavier(*shape, main))
      main = *shape;
  return main;
}

static bool find_shape(struct model *model) {
  const struct shape_total *main = main_shape_of(model->kernel);
  if (!main || !main->facts.block_threads)
    return false;
  const uint64_t *setup = main->facts.setup.values;
  double warps = 0;
  EACH(shape, model->kernel->shapes)
    warps += (double)(*shape)->warps;
  struct launch_shape *shape = &model->shape;
  shape->threads = (double)main->facts.block_threads;
  shape->blocks = warps / model->launches / warps_of_block(*shape);
  double like_main =
      (double)main->warps / (double)larger(1, main->launches) / (warps / model->launches);
  model->has_one_shape = like_main > 1 / LIKE_SHAPES && like_main < LIKE_SHAPES;
  model->chip.max_warps = setup[SETUP_MAX_WARPS] ? (double)setup[SETUP_MAX_WARPS] : USUAL_MAX_WARPS;
  model->registers = (double)model->kernel->registers;
  model->shared_bytes = (double)setup[SETUP_STATIC_SHARED] + (double)setup[SETUP_DYNAMIC_SHARED];
  model->local_bytes = (double)setup[SETUP_LOCAL_BYTES];
  model->given_bytes = (double)main->facts.given_bytes;
  shape->resident =
      setup[SETUP_ACTIVE_WARPS]
          ? (double)setup[SETUP_ACTIVE_WARPS] / warps_of_block(*shape)
          : resident_blocks(model, shape->threads, model->registers, model->shared_bytes);
  return shape->blocks >= 1 && shape->resident >= 1;
}

// A constant stride shares out the work too, if it is that of the block or the grid.
static void copy_loops(struct model *model) {
  EACH(loop, model->anatomy->loops) {
    struct loop *copy = APPEND(model->arena, model->loops);
    *copy = *loop;
    if ((double)loop->stride == model->shape.threads)
      copy->traits |= 1U << TRAIT_BLOCK_STRIDE;
    else if ((double)loop->stride == model->shape.threads * model->shape.blocks)
      copy->traits |= 1U << TRAIT_GRID_STRIDE;
  }
}

// Shrinks the GPU until the launch fills it, and leaves no room in L2 to keep the data.
static void shrink_chip(struct model *model) {
  struct chip *chip = &model->chip;
  double fitting = model->shape.blocks / model->shape.resident / SIMULATED_WAVES;
  chip->scale = fmin(1, fitting / chip->multiprocessors);
  chip->l2_bytes = 0;
}

static enum basis basis_of(const struct kernel *kernel) {
  if (!kernel->has_time || kernel->time_has_probes || kernel->is_simulated)
    return BASIS_COUNTS;
  return has_enough_samples(kernel) && kernel->unplaced_samples.total < kernel->samples.total
             ? BASIS_SAMPLES
             : BASIS_TIMES;
}

static const struct loop_total *total_loops(const struct model *model) {
  size_t count = model->loops.count;
  struct loop_total *loops = ARENA_NEW(model->arena, struct loop_total, count + 1);
  for (size_t i = 0; i < count; i++) {
    const struct loop *loop = loops[i].loop = &model->loops.items[i];
    loops[i].trips = block_executions(model, loop->header);
    loops[i].runs = block_executions(model, loop->entry);
    if (loop->parent != NO_INDEX && loops[i].trips >= loops[loop->parent].trips / 2)
      loops[loop->parent].has_inner_loop = true;
  }
  EACH(total, model->steps) {
    const struct step *step = total->step;
    struct loop_total *own = &loops[step->loop == NO_INDEX ? count : step->loop];
    if (total->amount[AMOUNT_INSTRUCTIONS] <= 0)
      continue;
    *APPEND(model->arena, own->steps) = total;
    add_cost(&own->cost, &total->cost, 1);
    own->has_barrier |= step->kind == STEP_BARRIER;
    own->has_call |= step->kind == STEP_CALL;
  }
  return loops;
}

// Null if it has what a model needs.
static const char *lack_in(const struct kernel *kernel) {
  if (kernel->is_foreign || kernel->counts_are_sass)
    return "it was built without the plugin";
  if (!kernel->values || !kernel->launches)
    return "no launch of it was counted";
  if (!kernel->code->is_optimized)
    return "it was built without optimisation";
  if (!kernel->code->has_line_tables)
    return "it was built without line tables";
  return kernel->code->anatomy ? NULL : "it is a library's, or an earlier warptally built it";
}

const char *make_model(struct builder *builder, struct arena *arena, struct kernel *kernel,
                       struct model *model) {
  if (lack_in(kernel))
    return lack_in(kernel);
  *model = (struct model){.arena = arena,
                          .builder = builder,
                          .kernel = kernel,
                          .anatomy = kernel->code->anatomy,
                          .basis = basis_of(kernel),
                          .launches = (double)kernel->launches};
  if (!find_chip(builder->report, &model->chip))
    return "the devices' peaks are unknown, or differ";
  if (!find_shape(model))
    return "its launches' shape is unknown";
  model->chip.scale = 1;
  if (kernel->is_simulated) {
    shrink_chip(model);
  } else if (model->basis != BASIS_COUNTS) {
    double launch_ns = (double)kernel->time_ns / model->launches;
    model->cycles = fmax(launch_ns - EMPTY_LAUNCH_NS, launch_ns / 10) * model->chip.cycles_per_ns;
  }
  copy_loops(model);
  add_demands(model);
  correct_demands(model, model->basis == BASIS_SAMPLES ? blame_samples(model) : NULL);
  if (model->total.of[COST_ISSUES] <= 0)
    return "it does nothing";
  if (model->basis == BASIS_SAMPLES)
    charge_lines(model);
  calibrate(model);
  model->loop_totals = total_loops(model);
  return NULL;
}
