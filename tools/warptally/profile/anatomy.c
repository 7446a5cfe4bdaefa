// The `anatomy` of a `code` object: its loops and steps.
#include "profile/anatomy.h"

#include "profile/decoder.h"
#include <string.h>

#define PARTS_OF_ROUND 1000.0

static uint32_t optional_index(struct decoder *decoder, const struct item *object,
                               const char *field, size_t limit) {
  const struct item *value = member_of(object, field);
  return value ? (uint32_t)number_below(decoder, value, field, limit) : NO_INDEX;
}

static struct frame optional_line(struct decoder *decoder, const struct item *object,
                                  const char *field, const struct code *code) {
  const struct item *pair = member_of(object, field);
  if (!pair)
    return (struct frame){0};
  size_t file = number_below(decoder, element_of(pair, 0), field, code->files.count);
  uint32_t line = line_number(decoder, element_of(pair, 1), field);
  return decoder->fault ? (struct frame){0} : (struct frame){code->files.items[file], line, 0, 0};
}

static uint32_t decode_traits(const struct item *object) {
  static const char *const names[TRAITS] = {"by-thread",
                                            "by-block",
                                            "two-sided",
                                            "ahead",
                                            "overwritten",
                                            "indexed-by-data",
                                            "indexed-by-counter",
                                            "lent",
                                            "by-constant",
                                            "same-in-loop",
                                            "same-in-block",
                                            "promoted",
                                            "noinline",
                                            "indirect",
                                            "library",
                                            "settled",
                                            "chained",
                                            "ends-on-data",
                                            "own-bounds",
                                            "fixed-trips",
                                            "grid-stride",
                                            "block-stride",
                                            "takes-blocks"};
  const struct item *words = member_of(object, "traits");
  uint32_t traits = 0;
  for (size_t i = 0; i < array_length(words); i++) {
    const char *word = string_of(element_of(words, i));
    for (enum trait trait = 0; word && trait < TRAITS; trait++)
      traits |= (uint32_t)!strcmp(word, names[trait]) << trait;
  }
  return traits;
}

static uint32_t *decode_indices(struct decoder *decoder, const struct item *object,
                                const char *field, size_t limit, size_t *count) {
  const struct item *array = member_of(object, field);
  *count = array_length(array);
  uint32_t *indices = ARENA_NEW(decoder->catalog->arena, uint32_t, *count);
  for (size_t i = 0; i < *count; i++)
    indices[i] = (uint32_t)number_below(decoder, element_of(array, i), field, limit);
  return indices;
}

static void decode_amounts(struct decoder *decoder, const struct item *object,
                           const struct code *code, struct step *step) {
  static const char *const names[AMOUNTS] = {"count",   "instructions", "integers",
                                             "doubles", "specials",     "repeats",
                                             "rounds",  "least_rounds"};
  for (enum amount which = 0; which < AMOUNTS; which++) {
    const char *name = names[which];
    const struct item *array = member_of(object, name);
    if (array_length(array) % 2)
      mark_bad(decoder, name);
    size_t count = step->terms[which].count = array_length(array) / 2;
    step->terms[which].items = ARENA_NEW(decoder->catalog->arena, struct term, count);
    for (size_t i = 0; i < count; i++)
      step->terms[which].items[i] = (struct term){
          (uint32_t)number_below(decoder, element_of(array, 2 * i), name, code->blocks.count),
          (double)number_below(decoder, element_of(array, 2 * i + 1), name, UINT32_MAX) /
              (which >= AMOUNT_ROUNDS ? PARTS_OF_ROUND : 1)};
  }
}

static void decode_step(struct decoder *decoder, const struct item *object, const struct code *code,
                        struct anatomy *anatomy, size_t index) {
  static const char *const kinds[STEP_KINDS] = {"",     "memory",   "branch", "barrier",  "shuffle",
                                                "call", "division", "math",   "promotion"};
  struct step *step = &anatomy->steps.items[index];
  size_t kind =
      member_of(object, "kind") ? get_choice(decoder, object, "kind", kinds, STEP_KINDS) : 0;
  step->kind = kind == STEP_KINDS ? STEP_PLAIN : (enum step_kind)kind;
  step->traits = decode_traits(object);
  step->shown = optional_line(decoder, object, "line", code);
  step->inner =
      member_of(object, "inner") ? optional_line(decoder, object, "inner", code) : step->shown;
  step->loop = optional_index(decoder, object, "loop", anatomy->loops.count);
  step->caller = optional_index(decoder, object, "caller", index);
  step->held_by = optional_index(decoder, object, "held_by", anatomy->steps.count);
  step->name = member_of(object, "name") ? get_name(decoder, object, "name") : "";
  step->array_bytes = optional_number(decoder, object, "array_bytes");
  step->sites.items =
      decode_indices(decoder, object, "sites", code->sites.count, &step->sites.count);
  step->waits_for.items =
      decode_indices(decoder, object, "waits_for", anatomy->steps.count, &step->waits_for.count);
  decode_amounts(decoder, object, code, step);
}

static struct loop decode_loop(struct decoder *decoder, const struct item *object,
                               const struct code *code, size_t index) {
  uint64_t copies = optional_number(decoder, object, "copies");
  return (struct loop){.traits = decode_traits(object),
                       .shown = optional_line(decoder, object, "line", code),
                       .parent = optional_index(decoder, object, "parent", index),
                       .header = optional_index(decoder, object, "header", code->blocks.count),
                       .entry = optional_index(decoder, object, "entry", code->blocks.count),
                       .copies = copies ? copies : 1,
                       .stride = optional_number(decoder, object, "stride")};
}

const struct anatomy *decode_anatomy(struct decoder *decoder, const struct item *object,
                                     const struct code *code) {
  struct arena *arena = decoder->catalog->arena;
  const struct item *loops = get_array(decoder, object, "loops");
  const struct item *steps = get_array(decoder, object, "steps");
  if (decoder->fault)
    return NULL;
  struct anatomy *anatomy = ARENA_NEW(arena, struct anatomy, 1);
  anatomy->start = optional_line(decoder, object, "line", code);
  check_limit(decoder, array_length(loops), MOST_BLOCKS, "loops in a kernel");
  check_limit(decoder, array_length(steps), MOST_SITES, "steps in a kernel");
  if (decoder->fault)
    return NULL;
  anatomy->loops.count = array_length(loops);
  anatomy->loops.items = ARENA_NEW(arena, struct loop, anatomy->loops.count);
  anatomy->steps.count = array_length(steps);
  anatomy->steps.items = ARENA_NEW(arena, struct step, anatomy->steps.count);
  for (size_t i = 0; i < anatomy->loops.count && !decoder->fault; i++)
    anatomy->loops.items[i] = decode_loop(decoder, element_of(loops, i), code, i);
  for (size_t i = 0; i < anatomy->steps.count && !decoder->fault; i++)
    decode_step(decoder, element_of(steps, i), code, anatomy, i);
  return anatomy;
}
