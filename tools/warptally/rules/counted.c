// Estimates the findings that come from counts. Those of one kind in a kernel mostly yield to one
// edit, and one alone gains little while the others remain, so they are estimated together.
#include "rules/rules.h"

#include "advice/constants.h"
#include <math.h>
#include <string.h>

// Sorting or packing work by what it needs fills only this much of a warp.
#define SORTED_FILL 0.875
// A buffer of up to this size can be gathered in shared memory.
#define MOST_PRIVATE_BYTES (48 << 10)

struct waste {
  struct edit edit;
  const struct finding **of_site; // The finding that each site is in, or null.
};

static const struct finding *finding_of(const struct model *model, const struct waste *waste,
                                        const struct site *site) {
  return site ? waste->of_site[site - model->kernel->code->sites.items] : NULL;
}

static void mend_layout(const struct model *model, struct waste *waste) {
  EACH(total, model->steps) {
    const struct site *site = total->site;
    if (!finding_of(model, waste, site))
      continue;
    struct traffic now = total->traffic[site->space];
    struct traffic ideal = now;
    ideal.transactions = smaller(now.transactions, now.ideal_transactions);
    double *cost = waste->edit.cost.of;
    cost[COST_WAVEFRONTS] -=
        (wavefronts_of(model, site, now) - wavefronts_of(model, site, ideal)) / model->launches;
    cost[COST_TURNS] -= (turns_of(site, now) - turns_of(site, ideal)) / model->launches;
    if (site->space == SPACE_GLOBAL)
      cost[site->op == OP_LOAD ? COST_LOADED : COST_STORED] -=
          (double)excess_of(now) / model->launches;
  }
}

static void mend_contention(const struct model *model, struct waste *waste) {
  EACH(total, model->steps) {
    const struct site *site = total->site;
    const struct finding *finding = finding_of(model, waste, site);
    struct traffic now = finding ? total->traffic[site->space] : (struct traffic){0};
    if (!now.requests || !now.transactions)
      continue;
    double requests = (double)now.requests / model->launches;
    double lanes = (double)now.lanes / (double)now.requests;
    double addresses = fmax(1, (double)addresses_of(now) / (double)now.requests);
    if (site->space == SPACE_SHARED) {
      spare(&waste->edit, total, 1 - (double)now.requests / (double)now.transactions);
      if (addresses < 2)
        add_work(model, &waste->edit, warp_sum, requests);
    } else if (site->has_fixed_address) {
      spare(&waste->edit, total,
            1 - 1 / (warps_of_block(model->shape) * (site->is_combined ? 1 : lanes)));
      add_work(model, &waste->edit, block_sum,
               fmin(requests, model->shape.blocks * warps_of_block(model->shape)));
    } else if (addresses >= 2 && finding->buffer.bytes &&
               finding->buffer.bytes <= MOST_PRIVATE_BYTES) {
      double words = (double)finding->buffer.bytes / site->size * model->shape.blocks;
      spare(&waste->edit, total, 1 - fmin(1, words / (requests * lanes)));
      add_work(model, &waste->edit,
               (struct work){.instructions = 2, .wavefronts = 2 * lanes / addresses}, requests);
    } else {
      spare(&waste->edit, total, 1 - addresses / lanes);
      add_work(model, &waste->edit, warp_sum, requests);
    }
  }
}

// Of a block's executions, and of the time that warps spend in it.
struct kept {
  double work;
  double waits;
};

// Where only a block's last working warp is split, its lanes are as close as they can be.
static bool is_ragged_end(const struct model *model, const struct site *site, double width,
                          double above) {
  double split_warps =
      (double)model->kernel->values[site->at + AT_DIVERGENT_WARPS] / model->launches;
  return warps_of_block(model->shape) > 1 && split_warps <= 1.5 * model->shape.blocks &&
         width >= above / 2;
}

// A block would run about as wide as the one above it, and so that much less often. Unless the
// other lanes have a side of their own, that leaves warps with nothing to do, and the rest as slow
// as ever.
static struct kept *regroup_lanes(const struct model *model, const struct waste *waste) {
  const struct kernel *kernel = model->kernel;
  const struct code *code = kernel->code;
  bool *is_two_sided = ARENA_NEW(model->arena, bool, code->sites.count);
  EACH(step, model->anatomy->steps)
    EACH(site, step->sites)
      is_two_sided[*site] |= HAS_TRAIT(step, TWO_SIDED);
  double waves = fmax(1, model->shape.blocks / (model->shape.resident *
                                                model->chip.multiprocessors * model->chip.scale));
  struct kept *kept = ARENA_NEW(model->arena, struct kept, code->blocks.count);
  for (uint32_t i = 0; i < code->blocks.count; i++) {
    const struct block *block = &code->blocks.items[i];
    kept[i] = block->has_parent ? kept[block->parent] : (struct kept){1, 1};
    double width = average_width(kernel, block);
    double above =
        block->has_parent ? average_width(kernel, &code->blocks.items[block->parent]) : 0;
    bool is_governed = false;
    bool has_other_side = false;
    EACH(site, block->governors) {
      is_governed |=
          waste->of_site[*site] && !is_ragged_end(model, &code->sites.items[*site], width, above);
      has_other_side |= is_two_sided[*site] && !code->sites.items[*site].leaves_loop;
    }
    if (!is_governed || above <= 0)
      continue;
    double share = fmin(1, width / (above * (has_other_side ? 1 : SORTED_FILL)));
    kept[i].work = fmax(kept[i].work * share, width / WARP_LANES);
    kept[i].waits = fmax(kept[i].work, fmax(kept[i].waits * share,
                                            has_other_side ? 0 : fmin(kept[i].waits, 1 / waves)));
  }
  return kept;
}

static void mend_divergence(const struct model *model, struct waste *waste) {
  const struct kept *kept = regroup_lanes(model, waste);
  EACH(total, model->steps) {
    struct kept spared = {0};
    EACH(term, total->step->terms[AMOUNT_INSTRUCTIONS]) {
      double share = term->factor * block_executions(model, term->block) /
                     fmax(1e-9, total->amount[AMOUNT_INSTRUCTIONS]);
      spared.work += share * (1 - kept[term->block].work);
      spared.waits += share * (1 - kept[term->block].waits);
    }
    for (enum cost_kind kind = 0; kind < COSTS; kind++)
      if (kind < COST_LOADED || kind >= COST_OWN)
        spare_one(&waste->edit, total, kind, kind >= COST_OWN ? spared.waits : spared.work);
  }
}

static int compare_waste(const void *a, const void *b) {
  const struct finding *left = *(struct finding *const *)a;
  const struct finding *right = *(struct finding *const *)b;
  int order = descending(left->wasted_cycles, right->wasted_cycles);
  return order ? order : compare_places(&left->place, &right->place);
}

static void estimate_kind(const struct model *model, size_t first, const char *kind,
                          void (*mend)(const struct model *, struct waste *)) {
  struct report *report = model->builder->report;
  const struct code *code = model->kernel->code;
  LIST(struct finding *) own = {0};
  for (size_t i = first; i < report->findings.count; i++)
    if (!strcmp(report->findings.items[i].kind, kind))
      *APPEND(model->arena, own) = &report->findings.items[i];
  if (!own.count)
    return;
  SORT(own, compare_waste);
  struct waste waste = {begin_edit(model),
                        ARENA_NEW(model->arena, const struct finding *, code->sites.count)};
  place_list places = {0};
  EACH(finding, own) {
    *APPEND(model->builder->arena, places) = (*finding)->place;
    EACH(site, (*finding)->sites)
      waste.of_site[*site - code->sites.items] = *finding;
  }
  mend(model, &waste);
  struct estimate estimate = estimate_edit(model, &waste.edit);
  // Only samples can show that the waste costs nothing.
  if (estimate.speedup < LEAST_SPEEDUP && is_coarse(&estimate))
    return;
  own.items[0]->places = places;
  double most_wasted = fmax(1, own.items[0]->wasted_cycles);
  EACH(finding, own) {
    (*finding)->estimate = estimate;
    // The model's own measure replaces that of the counts, and their order among themselves stays.
    (*finding)->wasted_cycles *= cycles_saved(model, &estimate) / most_wasted;
    (*finding)->changes_results = mend == mend_contention;
    (*finding)->caveat = mend == mend_contention ? REORDERS_SUMS : NULL;
    (*finding)->is_covered = finding != own.items;
  }
}

void estimate_counted(const struct model *model, size_t first) {
  estimate_kind(model, first, "uncoalesced", mend_layout);
  estimate_kind(model, first, "bank-conflict", mend_layout);
  estimate_kind(model, first, "atomic-contention", mend_contention);
  estimate_kind(model, first, "divergence", mend_divergence);
  struct report *report = model->builder->report;
  size_t kept = first;
  for (size_t i = first; i < report->findings.count; i++) {
    const struct finding *finding = &report->findings.items[i];
    if (!finding->estimate.basis || finding->estimate.speedup >= LEAST_SPEEDUP)
      report->findings.items[kept++] = *finding;
  }
  report->findings.count = kept;
}
