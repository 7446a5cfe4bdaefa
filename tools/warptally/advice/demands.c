// What each step asks of the GPU's units: from the counts, and then as far as it was measured.
#include "advice/model.h"

#include "advice/constants.h"
#include <math.h>

// Counters are of a few launches, and speak for the rest only if their times are this much alike.
#define MOST_SPREAD 0.2
// The samples in which some warp issued overstate the instructions, by up to a quarter.
#define LEAST_OF_SAMPLED 0.8
// With fewer samples that issued, the steps' shares of them are too rough.
enum { LEAST_ISSUING_SAMPLES = 50 };

bool may_spill(const struct model *model) {
  return model->local_bytes > 2 * model->array_bytes;
}

bool accesses_far_memory(const struct step_total *total) {
  return total->traffic[SPACE_GLOBAL].requests || total->traffic[SPACE_LOCAL].requests;
}

// L1 looks up one line of 128 bytes at a time.
static double lines_per_sector(const struct model *model, const struct site *site) {
  const struct example *example = example_of(model->kernel, site);
  if (!example || site->space != SPACE_GLOBAL)
    return 1 / SECTORS_PER_LINE;
  double sectors = 0;
  double lines = 0;
  for (int lane = 0; lane < WARP_LANES; lane++) {
    uint64_t nearest = UINT64_MAX;
    for (int other = 0; other < lane; other++)
      if (example->mask >> other & 1)
        nearest = smaller(nearest, example->address[lane] ^ example->address[other]);
    sectors += example->mask >> lane & 1 && (double)nearest >= SECTOR_BYTES;
    lines += example->mask >> lane & 1 && (double)nearest >= SECTORS_PER_LINE * SECTOR_BYTES;
  }
  return sectors > 0 ? lines / sectors : 1;
}

double wavefronts_of(const struct model *model, const struct site *site, struct traffic traffic) {
  if (site->space == SPACE_CONSTANT)
    return 0;
  if (site->space == SPACE_SHARED)
    return (double)traffic.transactions;
  // Even if all lanes get the same, at most 256 bytes reach the registers in a cycle.
  double least = fmax((double)traffic.requests * fmax(1, site->size / 8.0),
                      (double)traffic.ideal_transactions / SECTORS_PER_LINE);
  return excess_of(traffic)
             ? fmax(least, (double)traffic.transactions * lines_per_sector(model, site))
             : least;
}

double turns_of(const struct site *site, struct traffic traffic) {
  if (site->op != OP_ATOMIC || site->space != SPACE_GLOBAL)
    return 0;
  double updates = (double)(site->is_combined ? addresses_of(traffic) : traffic.lanes);
  if (site->has_fixed_address)
    return updates * CYCLES_PER_TURN;
  return CYCLES_PER_SCATTERED_ATOMIC *
         ((double)traffic.transactions + (site->is_combined ? 0 : (double)traffic.collisions));
}

static struct traffic share_of_traffic(struct traffic whole, double share) {
  return (struct traffic){(uint64_t)((double)whole.requests * share),
                          (uint64_t)((double)whole.lanes * share),
                          (uint64_t)((double)whole.transactions * share),
                          (uint64_t)((double)whole.ideal_transactions * share),
                          (uint64_t)((double)whole.collisions * share),
                          (uint64_t)((double)whole.checked_requests * share)};
}

static void add_site(const struct model *model, struct step_total *total, const struct site *site,
                     double share) {
  const uint64_t *values = model->kernel->values;
  if (site->kind != SITE_MEMORY && site->kind != SITE_BRANCH)
    return;
  if (!total->site || values[site->at + AT_EXECUTIONS] > values[total->site->at + AT_EXECUTIONS])
    total->site = site;
  if (site->kind != SITE_MEMORY)
    return;
  struct traffic traffic = share_of_traffic(site_traffic(model->kernel, site), share);
  add_traffic(&total->traffic[site->space], traffic);
  double *cost = total->cost.of;
  cost[COST_WAVEFRONTS] += wavefronts_of(model, site, traffic) / model->launches;
  cost[COST_TURNS] += turns_of(site, traffic) / model->launches;
  if (site->space == SPACE_GLOBAL || site->space == SPACE_LOCAL)
    cost[site->op == OP_LOAD ? COST_LOADED : COST_STORED] +=
        (double)traffic.transactions / model->launches;
}

// The steps of a loop and of its remainder have the same sites.
static void add_sites(struct model *model) {
  const struct code *code = model->kernel->code;
  double *claims = ARENA_NEW(model->arena, double, code->sites.count);
  EACH(total, model->steps)
    EACH(site, total->step->sites)
      claims[*site] += total->amount[AMOUNT_COUNT];
  EACH(total, model->steps)
    EACH(site, total->step->sites)
      if (claims[*site] > 0)
        add_site(model, total, &code->sites.items[*site],
                 total->amount[AMOUNT_COUNT] / claims[*site]);
}

static void sum_costs(struct model *model) {
  model->total = model->spills;
  EACH(total, model->steps)
    add_cost(&model->total, &total->cost, 1);
}

void add_demands(struct model *model) {
  model->steps.items = ARENA_NEW(model->arena, struct step_total, model->anatomy->steps.count);
  EACH(step, model->anatomy->steps) {
    struct step_total *total = &model->steps.items[model->steps.count++];
    total->step = step;
    model->array_bytes = fmax(model->array_bytes, (double)step->array_bytes);
    for (enum amount which = 0; which < AMOUNTS; which++)
      EACH(term, step->terms[which])
        total->amount[which] += term->factor * block_executions(model, term->block);
    total->cost.of[COST_ISSUES] = total->amount[AMOUNT_INSTRUCTIONS];
    total->cost.of[COST_INTEGERS] = total->amount[AMOUNT_INTEGERS];
    total->cost.of[COST_DOUBLES] = total->amount[AMOUNT_DOUBLES];
    total->cost.of[COST_SPECIALS] = total->amount[AMOUNT_SPECIALS];
    if (step->kind == STEP_SHUFFLE)
      total->cost.of[COST_WAVEFRONTS] = total->amount[AMOUNT_COUNT];
  }
  add_sites(model);
  sum_costs(model);
}

static bool read_counter(const struct model *model, const char *name, double *value) {
  const struct hardware *hardware = &model->kernel->hardware;
  struct measurement measurement = kernel_figure(model->kernel, name);
  double mean_ns = (double)model->kernel->time_ns / model->launches;
  bool is_typical = hardware->time.spread_ns <= MOST_SPREAD * hardware->time.mean_ns &&
                    fabs(hardware->time.mean_ns - mean_ns) <= MOST_SPREAD * mean_ns &&
                    hardware->shape_launches >= model->kernel->launches / 2;
  bool is_usable = measurement.is_measured && is_typical && measurement.value >= 0;
  if (is_usable)
    *value = measurement.value;
  return is_usable;
}

static double issues_of_launch(const struct model *model) {
  double counted = model->total.of[COST_ISSUES];
  double issues = counted + WARP_OVERHEAD * model->shape.blocks * warps_of_block(model->shape);
  struct issuing issuing = model->kernel->machine.issuing;
  if (read_counter(model, ROW_EXECUTED, &issues) || model->basis != BASIS_SAMPLES ||
      issuing.samples - issuing.unissued < LEAST_ISSUING_SAMPLES)
    return issues;
  double schedulers =
      fmin(model->shape.blocks * warps_of_block(model->shape),
           ISSUES_PER_CYCLE * fmin(model->shape.blocks, model->chip.multiprocessors));
  double sampled = (1 - issuing.unissued / issuing.samples) * schedulers * model->cycles;
  return fmin(fmax(issues, LEAST_OF_SAMPLED * sampled), sampled);
}

static void correct_issues(struct model *model, const double *shares) {
  const struct samples *samples = &model->kernel->samples;
  double counted = model->total.of[COST_ISSUES];
  double issues = issues_of_launch(model);
  if (samples->total - samples->stalled < LEAST_ISSUING_SAMPLES)
    shares = NULL;
  for (size_t i = 0; counted > 0 && i < model->steps.count; i++) {
    double *own = model->steps.items[i].cost.of;
    own[COST_ISSUES] = issues * (shares ? shares[i] : own[COST_ISSUES] / counted);
    own[COST_INTEGERS] = fmin(own[COST_INTEGERS], own[COST_ISSUES]);
  }
}

// ptxas spills after the pass has run. Without counters, spills show as a stack frame that no array
// explains, and as waits for memory on lines that have no access.
static void find_spills(struct model *model, double counted_issues) {
  if (!may_spill(model) || model->basis != BASIS_SAMPLES)
    return;
  double accesses[OPERATIONS] = {0};
  double stray = 0;
  double most_trips = 0;
  EACH(total, model->steps)
    stray += total->stray_waits;
  EACH(site, model->kernel->code->sites)
    if (site->kind == SITE_MEMORY && site->space == SPACE_LOCAL)
      accesses[site->op] += (double)site_traffic(model->kernel, site).requests *
                            fmax(1, site->size / 16.0) / model->launches;
  EACH(loop, model->loops)
    most_trips = fmax(most_trips, block_executions(model, loop->header));
  double loads = 0;
  double stores = 0;
  if (read_counter(model, ROW_LOCAL_LOADS, &loads) &&
      read_counter(model, ROW_LOCAL_STORES, &stores)) {
    loads = fmax(0, loads - accesses[OP_LOAD]);
    stores = fmax(0, stores - accesses[OP_STORE]);
  } else if (stray > 0) {
    loads = stores = fmin(fmax(0, model->total.of[COST_ISSUES] - counted_issues) / 2,
                          (model->local_bytes - model->array_bytes) / sizeof(float) * most_trips);
  }
  model->spills.of[COST_WAVEFRONTS] = loads + stores;
  model->spills.of[COST_LOADED] = loads * SECTORS_PER_LINE;
  model->spills.of[COST_STORED] = stores * SECTORS_PER_LINE;
}

// Without counters, each byte of the buffers is taken to come from DRAM once, unless they fit in
// L2.
static void find_misses(struct model *model) {
  double loaded = 0;
  double stored = 0;
  EACH(site, model->kernel->code->sites)
    if (site->kind == SITE_MEMORY && site->space == SPACE_GLOBAL)
      *(site->op == OP_STORE ? &stored : &loaded) +=
          (double)site_traffic(model->kernel, site).transactions / model->launches;
  double given = model->given_bytes > 0 ? model->given_bytes / SECTOR_BYTES : loaded + stored;
  double share_of_stores = fmin(stored, given / 2);
  double first_loads = fmin(loaded, given - share_of_stores);
  double first_stores = fmin(stored, given - first_loads);
  double kept = given * SECTOR_BYTES <= USABLE_L2_SHARE * model->chip.l2_bytes ? 0 : 1;
  double possible = model->cycles * model->chip.dram_bytes_per_cycle / SECTOR_BYTES;
  if (model->basis != BASIS_COUNTS && kept * (first_loads + first_stores) > possible)
    kept = possible / (first_loads + first_stores);
  model->l2_loaded = first_loads;
  model->dram_loaded = kept * first_loads;
  model->dram_stored = kept * first_stores;

  double read = 0;
  double written = 0;
  if (read_counter(model, ROW_DRAM_READ, &read) &&
      read_counter(model, ROW_DRAM_WRITTEN, &written)) {
    model->dram_loaded = read / SECTOR_BYTES;
    model->dram_stored = written / SECTOR_BYTES;
  }
  double hits = 0;
  if (read_counter(model, ROW_L1_HITS, &hits))
    model->l2_loaded = model->total.of[COST_LOADED] * fmax(0, 1 - hits / 100);
  model->l2_loaded = fmax(model->l2_loaded, model->dram_loaded);
}

void correct_demands(struct model *model, const double *issue_shares) {
  double counted_issues = model->total.of[COST_ISSUES];
  correct_issues(model, issue_shares);
  sum_costs(model);
  find_spills(model, counted_issues);
  sum_costs(model);
  find_misses(model);
}
