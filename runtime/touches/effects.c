#include "touches/effects.h"

#include <string.h>

static const struct effect unknown = {.kind = EFFECT_UNKNOWN};

bool opcode_is(struct phrase opcode, const char *name) {
  return phrase_begins(opcode, name) &&
         (length_of(opcode) == strlen(name) || opcode.start[strlen(name)] == '.');
}

// Takes the opcode's next part, without its dot.
static struct phrase scan_modifier(struct phrase *rest) {
  struct phrase part = scan_until(rest, ".");
  rest->start += length_of(*rest) > 0;
  return part;
}

static bool has_modifier(struct phrase opcode, const char *name) {
  while (length_of(opcode))
    if (phrase_is(scan_modifier(&opcode), name))
      return true;
  return false;
}

static bool is_in_other_space(struct phrase opcode) {
  return phrase_has(opcode, ".shared") || phrase_has(opcode, ".local") ||
         phrase_has(opcode, ".const") || phrase_has(opcode, ".param");
}

// Zero if the opcode has no type of whole bytes.
static unsigned element_bytes(struct phrase opcode) {
  static const struct {
    unsigned bytes;
    const char *names[8];
  } types[] = {{1, {"b8", "s8", "u8"}},
               {2, {"b16", "s16", "u16", "f16", "bf16"}},
               {4, {"b32", "s32", "u32", "f32", "tf32", "f16x2", "bf16x2"}},
               {8, {"b64", "s64", "u64", "f64"}},
               {16, {"b128"}}};
  for (size_t i = 0; i < sizeof types / sizeof *types; i++)
    for (const char *const *name = types[i].names; *name; name++)
      if (has_modifier(opcode, *name))
        return types[i].bytes;
  return 0;
}

static unsigned vector_length(struct phrase opcode) {
  if (has_modifier(opcode, "v8"))
    return 8;
  if (has_modifier(opcode, "v4"))
    return 4;
  return has_modifier(opcode, "v2") ? 2 : 1;
}

static struct effect effect_at(struct phrase address, enum effect_kind kind, unsigned bytes) {
  if (!bytes || !phrase_begins(address, "["))
    return unknown;
  address.start++;
  address = scan_until(&address, "]");
  struct effect effect = {.kind = kind, .base = scan_until(&address, "+-"), .bytes = bytes};
  address.start += phrase_begins(address, "+");
  effect.offset = address;
  return effect;
}

// Zero unless it is a plain decimal number, which may have a suffix.
static unsigned scan_decimal(struct phrase *rest) {
  unsigned number = 0;
  for (; length_of(*rest) && *rest->start >= '0' && *rest->start <= '9'; rest->start++)
    number = number * 10 + (unsigned)(*rest->start - '0');
  return number;
}

static bool is_register_of_32_bits(struct phrase operand) {
  if (!phrase_begins(operand, "%r"))
    return false;
  operand.start += strlen("%r");
  return scan_decimal(&operand);
}

// A fourth operand may be the bytes to read, but also a predicate or a cache policy. Unless its
// name tells, all are taken to be read.
static struct effect effect_of_async_copy(struct phrase operands) {
  struct phrase size = item_at(operands, 2);
  struct phrase fourth = item_at(operands, 3);
  struct effect effect = effect_at(item_at(operands, 1), EFFECT_READ, scan_decimal(&size));
  if (effect.kind == EFFECT_READ && is_register_of_32_bits(fourth)) {
    effect.bytes = 0;
    effect.factor = 1;
    effect.count = fourth;
  }
  return effect;
}

enum { M, N, K, DIMENSIONS };

// From a modifier such as m16n16k8.
static bool find_shape(struct phrase opcode, unsigned shape[DIMENSIONS]) {
  while (length_of(opcode)) {
    struct phrase part = scan_modifier(&opcode);
    size_t found = 0;
    for (; found < DIMENSIONS && length_of(part) && *part.start++ == "mnk"[found]; found++)
      shape[found] = scan_decimal(&part);
    if (found == DIMENSIONS)
      return shape[M] && shape[N] && shape[K];
  }
  return false;
}

// Every lane names the whole matrix: lines of elements, each a stride after the one before.
static struct effect effect_of_fragment(struct phrase opcode, struct phrase operands) {
  unsigned shape[DIMENSIONS] = {0};
  if (!find_shape(opcode, shape))
    return unknown;
  unsigned rows = shape[has_modifier(opcode, "b") ? K : M];
  unsigned columns = shape[has_modifier(opcode, "a") ? K : N];
  unsigned lines = has_modifier(opcode, "row") ? rows : columns;
  unsigned bytes = rows * columns * element_bytes(opcode);
  struct effect effect = opcode_is(opcode, "wmma.load")
                             ? effect_at(item_at(operands, 1), EFFECT_READ, bytes)
                             : effect_at(item_at(operands, 0), EFFECT_WRITE, bytes);
  effect.count = item_at(operands, 2);
  if (length_of(effect.count)) {
    effect.bytes /= lines;
    effect.factor = (lines - 1) * element_bytes(opcode);
  }
  return effect;
}

// These name shared memory or tensor memory, or move no data.
static bool is_harmless(struct phrase opcode) {
  static const char *const names[] = {"ldmatrix", "stmatrix",      "mbarrier",
                                      "prefetch", "applypriority", "cp.async.mbarrier",
                                      "tcgen05",  "prefetchu",     "createpolicy"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (opcode_is(opcode, names[i]))
      return true;
  return false;
}

struct effect effect_of(const struct statement *instruction) {
  static const struct {
    const char *name;
    enum effect_kind kind;
    size_t address;
  } plain[] = {{"ld", EFFECT_READ, 1},
               {"ldu", EFFECT_READ, 1},
               {"st", EFFECT_WRITE, 0},
               {"atom", EFFECT_UPDATE, 1},
               {"red", EFFECT_UPDATE, 0}};
  const struct effect none = {0};
  struct phrase opcode = instruction->opcode;
  struct phrase operands = instruction->operands;
  if (!phrase_has(operands, "[") || is_harmless(opcode))
    return none;
  for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
    if (opcode_is(opcode, plain[i].name))
      return is_in_other_space(opcode)
                 ? none
                 : effect_at(item_at(operands, plain[i].address), plain[i].kind,
                             element_bytes(opcode) * vector_length(opcode));
  if (opcode_is(opcode, "cp.async.ca") || opcode_is(opcode, "cp.async.cg"))
    return effect_of_async_copy(operands);
  if (opcode_is(opcode, "wmma"))
    return is_in_other_space(opcode) ? none : effect_of_fragment(opcode, operands);
  return unknown;
}
