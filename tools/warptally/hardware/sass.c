// Turns a kernel's SASS counts into sites and values, so that they are summed and judged as a
// twin's would be.
#include "hardware/store.h"

enum { WIDEST_ACCESS = 16 };

struct adoption {
  struct arena *arena;
  struct code *code;
  LIST(uint64_t) values;
  bool is_judged;
};

static struct site *add_site(struct adoption *adoption, const struct instruction *instruction,
                             enum site_kind kind, const uint64_t *values, size_t count) {
  struct site *site = APPEND(adoption->arena, adoption->code->sites);
  *site = (struct site){.kind = kind,
                        .has_counts = true,
                        .at = adoption->values.count,
                        .is_approximate = instruction->is_ambiguous};
  if (instruction->shown.file)
    *APPEND(adoption->arena, site->chain) = instruction->shown;
  for (size_t i = 0; i < count; i++)
    *APPEND(adoption->arena, adoption->values) = values[i];
  return site;
}

static void add_unmeasured(struct adoption *adoption, const struct instruction *instruction,
                           uint64_t executions, const char *reason) {
  add_site(adoption, instruction, SITE_UNMEASURED, &executions, 1)->reason = reason;
}

// The ideal sectors hold the lanes' bytes, rounded up. So this is never too small, and a size that
// is too large only excuses more.
static uint32_t size_of_access(uint64_t ideal, uint64_t lanes) {
  uint32_t size = 1;
  while (size < WIDEST_ACCESS && (double)size * (double)lanes < SECTOR_BYTES * (double)ideal)
    size *= 2;
  return size;
}

static struct traffic traffic_of(const uint64_t *sass, enum space space) {
  static const enum sass_count transactions[] = {SASS_GLOBAL_SECTORS, SASS_SHARED_WAVEFRONTS,
                                                 SASS_LOCAL_SECTORS};
  struct traffic traffic = {.lanes = sass[SASS_LANES], .transactions = sass[transactions[space]]};
  if (space != SPACE_LOCAL) // That has no ideal.
    traffic.ideal_transactions =
        sass[space == SPACE_GLOBAL ? SASS_GLOBAL_IDEAL : SASS_SHARED_IDEAL];
  return traffic;
}

// The hardware also counts an execution in which no lane is active. That is no request, and has no
// lane and no transaction.
static void add_access(struct adoption *adoption, const struct instruction *instruction,
                       enum space space, enum operation op, uint64_t executions, bool is_copy) {
  struct traffic traffic = traffic_of(instruction->sass, space);
  uint64_t least = space == SPACE_LOCAL ? traffic.transactions : traffic.ideal_transactions;
  if (!traffic.lanes || !traffic.transactions || !least) {
    add_unmeasured(adoption, instruction, executions, "an access whose cost the SASS metrics lack");
    return;
  }
  const uint64_t values[] = {[AT_EXECUTIONS] = smaller(executions, smaller(traffic.lanes, least)),
                             [AT_LANES] = traffic.lanes,
                             [AT_TRANSACTIONS] = traffic.transactions,
                             [AT_IDEAL] = traffic.ideal_transactions};
  struct site *site = add_site(adoption, instruction, SITE_MEMORY, values, AT_IDEAL + 1);
  site->space = space;
  site->op = op;
  site->size = size_of_access(traffic.ideal_transactions, traffic.lanes);
  // The hardware's ideal has neither an atomic's turns at one address nor the cost of cp.async.
  site->is_unjudged = !adoption->is_judged || is_copy || (space == SPACE_SHARED && op == OP_ATOMIC);
}

static void add_accesses(struct adoption *adoption, const struct instruction *instruction) {
  const uint64_t *sass = instruction->sass;
  // cp.async is a global load and a shared store, and is counted as neither.
  bool is_copy = sass[SASS_GLOBAL_SECTORS] && sass[SASS_SHARED_WAVEFRONTS];
  for (enum space space = SPACE_GLOBAL; space <= SPACE_LOCAL; space++) {
    bool is_known = false;
    for (enum operation op = 0; op < (space == SPACE_LOCAL ? OP_ATOMIC : OPERATIONS); op++) {
      uint64_t executions = sass[SASS_GLOBAL_LOADS + space * OPERATIONS + op];
      if (executions && !is_known)
        add_access(adoption, instruction, space, op, executions, is_copy);
      is_known |= executions > 0;
    }
    if (is_known || !traffic_of(sass, space).transactions)
      continue;
    if (is_copy && space != SPACE_LOCAL)
      add_access(adoption, instruction, space, space == SPACE_GLOBAL ? OP_LOAD : OP_STORE,
                 sass[SASS_EXECUTIONS], true);
    else
      add_unmeasured(adoption, instruction, sass[SASS_EXECUTIONS],
                     "an access whose kind the SASS metrics do not tell");
  }
}

static void add_instruction(struct adoption *adoption, const struct machine_code *machine,
                            const struct instruction *instruction) {
  const uint64_t *sass = instruction->sass;
  add_capped(&adoption->values.items[AT_EXECUTIONS], sass[SASS_EXECUTIONS]);
  if (sass[SASS_LANES] || !machine->has_sass[SASS_LANES])
    add_accesses(adoption, instruction);
  if (sass[SASS_BRANCHES])
    add_site(adoption, instruction, SITE_BRANCH,
             (const uint64_t[AT_DIVERGENT_WARPS + 1]){
                 sass[SASS_BRANCHES], smaller(sass[SASS_DIVERGENT_BRANCHES], sass[SASS_BRANCHES])},
             AT_DIVERGENT_WARPS + 1);
}

static void list_uncounted(struct arena *arena, struct kernel *kernel) {
  uint64_t launches = kernel->launches - kernel->counted_launches;
  kernel->unmeasured.items = NULL;
  kernel->unmeasured.count = 0;
  if (launches)
    *APPEND(arena, kernel->unmeasured) =
        (struct unmeasured){.reason = "launched by a graph, or missed by the runs for SASS metrics",
                            .launches = launches,
                            .time_ns = scale(kernel->time_ns, launches, kernel->launches),
                            .time_is_estimate = true};
}

void adopt_sass_counts(struct builder *builder, struct kernel *kernel, bool is_judged) {
  struct arena *arena = builder->arena;
  const struct seen_symbol *symbol = seen_symbol(builder, kernel->symbol);
  if (!symbol->sass_launches || !symbol->sass_warps || !kernel->launches)
    return;
  struct code *code = ARENA_NEW(arena, struct code, 1);
  code->is_optimized = !kernel->code || kernel->code->is_optimized;
  code->has_line_tables = !kernel->code || kernel->code->has_line_tables;
  struct adoption adoption = {.arena = arena, .code = code, .is_judged = is_judged};
  // One block stands for all instructions.
  *APPEND(arena, code->blocks) = (struct block){.instructions = 1};
  for (int i = AT_EXECUTIONS; i <= AT_LANES; i++)
    *APPEND(arena, adoption.values) = 0;
  EACH(instruction, kernel->machine.instructions) {
    kernel->counts_are_sass |= instruction->sass != NULL;
    if (instruction->sass)
      add_instruction(&adoption, &kernel->machine, instruction);
  }
  if (!kernel->counts_are_sass)
    return;
  EACH(value, adoption.values)
    *value = scale(*value, symbol->warps, symbol->sass_warps);
  code->value_count = adoption.values.count;
  kernel->code = code;
  kernel->values = adoption.values.items;
  kernel->examples = NULL;
  kernel->counts_are_scaled = symbol->warps != symbol->sass_warps;
  kernel->counted_launches =
      larger(1, scale(kernel->launches, smaller(symbol->sass_launches, symbol->launches),
                      symbol->launches));
  list_uncounted(arena, kernel);
}
