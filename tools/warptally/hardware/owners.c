// Finds the kernel that each function of machine code belongs to, and lists its instructions there.
#include "hardware/store.h"

#include "analysis/locator.h"
#include <math.h>

// A symbol is shared by a few static kernels. With more than this, none is looked for.
enum { MOST_NAMESAKES = 64 };

// Which samples speak for a kernel. Those taken at shorter periods are thinned to the longest, so
// that each stands for as much time.
struct sampling {
  enum cell_kind kind;
  uint32_t period_log2;
  double carried; // The part of a sample that thinning has left over.
};

struct assignment {
  struct builder *builder;
  struct map known_files;
  struct map samplings; // By kernel.
  bool knows_all_calls; // Of the kernels that the plugin saw.
};

static bool has_users_files(const struct function *function) {
  EACH(file, function->files)
    if (file->is_users)
      return true;
  return false;
}

// A kernel that was never counted has no files, and so may be any.
static bool may_be_of(struct arena *arena, const struct function *function,
                      const struct kernel *kernel) {
  if (!kernel->code)
    return true;
  struct arena scratch = arena_beside(arena);
  struct locator locator = index_code(&scratch, kernel->code);
  bool has_all = true;
  EACH(file, function->files)
    has_all &= !file->is_users || locate(&locator, NULL, path_of(file)).file;
  arena_release(&scratch);
  return has_all;
}

static struct kernel *choose_namesake(struct builder *builder, const struct function *function,
                                      const struct seen_symbol *symbol) {
  struct kernel *found = NULL;
  size_t count = 0;
  if (symbol->kernels.count <= MOST_NAMESAKES)
    EACH(kernel, symbol->kernels)
      if (may_be_of(builder->scratch, function, *kernel) && !count++)
        found = *kernel;
  if (count == 1)
    return found;
  warn(builder, "shared-symbol",
       "%zu kernels have the symbol of " NAME_FORMAT " and their lines do not tell them apart, so "
       "their samples and SASS counts are left out; rename one",
       symbol->kernels.count, symbol->kernels.items[0]->name);
  return NULL;
}

static struct kernel *choose_caller(const struct assignment *assignment,
                                    const struct function *function,
                                    const struct seen_symbol *symbol) {
  struct builder *builder = assignment->builder;
  if (symbol->callers.count == 1 && assignment->knows_all_calls)
    return symbol->callers.items[0];
  if (builder->report->kernels.count == 1 && has_users_files(function))
    return builder->report->kernels.items[0];
  warn(builder, "unowned-function",
       "the samples and SASS counts of " NAME_FORMAT " are left out, since %s",
       kernel_from_symbol(builder, function->symbol)->name,
       symbol->callers.count > 1 ? "several kernels call it"
                                 : "it is not known which kernel calls it");
  return NULL;
}

static struct kernel *owner_of(const struct assignment *assignment,
                               const struct function *function) {
  const struct seen_symbol *symbol = seen_symbol(assignment->builder, function->symbol);
  if (symbol->kernels.count == 1)
    return symbol->kernels.items[0];
  if (symbol->kernels.count)
    return choose_namesake(assignment->builder, function, symbol);
  // The warning that the runs differ speaks for a kernel that only a further run launched.
  return symbol->is_launched_again ? NULL : choose_caller(assignment, function, symbol);
}

static int compare_cells(const void *a, const void *b) {
  const struct cell *left = *(struct cell *const *)a;
  const struct cell *right = *(struct cell *const *)b;
  return (left->offset > right->offset) - (left->offset < right->offset);
}

static struct sampling *sampling_of(struct assignment *assignment, const struct kernel *kernel) {
  return map_item(assignment->builder->scratch, &assignment->samplings,
                  make_key("%zu", kernel->order).text, sizeof(struct sampling), NULL);
}

// A further run's samples replace the first's.
static void choose_samples(struct sampling *sampling, const struct seen_function *seen) {
  if (seen->has[CELL_FURTHER_SAMPLES] && sampling->kind != CELL_FURTHER_SAMPLES)
    *sampling = (struct sampling){.kind = CELL_FURTHER_SAMPLES};
  sampling->period_log2 =
      (uint32_t)larger(sampling->period_log2, seen->longest_period_log2[sampling->kind]);
}

static uint64_t count_of(struct sampling *sampling, const struct cell *cell) {
  if (cell->kind != sampling->kind)
    return cell->kind == CELL_SASS ? cell->count : 0;
  if (cell->period_log2 == sampling->period_log2)
    return cell->count;
  double thinned = ldexp((double)cell->count, (int)cell->period_log2 - (int)sampling->period_log2);
  double whole = 0;
  sampling->carried = modf(sampling->carried + thinned, &whole);
  return (uint64_t)whole;
}

static void add_cell(struct arena *arena, struct instruction *instruction, const struct cell *cell,
                     uint64_t count) {
  if (cell->kind != CELL_SASS) {
    add_samples(arena, &instruction->samples, (struct stall){cell->reason, count});
    sort_samples(&instruction->samples);
    return;
  }
  if (!instruction->sass)
    instruction->sass = ARENA_NEW(arena, uint64_t, SASS_COUNTS);
  instruction->sass[cell->which] = count;
}

// A subroutine has no rows, and would pass for the line of whatever lies before it. `cursor` moves
// through the routines as the offsets rise.
static void heed_routines(const struct function *function, size_t *cursor, uint32_t row_offset,
                          struct instruction *instruction) {
  const struct routine *routines = function->routines.items;
  while (*cursor < function->routines.count && routines[*cursor].offset <= instruction->offset)
    ++*cursor;
  if (*cursor && row_offset < routines[*cursor - 1].offset)
    *instruction = (struct instruction){.function = instruction->function,
                                        .offset = instruction->offset,
                                        .routine = routines[*cursor - 1].name};
}

static void add_instructions(struct assignment *assignment, struct kernel *kernel,
                             struct seen_function *seen) {
  struct builder *builder = assignment->builder;
  const struct function *function = seen->function;
  const struct instruction *rows =
      place_rows(builder, function, kernel->code, &assignment->known_files);
  struct sampling *sampling = sampling_of(assignment, kernel);
  struct instruction *last = NULL;
  size_t passed = 0;
  size_t routines = 0;
  kernel->machine.issuing.samples += seen->issuing[sampling->kind].samples;
  kernel->machine.issuing.unissued += seen->issuing[sampling->kind].unissued;
  SORT(seen->cells, compare_cells);
  EACH(each, seen->cells) {
    const struct cell *cell = *each;
    uint64_t count = count_of(sampling, cell);
    if (!count)
      continue;
    while (passed < function->rows.count && function->rows.items[passed].offset <= cell->offset)
      passed++;
    if (!last || last->offset != cell->offset) {
      last = APPEND(builder->arena, kernel->machine.instructions);
      *last = passed ? rows[passed - 1] : (struct instruction){0};
      last->function = function->symbol;
      last->offset = cell->offset;
      heed_routines(function, &routines, passed ? rows[passed - 1].offset : 0, last);
    }
    add_cell(builder->arena, last, cell, count);
  }
  for (enum sass_count which = 0; which < SASS_COUNTS; which++)
    kernel->machine.has_sass[which] |= seen->has_sass[which];
}

// A name that several files have stands for none of them.
static struct map index_sources(struct builder *builder) {
  struct map files = {0};
  struct map names = {0};
  EACH(each, builder->catalog.files) {
    struct file *file = *each;
    if (!file->path || !file->source)
      continue;
    map_put(builder->scratch, &files, file->name, map_get(&names, file->name) ? NULL : file);
    map_put(builder->scratch, &names, file->name, file);
    map_put(builder->scratch, &files, file->path, file);
  }
  return files;
}

void assign_functions(struct builder *builder) {
  const struct store *store = builder->store;
  struct assignment assignment = {
      .builder = builder, .known_files = index_sources(builder), .knows_all_calls = true};
  EACH(kernel, builder->report->kernels) {
    assignment.knows_all_calls &= (*kernel)->code || (*kernel)->is_foreign;
    const struct seen_symbol *symbol = seen_symbol(builder, (*kernel)->symbol);
    (*kernel)->machine.sass_launches = symbol->sass_launches;
    (*kernel)->machine.ran_under_sass = symbol->ran_under_sass;
  }

  struct kernel **owners = ARENA_NEW(builder->scratch, struct kernel *, store->functions.count);
  for (size_t i = 0; i < store->functions.count; i++) {
    const struct seen_function *seen = store->functions.items[i];
    owners[i] = seen->cells.count ? owner_of(&assignment, seen->function) : NULL;
    if (owners[i])
      choose_samples(sampling_of(&assignment, owners[i]), seen);
  }
  for (size_t i = 0; i < store->functions.count; i++)
    if (owners[i])
      add_instructions(&assignment, owners[i], store->functions.items[i]);
}
