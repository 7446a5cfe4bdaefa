#include "analysis/parts.h"

#include "analysis/steps.h"
#include <inttypes.h>
#include <libiberty/demangle.h>

static struct shape *shape_of(struct arena *arena, struct part *part, uint64_t grid_log2,
                              uint64_t block_threads) {
  const char *key = arena_printf(arena, "%" PRIu64 " %" PRIu64, grid_log2, block_threads);
  struct shape *shape = map_get(&part->shapes_by_key, key);
  if (!shape) {
    shape = *APPEND(arena, part->shapes) = ARENA_NEW(arena, struct shape, 1);
    shape->key = key;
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

struct profile_kernel *kernel_from_symbol(struct arena *arena, const char *symbol) {
  struct profile_kernel *kernel = ARENA_NEW(arena, struct profile_kernel, 1);
  kernel->symbol = symbol;
  kernel->name = demangle(arena, symbol, DMGL_NO_OPTS);
  kernel->signature = demangle(arena, symbol, DMGL_PARAMS);
  return kernel;
}

static struct part *part_for_timing(struct arena *arena, struct parts *parts,
                                    const struct timing *timing) {
  struct part *part = timing->kernel ? part_by_id(arena, parts, timing->kernel->id)
                                     : map_get(&parts->by_symbol, timing->symbol);
  if (part)
    return part;
  part = add_part(arena, parts, kernel_from_symbol(arena, timing->symbol));
  part->is_foreign = true;
  map_put(arena, &parts->by_symbol, timing->symbol, part);
  return part;
}

static void add_timing(struct timing *sum, const struct timing *more) {
  sum->launches += more->launches;
  sum->warps += more->warps;
  if (more->registers)
    sum->registers = more->registers;
  sum->untouched += more->untouched;
  sum->untouched_ns += more->untouched_ns;
  sum->probed += more->probed;
  sum->probed_ns += more->probed_ns;
}

struct parts join_parts(struct arena *arena, const struct profile *profile) {
  struct parts parts = {0};
  struct map symbols = {0};
  EACH(each, profile->kernels) {
    struct part *part = add_part(arena, &parts, *each);
    const char *symbol = (*each)->symbol;
    map_put(arena, &parts.by_id, arena_printf(arena, "%" PRIu64, (*each)->id), part);
    struct part *namesake = map_get(&symbols, symbol);
    if (namesake)
      part->has_namesake = namesake->has_namesake = true;
    // A time that only names a symbol of two kernels is given to neither.
    map_put(arena, &parts.by_symbol, symbol, namesake ? NULL : part);
    map_put(arena, &symbols, symbol, part);
  }
  EACH(timing, profile->timings) {
    struct part *part = part_for_timing(arena, &parts, *timing);
    add_timing(&shape_of(arena, part, (*timing)->grid_log2, (*timing)->block_threads)->timing,
               *timing);
  }
  EACH(calls, profile->calls) {
    if ((*calls)->kind != CALL_LAUNCH || !(*calls)->kernel)
      continue;
    struct part *part = part_by_id(arena, &parts, (*calls)->kernel->id);
    *APPEND(arena, part->launched_at) = *calls;
  }
  return parts;
}
