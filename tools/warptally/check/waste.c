#include "check/waste.h"

#include "analysis/shapes.h"
#include "check/alignment.h"
#include "support/hash.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

// At the edge of an input, at most this share of the warps is split. Each has about as much work as
// any other, so the share of idle lanes is not much more than that of those warps.
#define MOST_EDGE_WARPS 0.5
#define MOST_EDGE_WEIGHT 1.5
// Counts whose relative margins are this close rose and fell together, so their ratio is certain.
#define ALIKE_MARGINS 0.01
// However much its launches differ in size, or if it has too few for an interval.
#define MOST_COMMON_DOUBT 0.5

struct scales {
  struct gauge *gauge;
  const struct kernel *kernel;
  struct totals totals;
  double warps;
  double margin; // Of the kernel's instructions.
};

typedef LIST(const struct finding *) line_findings;

struct gauge make_gauge(struct arena *arena, const struct report *report) {
  struct gauge gauge = {.arena = arena};
  EACH(finding, report->findings) {
    line_findings *own =
        map_item(arena, &gauge.findings, key_of_pointer(finding->line).text, sizeof *own, NULL);
    *APPEND(arena, *own) = finding;
  }
  EACH(kernel, report->kernels) {
    gauge.cycles += totals_of(*kernel).cycles;
    gauge.instructions += (*kernel)->instructions;
  }
  return gauge;
}

// The line's finding of that kind, or null.
static const struct finding *finding_for(const struct gauge *gauge, const struct waste *waste) {
  const line_findings *own = map_get(&gauge->findings, key_of_pointer(waste->line).text);
  for (size_t i = 0; own && i < own->count; i++) {
    const struct finding *finding = own->items[i];
    const struct site *site = finding->sites.count ? finding->sites.items[0] : NULL;
    if (site && !strcmp(finding->kind, kind_of_waste(waste)) &&
        site->space == waste->worst->space &&
        (waste->kind <= WASTE_WAVEFRONTS || site->is_combined == waste->worst->is_combined))
      return finding;
  }
  return NULL;
}

uint64_t warps_of_kernel(const struct kernel *kernel) {
  uint64_t warps = 0;
  EACH(shape, kernel->shapes)
    add_capped(&warps, (*shape)->warps);
  return warps;
}

static double over(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

// A margin of the counts is mostly that of their common size, which a ratio does not have.
static double doubt_of_ratio(const struct kernel *kernel, double part_margin, double whole_margin,
                             double own_doubt) {
  if (!counts_are_estimates(kernel))
    return 0;
  if (!kernel->margins)
    return MOST_COMMON_DOUBT;
  return fabs(part_margin - whole_margin) <= ALIKE_MARGINS * whole_margin
             ? 0
             : fmin(whole_margin, MOST_COMMON_DOUBT) + own_doubt;
}

// Whole numbers suggest that all requests took the same.
static bool looks_regular(struct traffic traffic) {
  double each = over((double)traffic.transactions, (double)traffic.requests);
  double multiple = over((double)traffic.transactions, (double)traffic.ideal_transactions);
  return fabs(each - round(each)) < 1e-3 && fabs(multiple - round(multiple)) < 1e-3;
}

static double doubt_of_traffic(const struct waste *waste) {
  const struct kernel *kernel = waste->kernel;
  struct traffic traffic = waste->traffic;
  if (!kernel->margins && looks_regular(traffic))
    return 0;
  struct traffic margins = {0};
  if (kernel->margins)
    EACH(site, waste->sites)
      add_traffic(&margins, traffic_in(kernel->margins, *site));
  double of_ideal = over((double)margins.ideal_transactions, (double)traffic.ideal_transactions);
  // What the size of the launches does not explain of the transactions' margin.
  double beyond = fabs((double)margins.transactions - of_ideal * (double)traffic.transactions);
  return doubt_of_ratio(kernel, over((double)margins.transactions, (double)traffic.transactions),
                        of_ideal, over(beyond, (double)excess_of(traffic)));
}

// `at` is the count of the worst site that the waste follows.
static double doubt_of_count(const struct scales *scales, const struct waste *waste, size_t at) {
  const struct kernel *kernel = waste->kernel;
  double own = kernel->margins ? over((double)kernel->margins[at], (double)kernel->values[at]) : 0;
  return doubt_of_ratio(kernel, own, scales->margin, fabs(own - scales->margin));
}

static void weigh_access(const struct scales *scales, struct waste *waste) {
  const struct kernel *kernel = scales->kernel;
  struct traffic fair = waste->traffic;
  double bytes = 0;
  fair.transactions = 0;
  EACH(site, waste->sites) {
    struct traffic own = site_traffic(kernel, *site);
    bool is_fair = (is_contended(own) && !(*site)->is_combined) || is_excused(kernel, *site);
    add_capped(&fair.transactions,
               is_fair ? own.ideal_transactions : transactions_if_aligned(kernel, *site));
    bytes += (double)own.lanes * (*site)->size;
  }
  enum space space = waste->worst->space;
  double ideal = (double)fair.ideal_transactions;
  waste->value = fmax(1, over((double)waste->traffic.transactions, ideal));
  waste->fair = fmax(1, over((double)fair.transactions, ideal));
  waste->doubt = doubt_of_traffic(waste);
  waste->density = over((double)waste->traffic.transactions, bytes);
  waste->cost = (double)excess_of(fair);
  waste->share = over(waste->cost, scales->totals.transactions[space]);
  waste->traffic_share =
      over((double)waste->traffic.transactions, scales->totals.transactions[space]);
  waste->is_wasteful = is_wasteful(space, fair);
}

static void weigh_atomics(const struct scales *scales, struct waste *waste) {
  struct traffic traffic = waste->traffic;
  waste->value = waste->fair = waste->density =
      fmax(1, over((double)traffic.lanes, (double)addresses_of(traffic)));
  waste->doubt = doubt_of_count(scales, waste, waste->worst->collisions_at);
  waste->cost = (double)traffic.collisions;
  waste->share = over(waste->cost, scales->totals.atomic_lanes[waste->worst->space]);
  waste->is_wasteful = waste->finding;
}

static double idle_at(const struct kernel *kernel, const struct site *site) {
  return kernel->idle_lanes[site - kernel->code->sites.items];
}

static void weigh_branches(const struct scales *scales, struct waste *waste) {
  const struct kernel *kernel = scales->kernel;
  double lanes = kernel->instructions * WARP_LANES;
  double split = 0;
  EACH(site, waste->sites) {
    if (is_bounds_check(kernel, *site))
      continue;
    waste->cost += idle_at(kernel, *site);
    split = fmax(split, (double)kernel->values[(*site)->at + AT_DIVERGENT_WARPS]);
  }
  // Each copy of an unrolled branch counts the warps that it splits.
  waste->is_slight =
      waste->cost / WARP_LANES < LEAST_IDLE_INSTRUCTIONS * fmin(split, scales->warps);
  split = over(split, scales->warps);
  waste->value = over(waste->line->idle_lanes, lanes);
  waste->share = over(waste->cost, lanes);
  bool is_edge = split <= MOST_EDGE_WARPS && waste->share <= MOST_EDGE_WEIGHT * split;
  waste->fair = is_edge ? 0 : waste->share;
  waste->doubt = doubt_of_count(scales, waste, waste->worst->at + AT_DIVERGENT);
  waste->density = over(waste->line->idle_lanes, (double)waste->line->executions);
  waste->is_wasteful = waste->share >= LEAST_IDLE_SHARE && !is_edge;
  waste->cost /= WARP_LANES;
}

static double weight_of_site(const struct kernel *kernel, const struct waste *waste,
                             const struct site *site) {
  if (waste->kind == WASTE_IDLE)
    return idle_at(kernel, site);
  struct traffic traffic = site_traffic(kernel, site);
  return (double)(waste->kind <= WASTE_WAVEFRONTS ? excess_of(traffic) : traffic.collisions);
}

// Copies of one access have one chain of calls. Without line tables, each site stands alone.
static uint64_t origin_of(const struct site *site) {
  uint64_t hash = site->chain.count ? EMPTY_HASH : (uintptr_t)site;
  EACH(frame, site->chain) {
    struct key key = make_key("%p %u %u", (const void *)frame->file, frame->line, frame->column);
    if (frame->file->is_users)
      hash = hash_bytes(hash, key.text, strlen(key.text));
  }
  return hash;
}

struct sorter {
  const struct scales *scales;
  const struct line *line;
  struct arena scratch;
  struct map indices;
  waste_list wastes;
};

static void sort_site(struct sorter *sorter, enum waste_kind kind, const struct site *site,
                      uint64_t origin) {
  const struct kernel *kernel = sorter->scales->kernel;
  struct arena *arena = sorter->scales->gauge->arena;
  bool is_new = false;
  size_t *index =
      map_item(&sorter->scratch, &sorter->indices,
               make_key("%d %d %" PRIx64, kind, site->op, origin).text, sizeof *index, &is_new);
  if (is_new) {
    *index = sorter->wastes.count;
    *APPEND(&sorter->scratch, sorter->wastes) = (struct waste){
        .kind = kind, .op = site->op, .kernel = kernel, .line = sorter->line, .worst = site};
  }
  struct waste *waste = &sorter->wastes.items[*index];
  *APPEND(arena, waste->sites) = site;
  if (kind != WASTE_IDLE)
    add_traffic(&waste->traffic, site_traffic(kernel, site));
  if (weight_of_site(kernel, waste, site) > weight_of_site(kernel, waste, waste->worst))
    waste->worst = site;
}

static int compare_wastes(const void *a, const void *b) {
  const struct waste *left = a;
  const struct waste *right = b;
  int order = descending(right->kind, left->kind);
  if (!order)
    order = descending(right->op, left->op);
  if (!order)
    order = descending(left->value, right->value);
  return order ? order : (left->worst > right->worst) - (left->worst < right->worst);
}

// The hardware lays out local memory, and constant memory has no sectors to share.
static waste_list weigh_line(const struct scales *scales, const struct line *line) {
  struct arena *arena = scales->gauge->arena;
  struct sorter sorter = {scales, line, .scratch = arena_beside(arena)};
  EACH(each, line->sites) {
    const struct site *site = *each;
    if (site->kind == SITE_BRANCH)
      sort_site(&sorter, WASTE_IDLE, site, 0);
    if (site->kind != SITE_MEMORY || site->space > SPACE_SHARED)
      continue;
    sort_site(&sorter, site->space == SPACE_GLOBAL ? WASTE_SECTORS : WASTE_WAVEFRONTS, site,
              origin_of(site));
    if (site->has_collisions)
      sort_site(&sorter, site->is_combined ? WASTE_TURNS : WASTE_COLLISIONS, site, site->space);
  }
  waste_list wastes = {ARENA_NEW(arena, struct waste, sorter.wastes.count), 0};
  EACH(waste, sorter.wastes) {
    const struct finding *finding = finding_for(scales->gauge, waste);
    waste->is_reported = finding;
    waste->finding = waste->kind > WASTE_WAVEFRONTS ? finding : NULL;
    if (waste->kind == WASTE_IDLE)
      weigh_branches(scales, waste);
    else
      (waste->kind <= WASTE_WAVEFRONTS ? weigh_access : weigh_atomics)(scales, waste);
    waste->work_share = over(waste->cost, scales->totals.cycles);
    wastes.items[wastes.count++] = *waste;
  }
  arena_release(&sorter.scratch);
  SORT(wastes, compare_wastes);
  return wastes;
}

const waste_list *wastes_of(struct gauge *gauge, const struct kernel *kernel) {
  bool is_new = false;
  waste_list *wastes = map_item(gauge->arena, &gauge->by_kernel, key_of_pointer(kernel).text,
                                (kernel->lines.count + 1) * sizeof *wastes, &is_new);
  if (!is_new || !kernel->values)
    return wastes;
  struct scales scales = {gauge, kernel, totals_of(kernel), (double)warps_of_kernel(kernel),
                          kernel->margins ? relative_margin(kernel) : 0};
  for (size_t i = 0; i < kernel->lines.count; i++)
    if (!kernel->lines.items[i].place.is_in_library)
      wastes[i] = weigh_line(&scales, &kernel->lines.items[i]);
  return wastes;
}

static double none_of(const struct waste *waste) {
  return waste->kind == WASTE_IDLE ? 0 : 1;
}

bool may_vary(const struct waste *waste) {
  if (counts_are_estimates(waste->kernel))
    return waste->doubt > 0;
  return waste->kind > WASTE_WAVEFRONTS || !looks_regular(waste->traffic);
}

double least_of(const struct waste *waste, double value) {
  return none_of(waste) + (value - none_of(waste)) * fmax(0, 1 - waste->doubt);
}

double most_of(const struct waste *waste) {
  return none_of(waste) + (waste->value - none_of(waste)) * (1 + waste->doubt);
}
