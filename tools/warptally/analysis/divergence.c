// Charges idle lanes to the branches that caused them.
//
// Blocks form a tree in which a block runs with at most its parent's lanes. The lanes lost on that
// step are idle for every instruction of the block and of the blocks below it, and are charged to
// the step's governors in proportion to how often each diverged. Widths are averages, so the result
// is an estimate.
#include "analysis/steps.h"

static double count_at(const struct kernel *kernel, size_t at) {
  return (double)kernel->values[at];
}

double average_width(const struct kernel *kernel, const struct block *block) {
  double executions = count_at(kernel, block->at + AT_EXECUTIONS);
  return executions > 0 ? count_at(kernel, block->at + AT_LANES) / executions : 0;
}

static double divergent_count(const struct kernel *kernel, size_t site) {
  return count_at(kernel, kernel->code->sites.items[site].at + AT_DIVERGENT);
}

static void charge_governors(struct kernel *kernel, const struct block *block, double issued) {
  double divergent = 0;
  bool is_loop = false;
  EACH(site, block->governors) {
    divergent += divergent_count(kernel, *site);
    is_loop |= kernel->code->sites.items[*site].leaves_loop;
  }
  double executions = count_at(kernel, block->at + AT_EXECUTIONS);
  double lost = average_width(kernel, &kernel->code->blocks.items[block->parent]) -
                average_width(kernel, block);
  if (lost <= 0 || divergent <= 0 || executions <= 0)
    return;
  // Warps that were narrow already may prefer one side. That lowers its average without being the
  // branch's doing, which is at most 31 lanes for each split. In a loop, one split lasts many
  // trips.
  double most = (WARP_LANES - 1) * divergent / executions;
  if (!is_loop && lost > most)
    lost = most;
  EACH(site, block->governors)
    kernel->idle_lanes[*site] += lost * issued * divergent_count(kernel, *site) / divergent;
}

void estimate_idle_lanes(struct arena *arena, struct kernel *kernel) {
  const struct code *code = kernel->code;
  kernel->idle_lanes = ARENA_NEW(arena, double, code->sites.count);
  double *issued =
      ARENA_NEW(arena, double, code->blocks.count); // By each block and those below it.
  for (size_t i = code->blocks.count; i-- > 0;) {
    const struct block *block = &code->blocks.items[i];
    issued[i] += (double)block->instructions * count_at(kernel, block->at + AT_EXECUTIONS);
    if (block->has_parent) {
      issued[block->parent] += issued[i];
      charge_governors(kernel, block, issued[i]);
    } else {
      kernel->instructions += issued[i];
    }
  }
}
