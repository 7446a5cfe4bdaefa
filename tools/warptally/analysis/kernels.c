#include "analysis/steps.h"

#include <inttypes.h>
#include <libiberty/demangle.h>
#include <string.h>

// Launches of one shape, as the hooks and as CUPTI saw them. Either may have seen more: CUPTI sees
// graphs and files without hooks, and the hooks see what was still running at the end.
struct shape {
  const struct group *group; // Null if only CUPTI saw them.
  struct timing timing;
};

// A kernel in one process.
struct part {
  const struct profile_kernel *recorded;
  bool is_foreign; // Known from CUPTI alone.
  LIST(struct shape *) shapes;
  struct map shapes_by_key;
  struct kernel *kernel;
};

struct parts {
  LIST(struct part *) list;
  struct map by_id;
  struct map by_symbol;
};

static uint64_t larger(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static uint64_t launches_of(const struct shape *shape) {
  return larger(shape->group ? shape->group->launches : 0, shape->timing.launches);
}

static uint64_t warps_of(const struct shape *shape) {
  return larger(shape->group ? shape->group->warps : 0, shape->timing.warps);
}

// value × to / from, rounded, and exact when the two are equal.
static uint64_t scale(uint64_t value, uint64_t to, uint64_t from) {
  __extension__ unsigned __int128 scaled =
      from ? ((unsigned __int128)value * to + from / 2) / from : 0;
  return scaled > INT64_MAX ? INT64_MAX : (uint64_t)scaled;
}

static struct shape *shape_of(struct arena *arena, struct part *part, uint64_t grid_log2,
                              uint64_t block_threads) {
  const char *key = arena_printf(arena, "%" PRIu64 " %" PRIu64, grid_log2, block_threads);
  struct shape *shape = map_get(&part->shapes_by_key, key);
  if (!shape) {
    shape = *APPEND(arena, part->shapes) = ARENA_NEW(arena, struct shape, 1);
    map_put(arena, &part->shapes_by_key, key, shape);
  }
  return shape;
}

static struct part *add_part(struct arena *arena, struct parts *parts,
                             const struct profile_kernel *recorded) {
  struct part *part = *APPEND(arena, parts->list) = ARENA_NEW(arena, struct part, 1);
  part->recorded = recorded;
  EACH(group, recorded->groups)
    shape_of(arena, part, (*group)->grid_log2, (*group)->block_threads)->group = *group;
  return part;
}

static struct part *part_by_id(struct arena *arena, const struct parts *parts, uint64_t id) {
  return map_get(&parts->by_id, arena_printf(arena, "%" PRIu64, id));
}

static const char *demangle(struct arena *arena, const char *symbol, int options) {
  char *readable = cplus_demangle_v3(symbol, options);
  const char *copy = readable ? arena_string(arena, readable) : symbol;
  free(readable);
  return copy;
}

static struct part *part_for_timing(struct arena *arena, struct parts *parts,
                                    const struct timing *timing) {
  struct part *part = timing->kernel ? part_by_id(arena, parts, timing->kernel->id)
                                     : map_get(&parts->by_symbol, timing->symbol);
  if (part)
    return part;
  struct profile_kernel *foreign = ARENA_NEW(arena, struct profile_kernel, 1);
  foreign->symbol = timing->symbol;
  foreign->name = demangle(arena, timing->symbol, DMGL_NO_OPTS);
  foreign->signature = demangle(arena, timing->symbol, DMGL_PARAMS);
  part = add_part(arena, parts, foreign);
  part->is_foreign = true;
  map_put(arena, &parts->by_symbol, timing->symbol, part);
  return part;
}

static void add_timing(struct timing *sum, const struct timing *more) {
  sum->launches += more->launches;
  sum->warps += more->warps;
  sum->registers = larger(sum->registers, more->registers);
  sum->untouched += more->untouched;
  sum->untouched_ns += more->untouched_ns;
  sum->probed += more->probed;
  sum->probed_ns += more->probed_ns;
}

static struct parts join(struct arena *arena, const struct profile *profile) {
  struct parts parts = {0};
  struct map symbols = {0};
  EACH(each, profile->kernels) {
    struct part *part = add_part(arena, &parts, *each);
    const char *symbol = (*each)->symbol;
    map_put(arena, &parts.by_id, arena_printf(arena, "%" PRIu64, (*each)->id), part);
    // A time that only names a symbol of two kernels is given to neither.
    map_put(arena, &parts.by_symbol, symbol, map_get(&symbols, symbol) ? NULL : part);
    map_put(arena, &symbols, symbol, part);
  }
  EACH(timing, profile->timings) {
    struct part *part = part_for_timing(arena, &parts, *timing);
    add_timing(&shape_of(arena, part, (*timing)->grid_log2, (*timing)->block_threads)->timing,
               *timing);
  }
  return parts;
}

static struct kernel *kernel_for(struct builder *builder, const struct part *part) {
  const struct profile_kernel *recorded = part->recorded;
  const char *key = arena_printf(builder->arena, "%d %" PRIx64 " %s", part->is_foreign,
                                 recorded->code ? recorded->code->hash : 0, recorded->symbol);
  struct kernel *kernel = map_get(&builder->kernels, key);
  if (kernel &&
      (!kernel->code || !recorded->code ? kernel->code == recorded->code
                                        : kernel->code->value_count == recorded->code->value_count))
    return kernel;
  kernel = ARENA_NEW(builder->arena, struct kernel, 1);
  *kernel = (struct kernel){.name = recorded->name,
                            .signature = recorded->signature,
                            .order = builder->report->kernels.count,
                            .code = recorded->code,
                            .examples = &recorded->examples};
  *APPEND(builder->arena, builder->report->kernels) = kernel;
  map_put(builder->arena, &builder->kernels, key, kernel);
  return kernel;
}

// Each shape's sample stands for all its warps, and the shapes with a sample for those without.
static void add_counts(struct arena *arena, struct kernel *kernel, const struct part *part,
                       uint64_t all_warps) {
  uint64_t covered_warps = 0;
  EACH(shape, part->shapes)
    if ((*shape)->group && (*shape)->group->counted)
      covered_warps += warps_of(*shape);
  EACH(shape, part->shapes) {
    const struct group *group = (*shape)->group;
    if (!group || !group->counted)
      continue;
    if (!kernel->values)
      kernel->values = ARENA_NEW(arena, uint64_t, kernel->code->value_count);
    kernel->counted_launches += group->counted;
    for (size_t i = 0; i < kernel->code->value_count; i++)
      kernel->values[i] += scale(scale(group->values[i], warps_of(*shape), group->counted_warps),
                                 all_warps, covered_warps);
  }
}

// A twin's time is used only for a shape whose untouched kernel never ran.
static void add_time(struct kernel *kernel, const struct part *part, uint64_t all_warps) {
  uint64_t time_ns = 0;
  uint64_t covered_warps = 0;
  EACH(shape, part->shapes) {
    const struct timing *timing = &(*shape)->timing;
    uint64_t timed = timing->untouched ? timing->untouched : timing->probed;
    kernel->time_is_estimate |= timed < launches_of(*shape);
    if (!timed)
      continue;
    kernel->has_time = true;
    kernel->time_has_probes |= !timing->untouched;
    time_ns += scale(timing->untouched ? timing->untouched_ns : timing->probed_ns,
                     launches_of(*shape), timed);
    covered_warps += warps_of(*shape);
  }
  kernel->time_ns += scale(time_ns, all_warps, covered_warps);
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

static void note_uncounted(struct arena *arena, struct kernel *kernel, const char *reason,
                           uint64_t launches) {
  if (!launches)
    return;
  EACH(known, kernel->unmeasured) {
    if (!strcmp(known->reason, reason)) {
      known->launches += launches;
      return;
    }
  }
  *APPEND(arena, kernel->unmeasured) = (struct unmeasured){.reason = reason, .launches = launches};
}

static void add_launches(struct arena *arena, struct kernel *kernel, const struct part *part) {
  uint64_t all_warps = 0;
  uint64_t unhooked = 0;
  EACH(shape, part->shapes) {
    kernel->launches += launches_of(*shape);
    all_warps += warps_of(*shape);
    unhooked += launches_of(*shape) - ((*shape)->group ? (*shape)->group->launches : 0);
    note_main_shape(kernel, *shape);
  }
  add_counts(arena, kernel, part, all_warps);
  add_time(kernel, part, all_warps);
  EACH(skip, part->recorded->skips)
    note_uncounted(arena, kernel, (*skip)->reason, (*skip)->launches);
  note_uncounted(
      arena, kernel,
      part->is_foreign
          ? "a library's kernel, or one built without the plugin or put in a graph by hand"
          : "launched by a graph, or by code built without the plugin",
      unhooked);
  if (!kernel->counted_launches && !kernel->unmeasured.count)
    note_uncounted(arena, kernel, "the profile ends before its counts", kernel->launches);
}

void add_kernels(struct builder *builder, const struct profile *profile) {
  struct parts parts = join(builder->arena, profile);
  EACH(each, parts.list) {
    struct part *part = *each;
    if (!part->shapes.count && !part->recorded->skips.count)
      continue; // Every launch failed, or the profile ends before the first is recorded.
    part->kernel = kernel_for(builder, part);
    add_launches(builder->arena, part->kernel, part);
  }
  EACH(calls, profile->calls) {
    if ((*calls)->kind != CALL_LAUNCH || !(*calls)->kernel)
      continue;
    struct kernel *kernel = part_by_id(builder->arena, &parts, (*calls)->kernel->id)->kernel;
    if (kernel)
      add_to_sums(builder->arena, &kernel->launched_at, *calls);
  }
}
