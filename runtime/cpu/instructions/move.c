// Instructions that only move values: between registers, into and out of vectors, and between
// address spaces.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

static HANDLER(copy_predicate) {
  write_predicate(&PREDICATE(0), PREDICATE(1), lanes);
  return op + 1;
}

static LANEWISE(copy_32, u32, A(u32));
static LANEWISE(copy_64, u64, A(u64));
static LANEWISE(select_32, u32, choose_32(PREDICATE(3), i, A(u32), B(u32)));
static LANEWISE(select_64, u64, choose_64(PREDICATE(3), i, A(u64), B(u64)));
LANEWISE(narrow, u32, A(u64));
LANEWISE(widen_signed, s64, A(s32));
LANEWISE(widen_unsigned, u64, A(u32));
LANEWISE(extend_signed, s32, (s32)(A(u32) << op->mode) >> op->mode);
LANEWISE(extend_unsigned, u32, A(u32) << op->mode >> op->mode);
LANEWISE(pack_halves, u32, (A(u32) & 0xffff) | B(u32) << 16);
LANEWISE(pack_bytes, u32, (A(u32) & 0xff) | (B(u32) & 0xff) << 8);
static LANEWISE(pack_words, u64, A(u32) | (u64)B(u32) << 32);
static LANEWISE(part_of_32, u32, A(u32) >> op->mode);
static LANEWISE(part_of_64, u32, A(u64) >> op->mode);

handler *copy_handler(enum type type) {
  return type == PRED ? copy_predicate : by_width(type, copy_32, copy_64);
}

handler *select_handler(enum type type) {
  return by_width(type, select_32, select_64);
}

// Joins neighbours until one value is left.
static void emit_pack(struct decoder *decoder, const struct ptx_operand *vector, uint32_t count,
                      enum type type) {
  operand_t parts[4];
  for (uint32_t n = 0; n < count; n++)
    parts[n] = read_operand(decoder, item_at(decoder, vector, n), B32);
  for (uint32_t bytes = type_bytes(type) / count; count > 1; bytes *= 2) {
    handler *const joins[] = {[1] = pack_bytes, [2] = pack_halves, [4] = pack_words};
    count /= 2;
    for (size_t n = 0; n < count; n++)
      parts[n] =
          COMPUTE(decoder, joins[bytes], bytes == 4 ? B64 : B32, parts[2 * n], parts[2 * n + 1]);
  }
  result(decoder, type, parts[0]);
}

static void emit_unpack(struct decoder *decoder, const struct ptx_operand *vector, uint32_t count,
                        enum type type) {
  operand_t whole = input(decoder, 1, type);
  for (uint32_t n = 0; n < count; n++)
    EMIT(decoder, by_width(type, part_of_32, part_of_64),
         written_operand(decoder, item_at(decoder, vector, n), B32), whole)
        ->mode = n * 8 * type_bytes(type) / count;
}

static void decode_move(struct decoder *decoder) {
  enum type type = take_type(decoder, BIT_TYPES INTEGER_TYPES "pred f32 f64");
  const struct ptx_operand *to = operand_at(decoder, 0);
  const struct ptx_operand *from = operand_at(decoder, 1);
  uint32_t count = item_count(to) * item_count(from);
  if (count == 1)
    assign(decoder, item_at(decoder, to, 0), type,
           read_operand(decoder, item_at(decoder, from, 0), type));
  else if ((count != 2 && count != 4) || count > type_bytes(type))
    refuse(decoder);
  else if (item_count(from) > 1)
    emit_pack(decoder, from, count, type);
  else
    emit_unpack(decoder, to, count, type);
}

static void decode_select(struct decoder *decoder) {
  enum type type = take_type(decoder, BIT_TYPES INTEGER_TYPES "f32 f64");
  EMIT(decoder, select_handler(type), output(decoder, 0, type), input(decoder, 1, type),
       input(decoder, 2, type), input(decoder, 3, PRED));
}

static void decode_address_conversion(struct decoder *decoder) {
  bool is_from_generic = take(decoder, "to");
  enum space space = take_space(decoder);
  enum type type = take_type(decoder, "u64");
  operand_t address = input(decoder, 1, type);
  const struct ptx_local *local = local_named(decoder, operand_at(decoder, 1)->name);
  if (space == SPACE_PARAM && local && local->kind == LOCAL_VARIABLE &&
      local->variable.space == SPACE_PARAM)
    space = SPACE_LOCAL; // Where a device function's parameters are.
  uint64_t window = window_of(space);
  if (window)
    address = COMPUTE(decoder, add_handler(type), type, address,
                      constant(decoder, type, is_from_generic ? -window : window));
  result(decoder, type, address);
}

// As on a GPU, constant memory counts as global too.
static bool is_in_space(struct worker *worker, uint64_t address, enum space space) {
  if (space == SPACE_GLOBAL)
    return space_of(address) == SPACE_GLOBAL;
  if (space != SPACE_CONST)
    return space_of(address) == space;
  const struct region *region =
      space_of(address) == SPACE_GLOBAL ? region_at(worker, address) : NULL;
  return region && region->kind == REGION_CONSTANT;
}

static HANDLER(test_space) {
  uint32_t bits = 0;
  EACH_LANE(i, lanes)
    bits |= bit_if(is_in_space(warp->worker, A(u64), op->mode), i);
  write_predicate(&PREDICATE(0), bits, lanes);
  return op + 1;
}

static void decode_space_test(struct decoder *decoder) {
  enum space space = take_space(decoder);
  EMIT(decoder, space ? test_space : NULL, output(decoder, 0, PRED), input(decoder, 1, B64))->mode =
      space;
}

const struct instruction move_instructions[] = {
    {"mov", decode_move},
    {"selp", decode_select},
    {"cvta", decode_address_conversion},
    {"isspacep", decode_space_test},
    {0},
};
