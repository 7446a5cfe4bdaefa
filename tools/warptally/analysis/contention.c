// Atomics that take turns at one address: the lanes of a warp or, where those are combined, the
// warps of a launch.
#include "analysis/findings.h"

#include "support/units.h"
#include <string.h>

// Lanes for each address, and lanes that wait in each request. Fewer are chance meetings in a
// histogram, or the leaders of a few groups adding their results.
#define CONTENTION_RATIO 2
#define LEAST_COLLISIONS 4
// An address takes about one update a cycle, in which each of a large GPU's SMs does a cycle's
// work.
#define MULTIPROCESSORS 100.0
// Turns hide behind the kernel's other work, unless they take this many times as long.
#define LEAST_QUEUE_RATIO 2

bool is_contended(struct traffic traffic) {
  return knows_collisions(traffic) && traffic.collisions / LEAST_COLLISIONS >= traffic.requests &&
         traffic.lanes / CONTENTION_RATIO >= addresses_of(traffic);
}

// A line's contended atomics in one space.
struct contention {
  struct traffic traffic;
  const struct site *worst; // It has the most collisions.
  uint64_t most_collisions;
  site_list sites;
  double cycles; // That the colliding lanes wait.
};

static bool queues_launch(const struct site *site) {
  return site->space == SPACE_GLOBAL && site->has_fixed_address;
}

static void add_site(struct arena *arena, struct contention *contention, const struct site *site,
                     struct traffic traffic) {
  *APPEND(arena, contention->sites) = site;
  add_traffic(&contention->traffic, traffic);
  contention->cycles += (double)traffic.collisions * (queues_launch(site) ? MULTIPROCESSORS : 1);
  if (traffic.collisions > contention->most_collisions) {
    contention->most_collisions = traffic.collisions;
    contention->worst = site;
  }
}

static struct finding *add_contention(struct builder *builder, const struct kernel *kernel,
                                      const struct line *line, const struct contention *contention,
                                      double wasted_cycles) {
  struct finding *finding = add_finding(builder, "atomic-contention", kernel, line->place);
  finding->is_approximate = line->is_approximate;
  finding->sites = contention->sites;
  finding->wasted_cycles = wasted_cycles;
  if (contention->worst)
    name_buffer(finding, contention->worst);
  return finding;
}

static const char *advise_on_contention(enum space space, struct traffic traffic) {
  if (addresses_of(traffic) / 2 < traffic.requests)
    return "combine the lanes' values first, as with __shfl_down_sync or cub::BlockReduce, and let "
           "one lane of the warp or block do the atomic";
  return space == SPACE_GLOBAL
             ? "gather into a copy in shared memory and add that once a block, or combine the "
               "lanes of each address with __match_any_sync"
             : "keep several copies and pick one by lane, or combine the lanes of each address "
               "with __match_any_sync";
}

static void judge_lanes(struct builder *builder, const struct kernel *kernel,
                        const struct line *line, enum space space, const struct totals *totals,
                        const struct contention *lanes) {
  struct traffic traffic = lanes->traffic;
  double collisions = (double)traffic.collisions;
  if (!traffic.requests || collisions < LEAST_TRAFFIC_SHARE * totals->atomic_lanes[space] ||
      collisions < LEAST_WORK_SHARE * totals->cycles)
    return;

  struct arena *arena = builder->arena;
  struct figure addresses = format_ratio(addresses_of(traffic), traffic.requests);
  struct finding *finding = add_contention(builder, kernel, line, lanes, lanes->cycles);
  finding->message =
      arena_printf(arena, "atomic contention: %s lanes a request hit %s address%s %s",
                   format_ratio(traffic.lanes, traffic.requests).text, addresses.text,
                   strcmp(addresses.text, "1") != 0 ? "es" : "",
                   describe_share(arena, kernel, (double)traffic.lanes, totals->atomic_lanes[space],
                                  space, "atomics"));
  finding->evidence = arena_printf(
      arena,
      "%s of the lanes repeat another lane's address%s, and updates of one address take turns",
      format_percent(collisions, (double)traffic.lanes).text, describe_buffer(arena, finding));
  finding->advice = advise_on_contention(space, traffic);
}

static void judge_warps(struct builder *builder, const struct kernel *kernel,
                        const struct line *line, const struct totals *totals,
                        const struct contention *warps) {
  struct traffic traffic = warps->traffic;
  double cycles = MULTIPROCESSORS * (double)traffic.requests;
  if (!traffic.requests || cycles < LEAST_QUEUE_RATIO * totals->cycles)
    return;

  struct arena *arena = builder->arena;
  struct finding *finding = add_contention(builder, kernel, line, warps, cycles - totals->cycles);
  finding->message = arena_printf(
      arena, "atomic contention: %s updates a launch take turns at one address%s",
      format_count(traffic.requests / kernel->launches).text, describe_buffer(arena, finding));
  finding->evidence = arena_printf(
      arena,
      "the compiler makes one update of a request's %s lanes, but each warp still sends its own",
      format_ratio(traffic.lanes, traffic.requests).text);
  finding->advice = "combine the values of the whole block first, as in shared memory or with "
                    "cub::BlockReduce, and let one thread do the atomic";
}

void judge_atomics(struct builder *builder, const struct kernel *kernel, const struct line *line,
                   enum space space, const struct totals *totals) {
  struct contention lanes = {0};
  struct contention warps = {0};
  EACH(each, line->sites) {
    const struct site *site = *each;
    if (site->kind != SITE_MEMORY || site->space != space)
      continue;
    struct traffic traffic = site_traffic(kernel, site);
    if (!is_contended(traffic))
      continue;
    if (!site->is_combined)
      add_site(builder->arena, &lanes, site, traffic);
    else if (queues_launch(site) && exceeds_launches(kernel, site->at + AT_EXECUTIONS))
      add_site(builder->arena, &warps, site, traffic);
  }
  judge_lanes(builder, kernel, line, space, totals, &lanes);
  judge_warps(builder, kernel, line, totals, &warps);
}
