// Writes COUNT random kernels to NAME.cu, and the counts that they must have to NAME.counts. Those
// of affine kernels depend on the optimiser, so for them that file is empty.
#include "inventor.h"
#include "model.h"
#include "printer.h"
#include <stdlib.h>
#include <string.h>

// The optimiser can remove a branch only if it always goes one way. Such a branch therefore gets
// its bound as an argument, and so do some of the others.
static void hide_bounds(struct kernel *kernel) {
  for (unsigned i = 0; i < kernel->statement_count; i++) {
    const struct statement *statement = &kernel->statements[i];
    for (const struct test *test = statement->tests;
         test < statement->tests + statement->test_count; test++)
      if (__builtin_popcount(test->ways_taken) < 2 || i % 4 == 0)
        test->bound->kind = ARGUMENT;
  }
}

// A row for each line that ran, with the columns of the CSV report that hold counts.
static void write_counts(FILE *out, const struct kernel *kernel) {
  static const char *const operations[] = {[LOAD] = "load", [STORE] = "store", [ATOMIC] = "atomic"};
  for (unsigned i = 0; i < kernel->statement_count; i++) {
    const struct statement *statement = &kernel->statements[i];
    const struct counts *counts = &statement->counts;
    if (counts->requests)
      fprintf(out, "k%u %u %s %s %lu %lu %lu %lu\n", kernel->number, statement->line,
              statement->access.buffer == TILE ? "shared" : "global", operations[statement->kind],
              counts->requests, counts->lanes, counts->transactions, counts->ideal_transactions);
    if (counts->executions)
      fprintf(out, "k%u %u branch %lu %lu\n", kernel->number, statement->line, counts->executions,
              counts->divergent);
  }
}

static bool generate(enum kernel_kind kind, uint32_t seed, unsigned count, FILE *source,
                     FILE *counts) {
  static struct kernel kernel;
  struct printer printer = {.out = source};
  print_opening(&printer, kind, seed);
  for (unsigned number = 0; number < count; number++) {
    invent_kernel(&kernel, kind, seed, number);
    if (kind != AFFINE) {
      if (!run_model(&kernel))
        return false;
      hide_bounds(&kernel);
    }
    print_kernel(&printer, &kernel);
    write_counts(counts, &kernel);
  }
  print_main(&printer, count);
  return true;
}

static bool read_number(const char *text, uint32_t *number) {
  char *end = NULL;
  unsigned long value = strtoul(text, &end, 10);
  *number = value;
  return *text && !*end && value <= UINT32_MAX;
}

static bool read_kind(const char *text, enum kernel_kind *kind) {
  static const char *const names[KERNEL_KINDS] = {"nested", "unstructured", "affine"};
  for (*kind = 0; *kind < KERNEL_KINDS; ++*kind)
    if (!strcmp(text, names[*kind]))
      return true;
  return false;
}

static FILE *create(const char *name, const char *ending) {
  char path[FILENAME_MAX];
  snprintf(path, sizeof path, "%s.%s", name, ending);
  return fopen(path, "w");
}

static bool finish(FILE *file) {
  if (!file)
    return false;
  bool is_whole = !ferror(file);
  return fclose(file) == 0 && is_whole;
}

int main(int argc, char **argv) {
  enum kernel_kind kind = NESTED;
  uint32_t seed = 0;
  uint32_t count = 0;
  if (argc != 5 || !read_number(argv[2], &seed) || !read_number(argv[3], &count) ||
      !read_kind(argv[1], &kind)) {
    fputs("usage: generate nested|unstructured|affine SEED COUNT NAME\n", stderr);
    return 2;
  }
  FILE *source = create(argv[4], "cu");
  FILE *counts = create(argv[4], "counts");
  bool succeeded = source && counts && generate(kind, seed, count, source, counts);
  succeeded &= finish(source);
  succeeded &= finish(counts);
  if (!succeeded)
    perror(argv[4]);
  return !succeeded;
}
