// Runs every rule on a kernel.
#include "rules/rules.h"

// Counts can't tell how long a warp waits, or whether the instruction cache holds.
static void (*const rules_for_samples[])(const struct model *) = {
    advise_warp_balance, advise_loop_unroll, advise_code_reorder, advise_function_split};

static void (*const rules_for_counts[])(const struct model *) = {
    advise_strength_reduction,   advise_fast_math, advise_thread_increase,
    advise_block_increase,       advise_inline,    advise_register_reuse,
    advise_transaction_reduction};

void advise_on_kernel(struct builder *builder, struct kernel *kernel) {
  struct arena scratch = arena_beside(builder->arena);
  struct model model;
  kernel->not_judged = make_model(builder, &scratch, kernel, &model);
  size_t first = builder->report->findings.count;
  add_kernel_findings(builder, kernel);
  if (!kernel->not_judged) {
    kernel->basis = model.basis;
    kernel->roof = roof_of(&model);
    estimate_counted(&model, first);
    // Only samples tell what share of the time goes to what was not counted.
    bool is_whole = model.basis == BASIS_SAMPLES || !kernel->has_unmeasured_sites;
    for (size_t i = 0; is_whole && i < sizeof rules_for_counts / sizeof *rules_for_counts; i++)
      rules_for_counts[i](&model);
    for (size_t i = 0;
         model.basis == BASIS_SAMPLES && i < sizeof rules_for_samples / sizeof *rules_for_samples;
         i++)
      rules_for_samples[i](&model);
  }
  arena_release(&scratch);
}
