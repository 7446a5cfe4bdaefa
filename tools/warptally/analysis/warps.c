#include "analysis/warps.h"

#include "analysis/steps.h"
#include <inttypes.h>

// Null also for one without lanes.
static const struct example *warp_at(const struct map *warps, uint64_t index) {
  const struct example *warp = map_get(warps, make_key("%" PRIu64, index).text);
  return warp && warp->mask ? warp : NULL;
}

// Turns the sides of a copy into the ways of its site. False unless the lanes took several.
static bool name_ways(const struct split *split, struct example *warp) {
  bool is_divergent = false;
  for (int lane = 0; lane < WARP_LANES; lane++) {
    bool is_active = warp->mask >> lane & 1;
    if (is_active && warp->way[lane] >= split->ways.count)
      return false;
    warp->way[lane] = is_active ? split->ways.items[warp->way[lane]] : 0;
    is_divergent |= is_active && warp->way[lane] != warp->way[__builtin_ctz(warp->mask)];
  }
  return is_divergent;
}

static bool find_split(const struct profile_kernel *recorded, const struct site *site,
                       struct example *warp) {
  EACH(split, site->splits) {
    const struct example *found = warp_at(&recorded->splits, split->index);
    if (!found)
      continue;
    *warp = *found;
    if (name_ways(split, warp))
      return true;
  }
  return false;
}

static bool find_ordinary(const struct profile_kernel *recorded, const struct site *site,
                          struct example *warp) {
  const struct example *found =
      site->has_ordinary ? warp_at(&recorded->examples, site->ordinary) : NULL;
  if (found) {
    *warp = *found;
    warp->is_ordinary = true;
  }
  return found;
}

// Whether one is the other, moved by whole sectors or words, so that both cost the same.
static bool have_one_pattern(const struct site *site, const struct example *first,
                             const struct example *second) {
  int leader = __builtin_ctz(first->mask);
  uint64_t shift = first->address[leader] - second->address[leader];
  bool is_alike = first->mask == second->mask &&
                  shift % (site->space == SPACE_SHARED ? WORD_BYTES : SECTOR_BYTES) == 0;
  for (int lane = leader; lane < WARP_LANES; lane++)
    is_alike &= !(first->mask >> lane & 1) || first->address[lane] - second->address[lane] == shift;
  return is_alike;
}

static void add_to_site(struct arena *arena, struct kernel *kernel,
                        const struct profile_kernel *recorded, size_t index) {
  const struct site *site = &recorded->code->sites.items[index];
  const struct example *wasteful = example_of(kernel, site);
  if (wasteful && !wasteful->mask)
    wasteful = NULL;
  const struct example **kept = &kernel->warps[index];
  if (*kept && !(wasteful && (*kept)->is_ordinary))
    return;
  struct example warp;
  bool is_found = find_split(recorded, site, &warp) || find_ordinary(recorded, site, &warp);
  // Accesses with one pattern share a wasteful request, so the site's own addresses are preferred.
  if (!is_found || (wasteful && !have_one_pattern(site, &warp, wasteful))) {
    *kept = wasteful;
    return;
  }
  warp.is_ordinary &= !wasteful;
  struct example *copy = ARENA_NEW(arena, struct example, 1);
  *copy = warp;
  *kept = copy;
}

void add_warps(struct arena *arena, struct kernel *kernel, const struct profile_kernel *recorded) {
  if (!kernel->warps)
    kernel->warps = ARENA_NEW(arena, const struct example *, recorded->code->sites.count);
  for (size_t i = 0; i < recorded->code->sites.count; i++)
    add_to_site(arena, kernel, recorded, i);
}

const struct example *recorded_warp(const struct kernel *kernel, const struct site *site) {
  return kernel->examples ? kernel->warps[site - kernel->code->sites.items] : NULL;
}
