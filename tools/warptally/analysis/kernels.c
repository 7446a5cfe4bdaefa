// Adds up the processes' kernels. A sample stands first for the launches of its own shape and
// process; at the end, all that was measured stands for whatever was not.
#include "analysis/margins.h"
#include "analysis/omissions.h"

#include <inttypes.h>

struct total {
  struct kernel *kernel;
  uint64_t counted_warps; // That the kernel's values have been scaled to.
  struct map shapes_by_key;
  struct omissions omissions;
  struct doubt doubt;
};

struct merger {
  LIST(struct total *) totals;
  struct map by_code;
  struct map by_symbol; // Where the launches go of a process that never loaded the twin.
  struct map reported;  // The report's kernels, by the ids that they have in the current profile.
};

void begin_kernels(struct builder *builder) {
  builder->merger = ARENA_NEW(builder->arena, struct merger, 1);
}

static struct total *new_total(struct builder *builder, const struct profile_kernel *recorded) {
  struct arena *arena = builder->arena;
  struct total *total = *APPEND(arena, builder->merger->totals) = ARENA_NEW(arena, struct total, 1);
  total->kernel = ARENA_NEW(arena, struct kernel, 1);
  *total->kernel = (struct kernel){.symbol = recorded->symbol,
                                   .name = recorded->name,
                                   .signature = recorded->signature,
                                   .order = builder->report->kernels.count};
  *APPEND(arena, builder->report->kernels) = total->kernel;
  return total;
}

static struct key key_of_part(const struct part *part) {
  const struct profile_kernel *recorded = part->recorded;
  if (recorded->code)
    return make_key("%p %p", (const void *)recorded->symbol, (const void *)recorded->code);
  return make_key("%p - %" PRIu64, (const void *)recorded->symbol,
                  part->has_namesake ? recorded->id : 0);
}

// A process that never loaded a kernel's twin is taken to have run the same build as the first that
// did, whichever of them comes first.
static struct total *total_for(struct builder *builder, const struct part *part) {
  struct merger *merger = builder->merger;
  const struct profile_kernel *recorded = part->recorded;
  bool goes_by_symbol = recorded->code || (!part->has_namesake && !part->is_foreign);
  struct total *usual = goes_by_symbol ? map_get(&merger->by_symbol, recorded->symbol) : NULL;
  if (usual && !recorded->code)
    return usual;
  struct key key = key_of_part(part);
  struct total *total = map_get(&merger->by_code, key.text);
  if (total)
    return total;
  total = usual && !usual->kernel->code ? usual : new_total(builder, recorded);
  total->kernel->code = recorded->code;
  if (recorded->code || !goes_by_symbol)
    map_put(builder->arena, &merger->by_code, arena_string(builder->arena, key.text), total);
  if (goes_by_symbol && !usual)
    map_put(builder->arena, &merger->by_symbol, recorded->symbol, total);
  return total;
}

// Returns the instructions that the process's warps issued in the shapes that it counted.
static double add_counts(struct builder *builder, struct total *total, const struct part *part,
                         uint64_t *counted_warps) {
  struct kernel *kernel = total->kernel;
  const struct code *code = part->recorded->code;
  uint64_t *values = NULL;
  EACH(shape, part->shapes) {
    const struct group *group = (*shape)->group;
    if (!group || !group->counted)
      continue;
    if (!values)
      values = ARENA_NEW(builder->scratch, uint64_t, code->value_count);
    add_capped(&kernel->counted_launches, group->counted);
    add_capped(counted_warps, warps_of(*shape));
    for (size_t i = 0; i < code->value_count; i++)
      add_capped(&values[i], scale(group->values[i], warps_of(*shape), group->counted_warps));
  }
  if (!values)
    return 0;
  if (!kernel->values)
    kernel->values = ARENA_NEW(builder->arena, uint64_t, code->value_count);
  add_capped(&total->counted_warps, *counted_warps);
  for (size_t i = 0; i < code->value_count; i++)
    add_capped(&kernel->values[i], values[i]);
  add_doubt(builder, &total->doubt, part);
  return instructions_in(values, code);
}

static void note_main_shape(struct kernel *kernel, const struct shape *shape) {
  if (warps_of(shape) <= kernel->main_shape_warps)
    return;
  const struct group *group = shape->group;
  kernel->main_shape_warps = warps_of(shape);
  kernel->registers = group && group->registers ? group->registers : shape->timing.registers;
  kernel->occupancy =
      group && group->max_warps ? (double)group->active_warps / (double)group->max_warps : 0;
}

static struct kernel *add_part(struct builder *builder, const struct part *part) {
  struct arena *arena = builder->arena;
  struct total *total = total_for(builder, part);
  struct kernel *kernel = total->kernel;
  struct shape_total all = {0};
  struct duration duration = {0};
  EACH(shape, part->shapes) {
    bool is_new = false;
    struct shape_total *sum =
        map_item(arena, &total->shapes_by_key, (*shape)->key, sizeof *sum, &is_new);
    if (is_new)
      *APPEND(arena, kernel->shapes) = sum;
    add_facts(&sum->facts, &(*shape)->timing, (*shape)->group);
    struct shape_total own = {0};
    add_shape(sum, *shape);
    add_shape(&all, *shape);
    add_shape(&own, *shape);
    add_to_duration(&duration, &own);
    note_main_shape(kernel, *shape);
  }
  add_capped(&kernel->launches, all.launches);
  uint64_t counted_warps = 0;
  double work = add_counts(builder, total, part, &counted_warps);
  add_examples(arena, kernel, part->recorded);
  add_omissions(arena, &total->omissions, part, &all, counted_warps);
  EACH(calls, part->launched_at)
    add_to_sums(arena, &kernel->launched_at, *calls);
  add_load(builder, kernel,
           &(struct load){
               .has = {[MEASURE_TIME] = duration.is_known, [MEASURE_WORK] = counted_warps},
               .amount = {[MEASURE_TIME] = (double)nanoseconds_of(&duration),
                          [MEASURE_WORK] =
                              counted_warps ? work * (double)all.warps / (double)counted_warps : 0},
               .time_is_estimate = duration.is_estimate,
               .time_has_probes = duration.has_probes});
  return kernel;
}

void add_kernels(struct builder *builder, const struct profile *profile) {
  struct merger *merger = builder->merger;
  merger->reported = (struct map){0};
  struct parts parts = join_parts(builder, profile);
  EACH(each, parts.list) {
    const struct part *part = *each;
    if (!part->shapes.count && !part->recorded->skips.count)
      continue; // Every launch failed, or the profile ends before the first is recorded.
    struct kernel *kernel = add_part(builder, part);
    kernel->is_foreign = part->is_foreign;
    kernel->is_simulated |= profile->is_simulated;
    if (!part->is_foreign)
      map_put(builder->scratch, &merger->reported,
              arena_printf(builder->scratch, "%" PRIu64, part->recorded->id), kernel);
  }
}

const struct kernel *reported_kernel(const struct builder *builder,
                                     const struct profile_kernel *recorded) {
  return map_get(&builder->merger->reported, make_key("%" PRIu64, recorded->id).text);
}

static void scale_to_all_launches(struct arena *arena, struct total *total) {
  struct kernel *kernel = total->kernel;
  struct duration duration = {0};
  EACH(shape, kernel->shapes) {
    (*shape)->time_ns = add_to_duration(&duration, *shape);
    time_omissions(&total->omissions, *shape, (*shape)->time_ns);
  }
  kernel->has_time = duration.is_known;
  kernel->time_is_estimate = duration.is_estimate;
  kernel->time_has_probes = duration.has_probes;
  kernel->time_ns = nanoseconds_of(&duration);
  kernel->margins = settle_doubt(&total->doubt, kernel, total->counted_warps, duration.warps);
  for (size_t i = 0; kernel->values && i < kernel->code->value_count; i++)
    kernel->values[i] = scale(kernel->values[i], duration.warps, total->counted_warps);
  list_omissions(arena, &total->omissions, kernel);
}

void finish_kernels(struct builder *builder) {
  struct report *report = builder->report;
  EACH(total, builder->merger->totals) {
    scale_to_all_launches(builder->arena, *total);
    const struct kernel *kernel = (*total)->kernel;
    report->time_ns += (double)kernel->time_ns;
    report->time_is_estimate |= kernel->time_is_estimate;
    report->time_has_probes |= kernel->time_has_probes;
  }
}
