// A libFuzzer target: reads its input as PTX, decodes each kernel, and gives it a short run. A form
// feed starts another unit, to be linked with the first.
#include "cpu/decode/module.h"
#include "cpu/device/memory.h"
#include <stdlib.h>

enum { MOST_UNITS = 3, BUFFER_BYTES = 4096, LARGEST_SHARED = 227 << 10, THREADS = 34 };

// Every parameter is a pointer to one buffer. A cancelled grid ends after one turn.
static void run(const struct program *program) {
  const struct program_facts *facts = program_facts(program);
  if (facts->shared_bytes > LARGEST_SHARED)
    return;
  uint64_t buffer = memory_allocate(REGION_DEVICE, BUFFER_BYTES);
  size_t words = facts->parameter_bytes / sizeof buffer + 1;
  uint64_t *parameters = malloc(words * sizeof buffer);
  for (size_t i = 0; parameters && i < words; i++)
    parameters[i] = buffer;
  const _Atomic bool is_cancelled = true;
  if (parameters)
    grid_run(&(struct grid_request){.program = program,
                                    .grid = {1, 1, 1},
                                    .block = {THREADS, 1, 1},
                                    .parameters = parameters,
                                    .dynamic_shared_bytes = 256,
                                    .resident_blocks = 1,
                                    .multiprocessors = 1,
                                    .threads = 1,
                                    .is_cancelled = &is_cancelled});
  free(parameters);
}

static void try_kernel(struct module *module, struct span symbol) {
  char problem[PROBLEM_BYTES] = "";
  char *name = strndup(symbol.text, symbol.length);
  const struct program *program = name ? module_program(module, name, problem) : NULL;
  if (name && !program && !problem[0])
    abort();
  if (program)
    run(program);
  free(name);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct ptx_text texts[MOST_UNITS];
  size_t count = 0;
  for (const char *at = (const char *)data, *end = at + size; at < end && count < MOST_UNITS;) {
    const char *feed = memchr(at, '\f', (size_t)(end - at));
    texts[count++] = (struct ptx_text){at, (size_t)((feed ? feed : end) - at)};
    at = feed ? feed + 1 : end;
  }
  memory_configure(1 << 26, true);
  memory_limit_heap(1 << 20);
  char problem[PROBLEM_BYTES] = "";
  struct module *module = module_load(texts, count, problem);
  if (!module && !problem[0])
    abort();
  if (!module)
    return 0;
  EACH(symbol, module->symbols)
    if (is_defined_function(*symbol) && (*symbol)->item->function->is_kernel)
      try_kernel(module, (*symbol)->item->name);
  module_unload(module);
  memory_reset();
  return 0;
}
