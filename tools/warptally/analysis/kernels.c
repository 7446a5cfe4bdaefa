// Adds up the processes' kernels. A sample stands first for the launches of its own shape and
// process; at the end, all that was measured stands for whatever was not.
#include "analysis/parts.h"
#include "analysis/steps.h"

#include <inttypes.h>
#include <string.h>

struct clock {
  uint64_t timed;
  uint64_t launches; // That `time_ns` has been scaled to.
  uint64_t time_ns;
};

// One shape of a kernel, over all processes.
struct shape_total {
  uint64_t launches;
  uint64_t warps;
  struct clock untouched;
  struct clock probed;
};

struct total {
  struct kernel *kernel;
  uint64_t counted_warps; // That the kernel's values have been scaled to.
  LIST(struct shape_total *) shapes;
  struct map shapes_by_key;
};

struct merger {
  struct arena *arena;
  struct report *report;
  LIST(struct total *) totals;
  struct map by_code;
  struct map code_by_symbol; // The first that any process loaded.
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

// A process that never loaded a kernel's twin is taken to have run the same build as one that did.
static struct total *total_for(struct merger *merger, const struct part *part) {
  struct arena *arena = merger->arena;
  const struct profile_kernel *recorded = part->recorded;
  const struct code *code = recorded->code;
  if (!code && !part->has_namesake && !part->is_foreign)
    code = map_get(&merger->code_by_symbol, recorded->symbol);
  const char *key = code ? arena_printf(arena, "%" PRIx64 " %zu %s", code->hash, code->value_count,
                                        recorded->symbol)
                         : arena_printf(arena, "- %" PRIu64 " %s",
                                        part->has_namesake ? recorded->id : 0, recorded->symbol);
  struct total *total = map_get(&merger->by_code, key);
  if (total)
    return total;
  total = *APPEND(arena, merger->totals) = ARENA_NEW(arena, struct total, 1);
  map_put(arena, &merger->by_code, key, total);
  total->kernel = ARENA_NEW(arena, struct kernel, 1);
  *total->kernel = (struct kernel){.symbol = recorded->symbol,
                                   .name = recorded->name,
                                   .signature = recorded->signature,
                                   .order = merger->report->kernels.count,
                                   .code = code};
  *APPEND(arena, merger->report->kernels) = total->kernel;
  return total;
}

static void add_counts(struct arena *arena, struct total *total, const struct shape *shape) {
  struct kernel *kernel = total->kernel;
  const struct group *group = shape->group;
  if (!group || !group->counted || !kernel->code)
    return;
  if (!kernel->values)
    kernel->values = ARENA_NEW(arena, uint64_t, kernel->code->value_count);
  kernel->counted_launches += group->counted;
  total->counted_warps += warps_of(shape);
  for (size_t i = 0; i < kernel->code->value_count; i++)
    kernel->values[i] += scale(group->values[i], warps_of(shape), group->counted_warps);
}

static void add_to_clock(struct clock *clock, uint64_t time_ns, uint64_t timed, uint64_t launches) {
  clock->timed += timed;
  clock->launches += timed ? launches : 0;
  clock->time_ns += scale(time_ns, launches, timed);
}

static void add_times(struct arena *arena, struct total *total, const struct shape *shape) {
  struct shape_total *sum = map_get(&total->shapes_by_key, shape->key);
  if (!sum) {
    sum = *APPEND(arena, total->shapes) = ARENA_NEW(arena, struct shape_total, 1);
    map_put(arena, &total->shapes_by_key, shape->key, sum);
  }
  const struct timing *timing = &shape->timing;
  sum->launches += launches_of(shape);
  sum->warps += warps_of(shape);
  add_to_clock(&sum->untouched, timing->untouched_ns, timing->untouched, launches_of(shape));
  add_to_clock(&sum->probed, timing->probed_ns, timing->probed, launches_of(shape));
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

static const char *key_of(struct arena *arena, const struct profile_kernel *recorded) {
  return arena_printf(arena, "%p", (const void *)recorded);
}

const struct kernel *reported_kernel(const struct builder *builder,
                                     const struct profile_kernel *recorded) {
  return map_get(&builder->kernels, key_of(builder->arena, recorded));
}

// Returns the kernel that it was added to, or null.
static struct kernel *add_part(struct merger *merger, const struct part *part) {
  struct arena *arena = merger->arena;
  const struct profile_kernel *recorded = part->recorded;
  if (!part->shapes.count && !recorded->skips.count)
    return NULL; // Every launch failed, or the profile ends before the first is recorded.
  struct total *total = total_for(merger, part);
  struct kernel *kernel = total->kernel;
  uint64_t hooked = 0;
  uint64_t launches = 0;
  uint64_t counted_before = kernel->counted_launches;
  EACH(shape, part->shapes) {
    hooked += (*shape)->group ? (*shape)->group->launches : 0;
    launches += launches_of(*shape);
    note_main_shape(kernel, *shape);
    add_counts(arena, total, *shape);
    add_times(arena, total, *shape);
  }
  kernel->launches += launches;
  if (recorded->examples.count)
    *APPEND(arena, kernel->examples) = &recorded->examples;
  EACH(calls, part->launched_at)
    add_to_sums(arena, &kernel->launched_at, *calls);

  // The runtime gives reasons only for the launches that it meant to count.
  uint64_t all_uncounted = kernel->counted_launches == counted_before ? hooked : 0;
  EACH(skip, recorded->skips)
    note_uncounted(arena, kernel, (*skip)->reason,
                   larger((*skip)->launches, recorded->skips.count == 1 ? all_uncounted : 0));
  if (!recorded->skips.count)
    note_uncounted(arena, kernel, "the profile ends before its counts", all_uncounted);
  note_uncounted(
      arena, kernel,
      part->is_foreign
          ? "a library's kernel, or one built without the plugin or put in a graph by hand"
          : "launched by a graph, or by code built without the plugin",
      launches - hooked);
  return kernel;
}

// A twin's time is used only for a shape whose untouched kernel never ran.
static void scale_to_all_launches(const struct total *total) {
  struct kernel *kernel = total->kernel;
  uint64_t all_warps = 0;
  uint64_t timed_warps = 0;
  EACH(each, total->shapes) {
    const struct shape_total *shape = *each;
    const struct clock *clock = shape->untouched.timed ? &shape->untouched : &shape->probed;
    all_warps += shape->warps;
    kernel->time_is_estimate |= clock->timed < shape->launches;
    if (!clock->timed)
      continue;
    kernel->has_time = true;
    kernel->time_has_probes |= !shape->untouched.timed;
    kernel->time_ns += scale(clock->time_ns, shape->launches, clock->launches);
    timed_warps += shape->warps;
  }
  kernel->time_ns = scale(kernel->time_ns, all_warps, timed_warps);
  for (size_t i = 0; kernel->values && i < kernel->code->value_count; i++)
    kernel->values[i] = scale(kernel->values[i], all_warps, total->counted_warps);
}

void add_kernels(struct builder *builder, const struct profiles *profiles) {
  struct merger merger = {.arena = builder->arena, .report = builder->report};
  EACH(profile, profiles->list)
    EACH(kernel, (*profile)->kernels)
      if (!map_get(&merger.code_by_symbol, (*kernel)->symbol))
        map_put(merger.arena, &merger.code_by_symbol, (*kernel)->symbol, (void *)(*kernel)->code);
  EACH(profile, profiles->list) {
    struct parts parts = join_parts(merger.arena, *profile);
    EACH(part, parts.list) {
      struct kernel *kernel = add_part(&merger, *part);
      if (!kernel)
        continue;
      kernel->is_simulated |= (*profile)->is_simulated;
      map_put(merger.arena, &builder->kernels, key_of(merger.arena, (*part)->recorded), kernel);
    }
  }
  EACH(total, merger.totals) {
    scale_to_all_launches(*total);
    builder->report->time_ns += (double)(*total)->kernel->time_ns;
  }
}
