// What the sites of a kernel touched: a wasteful request of each, and its buffer.
#include "analysis/steps.h"

#include "support/units.h"
#include <inttypes.h>

// An atomic whose lanes collide has an example even if they take few sectors.
static bool shows_only_collisions(const struct site *site, const struct example *example) {
  uint64_t sectors = 0;
  for (int lane = 0; lane < WARP_LANES; lane++) {
    bool is_first = example->mask >> lane & 1;
    for (int earlier = 0; is_first && earlier < lane; earlier++)
      is_first = !(example->mask >> earlier & 1) ||
                 example->address[earlier] / SECTOR_BYTES != example->address[lane] / SECTOR_BYTES;
    sectors += is_first;
  }
  uint64_t bytes = (uint64_t)__builtin_popcount(example->mask) * site->size;
  return site->op == OP_ATOMIC && site->space == SPACE_GLOBAL &&
         sectors <= (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES + 1;
}

// Each site keeps the first request that shows what is wrong with its addresses.
static void add_to_site(struct arena *arena, struct kernel *kernel,
                        const struct profile_kernel *recorded, size_t index) {
  const struct site *site = &recorded->code->sites.items[index];
  struct buffer *buffer = &kernel->buffers[index];
  for (size_t i = 0; i < site->examples.count && !kernel->examples[index]; i++) {
    const struct example *example =
        map_get(&recorded->examples, make_key("%" PRIu64, site->examples.items[i]).text);
    if (!example || is_consecutive(site->size, example))
      continue;
    if (site->space == SPACE_GLOBAL && !site->borrows_examples)
      *buffer = example->buffer;
    if (shows_only_collisions(site, example))
      continue;
    struct example *copy = ARENA_NEW(arena, struct example, 1);
    *copy = *example;
    kernel->examples[index] = copy;
  }
  const struct buffer *given =
      site->argument ? map_get(&recorded->arguments, site->argument) : NULL;
  if (given && !buffer->bytes)
    *buffer = *given;
}

void add_examples(struct arena *arena, struct kernel *kernel,
                  const struct profile_kernel *recorded) {
  const struct code *code = recorded->code;
  if (!code || (!recorded->examples.count && !recorded->splits.count && !recorded->arguments.count))
    return;
  if (!kernel->examples) {
    kernel->examples = ARENA_NEW(arena, const struct example *, code->sites.count);
    kernel->buffers = ARENA_NEW(arena, struct buffer, code->sites.count);
  }
  for (size_t i = 0; i < code->sites.count; i++)
    add_to_site(arena, kernel, recorded, i);
  add_warps(arena, kernel, recorded);
}

void name_buffer(struct finding *finding, const struct site *site) {
  const struct kernel *kernel = finding->kernel;
  finding->variable = site->variable;
  if (kernel->examples && !site->variable)
    finding->buffer = kernel->buffers[site - kernel->code->sites.items];
}

const char *describe_buffer(struct arena *arena, const struct finding *finding) {
  const struct buffer *buffer = &finding->buffer;
  if (finding->variable)
    return arena_printf(arena, " in `%s`", finding->variable);
  if (!buffer->bytes)
    return "";
  const char *from =
      buffer->file ? arena_printf(arena, " from %s:%u", buffer->file->label, buffer->line) : "";
  return arena_printf(arena, " in %s %s buffer%s%s", buffer->file ? "the" : "a",
                      format_bytes(buffer->bytes).text, from,
                      buffer->is_among_others ? " and others" : "");
}

const struct example *example_of(const struct kernel *kernel, const struct site *site) {
  return kernel->examples ? kernel->examples[site - kernel->code->sites.items] : NULL;
}
