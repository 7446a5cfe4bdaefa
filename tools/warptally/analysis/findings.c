// What is worth acting on. docs/findings.md explains each threshold to users.
#include "analysis/findings.h"

#include "support/units.h"
#include <inttypes.h>

// A request that is merely misaligned costs one sector more, and rows of half a warp half as many
// again. Neither is uncoalesced.
#define UNCOALESCED_RATIO 1.75
#define CONFLICT_RATIO 1.5
// The common measure of work: in a cycle an SM moves about a sector or a wavefront, or issues this
// many instructions.
#define INSTRUCTIONS_PER_CYCLE 4.0

enum { WIDEST_ACCESS = 16 };

struct totals totals_of(const struct kernel *kernel) {
  struct totals totals = {.cycles = kernel->instructions / INSTRUCTIONS_PER_CYCLE};
  EACH(line, kernel->lines) {
    for (enum space space = 0; space < SPACES; space++) {
      double transactions = (double)line_traffic(line, space).transactions;
      totals.transactions[space] += transactions;
      totals.atomic_lanes[space] += (double)line->memory[space][OP_ATOMIC].lanes;
      totals.cycles += transactions;
    }
  }
  return totals;
}

struct finding *add_finding(struct builder *builder, const char *kind, const struct kernel *kernel,
                            struct place place) {
  struct finding *finding = APPEND(builder->arena, builder->report->findings);
  *finding = (struct finding){.kind = kind, .kernel = kernel, .place = place};
  return finding;
}

bool is_wasteful(enum space space, struct traffic traffic) {
  double ratio = space == SPACE_GLOBAL ? UNCOALESCED_RATIO : CONFLICT_RATIO;
  return excess_of(traffic) > (space == SPACE_GLOBAL ? traffic.requests : 0) &&
         (double)traffic.transactions >= ratio * (double)traffic.ideal_transactions;
}

// A request that shows what is wrong with the site's addresses, or null.
// Consecutive addresses with lanes switched off leave sectors half used, by no fault of their own.
// Such a site has only examples of that kind, and never costs more than a full, misaligned warp.
static bool has_only_gaps(const struct kernel *kernel, const struct site *site) {
  struct traffic traffic = site_traffic(kernel, site);
  return traffic.transactions <= (site->size + 1ULL) * traffic.requests &&
         !example_of(kernel, site);
}

// The compiler copies a float4 in pieces, each of which skips the others' bytes.
static bool is_split_vector(const struct kernel *kernel, const struct site *site) {
  struct traffic traffic = site_traffic(kernel, site);
  const struct example *example = example_of(kernel, site);
  return site->via == VIA_COPY && site->whole <= WIDEST_ACCESS &&
         traffic.transactions <= (site->whole + 1) * traffic.requests &&
         (!example || is_consecutive(site->whole, example));
}

// The hardware says which lane takes which part of a matrix.
bool is_excused(const struct kernel *kernel, const struct site *site) {
  return site->is_unjudged ||
         (site->space == SPACE_GLOBAL && (site->via == VIA_MATRIX || has_only_gaps(kernel, site) ||
                                          is_split_vector(kernel, site)));
}

const char *describe_share(struct arena *arena, const struct kernel *kernel, double part,
                           double whole, enum space space, const char *of) {
  const char *rest = kernel->unmeasured_share > 0
                         ? arena_printf(arena, "; %s of its memory instructions are not measured",
                                        format_percent(kernel->unmeasured_share, 1).text)
                         : "";
  return arena_printf(arena, "(%s of this kernel's %s%s %s%s)", format_percent(part, whole).text,
                      kernel->has_unmeasured_sites ? "measured " : "", space_names[space], of,
                      rest);
}

// Sites are judged one by one, so that a good access can't hide a bad one on its line.
static void judge_traffic(struct builder *builder, const struct kernel *kernel,
                          const struct line *line, enum space space, const struct totals *totals) {
  struct traffic wasteful = {0};
  const struct site *worst = NULL;
  site_list sites = {0};
  EACH(site, line->sites) {
    if ((*site)->kind != SITE_MEMORY || (*site)->space != space)
      continue;
    struct traffic traffic = site_traffic(kernel, *site);
    if (!is_wasteful(space, traffic) || (is_contended(traffic) && !(*site)->is_combined) ||
        is_excused(kernel, *site))
      continue;
    add_traffic(&wasteful, traffic);
    *APPEND(builder->arena, sites) = *site;
    if (!worst || excess_of(traffic) > excess_of(site_traffic(kernel, worst)))
      worst = *site;
  }
  double excess = (double)excess_of(wasteful);
  if (!worst || excess < LEAST_TRAFFIC_SHARE * totals->transactions[space] ||
      excess < LEAST_WORK_SHARE * totals->cycles)
    return;

  struct arena *arena = builder->arena;
  bool is_global = space == SPACE_GLOBAL;
  struct finding *finding = add_finding(builder, is_global ? "uncoalesced" : "bank-conflict",
                                        kernel, place_of_site(worst));
  finding->is_approximate = worst->is_approximate;
  finding->sites = sites;
  finding->wasted_cycles = excess;
  finding->message = arena_printf(
      arena, "%s%s: %s %s a request where %s would do %s",
      is_global ? "uncoalesced " : "bank conflict", is_global ? operation_names[worst->op] : "",
      format_ratio(wasteful.transactions, wasteful.requests).text,
      is_global ? "sectors" : "wavefronts",
      format_ratio(wasteful.ideal_transactions, wasteful.requests).text,
      describe_share(arena, kernel, excess, totals->transactions[space], space, "traffic"));
  explain_pattern(arena, worst, example_of(kernel, worst), finding);
}

// A branch that splits one warp of a launch is a bounds check, however small the launch. The exit
// of a loop over an array is one too, but that splits its warp only once.
bool is_bounds_check(const struct kernel *kernel, const struct site *site) {
  const uint64_t *values = kernel->values + site->at;
  return !exceeds_launches(kernel, site->at + AT_DIVERGENT_WARPS) &&
         (!site->leaves_loop || values[AT_DIVERGENT] / 2 <= values[AT_DIVERGENT_WARPS]);
}

static void judge_branches(struct builder *builder, const struct kernel *kernel,
                           const struct line *line) {
  double idle = 0;
  double idle_in_loops = 0;
  double most_warps = 0;
  site_list sites = {0};
  EACH(each, line->sites) {
    const struct site *site = *each;
    if (site->kind != SITE_BRANCH || is_bounds_check(kernel, site))
      continue;
    double lanes = kernel->idle_lanes[site - kernel->code->sites.items];
    double warps = (double)kernel->values[site->at + AT_DIVERGENT_WARPS];
    *APPEND(builder->arena, sites) = site;
    idle += lanes;
    idle_in_loops += site->leaves_loop ? lanes : 0;
    most_warps = warps > most_warps ? warps : most_warps;
  }
  double all_lanes = kernel->instructions * WARP_LANES;
  if (idle <= 0 || idle < LEAST_IDLE_SHARE * all_lanes ||
      idle / WARP_LANES < LEAST_IDLE_INSTRUCTIONS * most_warps)
    return;

  bool is_loop = 2 * idle_in_loops > idle;
  struct finding *finding = add_finding(builder, "divergence", kernel, line->place);
  finding->is_approximate = line->is_approximate;
  finding->sites = sites;
  finding->wasted_cycles = idle / WARP_LANES / INSTRUCTIONS_PER_CYCLE;
  finding->message = arena_printf(
      builder->arena, "divergence: about %s of this kernel's lanes sit idle behind this %s",
      format_percent(idle, all_lanes).text, is_loop ? "loop" : "branch");
  finding->evidence = arena_printf(
      builder->arena, "%s of its executions split the warp, and %s",
      format_percent((double)line->divergent, (double)line->executions).text,
      is_loop ? "lanes that are done wait for the slowest" : "each side then waits for the other");
  finding->advice =
      is_loop ? "give the lanes of a warp similar trip counts, or let a warp share one item's work"
              : "arrange the work so that neighbouring threads take the same side";
}

void add_kernel_findings(struct builder *builder, const struct kernel *kernel) {
  struct totals totals = totals_of(kernel);
  EACH(line, kernel->lines) {
    if (line->place.is_in_library)
      continue; // The user can't act on it.
    size_t first = builder->report->findings.count;
    // The hardware lays out local memory, and constant memory has no sectors to share.
    for (enum space space = SPACE_GLOBAL; space <= SPACE_SHARED; space++) {
      judge_traffic(builder, kernel, line, space, &totals);
      judge_atomics(builder, kernel, line, space, &totals);
    }
    judge_branches(builder, kernel, line);
    for (size_t i = first; i < builder->report->findings.count; i++) {
      struct finding *finding = &builder->report->findings.items[i];
      finding->line = line;
      finding->relative_margin = kernel->margins ? relative_margin_of_line(kernel, line) : 0;
    }
  }
}

void add_leak_findings(struct builder *builder) {
  EACH(each, builder->report->allocations.list) {
    const struct calls *calls = *each;
    if (!calls->live_count)
      continue;
    struct finding *finding = add_finding(builder, "leak", NULL, place_of_calls(calls));
    finding->bytes = calls->live_bytes;
    finding->message = arena_printf(builder->arena, "leak: %s of %s memory was never freed",
                                    format_bytes(calls->live_bytes).text, calls->detail);
    if (calls->count > 1)
      finding->evidence = arena_printf(builder->arena,
                                       "%" PRIu64 " of the %" PRIu64
                                       " allocations made here were still held at exit",
                                       calls->live_count, calls->count);
    finding->advice = "free it after its last use";
  }
}
