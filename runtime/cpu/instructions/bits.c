// Logic, shifts and bit fields.
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

ALWAYS_INLINE u32 at_most(u32 value, u32 limit) {
  return value < limit ? value : limit;
}

ALWAYS_INLINE u64 low_ones(u32 count) {
  return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

// The CPU has no vector instructions for these two.
ALWAYS_INLINE u32 ones_in(u32 value) {
  value = (value & 0x55555555U) + (value >> 1 & 0x55555555U);
  value = (value & 0x33333333U) + (value >> 2 & 0x33333333U);
  value = (value + (value >> 4)) & 0x0f0f0f0fU;
  value += value >> 8;
  return (value + (value >> 16)) & 0x3f;
}

// All ones if there is none.
ALWAYS_INLINE u32 highest_one(u32 value) {
#pragma GCC unroll 5
  for (u32 shift = 1; shift < 32; shift *= 2)
    value |= value >> shift;
  return ones_in(value) - 1;
}

static u32 leading_zeros(u64 value, u32 bits) {
  return value ? (u32)__builtin_clzll(value) - (64 - bits) : bits;
}

static u64 reversed(u64 value) {
  value = (value & 0x5555555555555555U) << 1 | (value >> 1 & 0x5555555555555555U);
  value = (value & 0x3333333333333333U) << 2 | (value >> 2 & 0x3333333333333333U);
  value = (value & 0x0f0f0f0f0f0f0f0fU) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0fU);
  return __builtin_bswap64(value);
}

enum { IS_SIGNED = 1, IS_CLAMPED = 2, GIVES_SHIFT = 4 };

// `value` has been extended to 64 bits.
static u32 highest_significant(u64 value, u32 bits, u32 mode) {
  if (mode & IS_SIGNED && (s64)value < 0)
    value = ~value;
  if (!value)
    return UINT32_MAX;
  return mode & GIVES_SHIFT ? leading_zeros(value, bits) : 63 - leading_zeros(value, 64);
}

static u64 extract_field(u64 value, u32 position, u32 length, u32 bits, u32 mode) {
  u32 present = position < bits ? at_most(length, bits - position) : 0;
  u64 field = present ? value >> position & low_ones(present) : 0;
  bool is_negative =
      mode & IS_SIGNED && length && value >> (present ? position + present - 1 : bits - 1) & 1;
  return is_negative ? field | ~low_ones(present) : field;
}

static u64 insert_field(u64 field, u64 value, u32 position, u32 length) {
  if (position >= 64)
    return value;
  u64 mask = low_ones(length) << position;
  return (value & ~mask) | (field << position & mask);
}

static u32 nth_set_bit(u32 mask, u32 base, s32 offset) {
  if (!offset)
    return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
  u32 left = offset < 0 ? -(u32)offset : (u32)offset;
  for (u32 position = base; position < 32; position += offset < 0 ? UINT32_MAX : 1)
    if (mask >> position & 1 && !--left)
      return position;
  return UINT32_MAX;
}

ALWAYS_INLINE u32 amount_of(u32 amount, u32 mode) {
  return mode & IS_CLAMPED ? at_most(amount, 32) : amount & 31;
}

ALWAYS_INLINE u64 joined(u32 low, u32 high) {
  return (u64)high << 32 | low;
}

ALWAYS_INLINE u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  u32 bits = 0;
#pragma GCC unroll 8
  for (u32 row = 0; row < 8; row++)
    bits |= -(table >> row & 1) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return bits;
}

static u32 permute(u64 bytes, u32 selector, u32 mode) {
  // For each mode after the default, the selectors that its four choices stand for.
  static const uint16_t modes[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  if (mode)
    selector = modes[mode - 1][selector & 3];
  u32 word = 0;
  for (u32 n = 0; n < 4; n++, selector >>= 4) {
    u32 byte = (u32)(bytes >> 8 * (selector & 7)) & 0xff;
    word |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * n;
  }
  return word;
}

static LANEWISE(and_32, u32, A(u32) & B(u32));
static LANEWISE(and_64, u64, A(u64) & B(u64));
static LANEWISE(or_32, u32, A(u32) | B(u32));
static LANEWISE(or_64, u64, A(u64) | B(u64));
static LANEWISE(xor_32, u32, A(u32) ^ B(u32));
static LANEWISE(xor_64, u64, A(u64) ^ B(u64));
static LANEWISE(is_zero_32, u32, !A(u32));
static LANEWISE(is_zero_64, u64, !A(u64));
static LANEWISE_TEST(is_nonzero, A(u32));
static LANEWISE(run_lop3, u32, look_up(A(u32), B(u32), C(u32), D(u32)));
// Shifts by a constant that is less than the width have it as their mode.
static LANEWISE(shift_left_32, u32, A(u32) << (B(u32) & 31) & -(u32)(B(u32) < 32));
static LANEWISE(shift_left_64, u64, A(u64) << (B(u32) & 63) & -(u64)(B(u32) < 64));
LANEWISE(shift_right_32, u32, A(u32) >> (B(u32) & 31) & -(u32)(B(u32) < 32));
static LANEWISE(shift_right_64, u64, A(u64) >> (B(u32) & 63) & -(u64)(B(u32) < 64));
static LANEWISE(shift_right_s32, s32, A(s32) >> at_most(B(u32), 31));
static LANEWISE(shift_right_s64, s64, A(s64) >> at_most(B(u32), 63));
static LANEWISE(shift_left_32_by, u32, A(u32) << op->mode);
static LANEWISE(shift_left_64_by, u64, A(u64) << op->mode);
static LANEWISE(shift_right_32_by, u32, A(u32) >> op->mode);
static LANEWISE(shift_right_64_by, u64, A(u64) >> op->mode);
static LANEWISE(shift_right_s32_by, s32, A(s32) >> op->mode);
static LANEWISE(shift_right_s64_by, s64, A(s64) >> op->mode);
static LANEWISE(funnel_left, u32, joined(A(u32), B(u32)) << amount_of(C(u32), op->mode) >> 32);
static LANEWISE(funnel_right, u32, joined(A(u32), B(u32)) >> amount_of(C(u32), op->mode));
static LANEWISE(count_ones_32, u32, ones_in(A(u32)));
static LANEWISE(count_ones_64, u32, __builtin_popcountll(A(u64)));
static LANEWISE(count_zeros_32, u32, 31 - highest_one(A(u32)));
static LANEWISE(find_u32, u32, highest_one(A(u32)));
static LANE_BY_LANE(count_zeros_64, u32, leading_zeros(A(u64), 64));
static LANE_BY_LANE(reverse_32, u32, reversed(A(u32)) >> 32);
static LANE_BY_LANE(reverse_64, u64, reversed(A(u64)));
static LANE_BY_LANE(find_32, u32,
                    highest_significant(op->mode &IS_SIGNED ? (u64)A(s32) : A(u32), 32, op->mode));
static LANE_BY_LANE(find_64, u32, highest_significant(A(u64), 64, op->mode));
// Whatever the manual says, only the 32-bit forms take just a byte of the position and the length.
static LANE_BY_LANE(extract_32, u32,
                    extract_field(A(u32), B(u32) & 0xff, C(u32) & 0xff, 32, op->mode));
static LANE_BY_LANE(extract_64, u64, extract_field(A(u64), B(u32), C(u32), 64, op->mode));
static LANE_BY_LANE(insert_32, u32, insert_field(A(u32), B(u32), C(u32) & 0xff, D(u32) & 0xff));
static LANE_BY_LANE(insert_64, u64, insert_field(A(u64), B(u64), C(u32), D(u32)));
static LANE_BY_LANE(run_fns, u32, nth_set_bit(A(u32), B(u32), C(s32)));
static LANE_BY_LANE(run_szext, u32,
                    extract_field(A(u32), 0, amount_of(B(u32), op->mode), 32, op->mode));
static LANE_BY_LANE(run_bmsk, u32,
                    low_ones(amount_of(B(u32), op->mode)) << amount_of(A(u32), op->mode));
static LANE_BY_LANE(run_prmt, u32, permute(joined(A(u32), B(u32)), C(u32), op->mode));

#define PREDICATE_OP(name, bits)                                                                   \
  HANDLER(name) {                                                                                  \
    write_predicate(&PREDICATE(0), bits, lanes);                                                   \
    return op + 1;                                                                                 \
  }                                                                                                \
  END_DEFINITION

static PREDICATE_OP(and_predicates, PREDICATE(1) & PREDICATE(2));
static PREDICATE_OP(or_predicates, PREDICATE(1) | PREDICATE(2));
static PREDICATE_OP(xor_predicates, PREDICATE(1) ^ PREDICATE(2));
PREDICATE_OP(not_predicate, ~PREDICATE(1));

handler *logic_handler(enum logic operation, enum type type) {
  static handler *const handlers[][WIDTHS] = {{and_predicates, and_32, and_64},
                                              {or_predicates, or_32, or_64},
                                              {xor_predicates, xor_32, xor_64}};
  return handlers[operation][width_of(type)];
}

static void decode_logic(struct decoder *decoder) {
  enum type type = take_type(decoder, BIT_TYPES "pred");
  emit_simple(decoder, logic_handler(opcode_in(decoder, LOGIC_NAMES), type), type, 2);
}

static void decode_not(struct decoder *decoder) {
  enum type type = take_type(decoder, BIT_TYPES "pred");
  EMIT(decoder, logic_handler(LOGIC_XOR, type), output(decoder, 0, type), input(decoder, 1, type),
       constant(decoder, type, UINT64_MAX));
}

static void decode_cnot(struct decoder *decoder) {
  enum type type = take_type(decoder, BIT_TYPES);
  EMIT(decoder, by_width(type, is_zero_32, is_zero_64), output(decoder, 0, type),
       extended_input(decoder, 1, type));
}

static void decode_shift(struct decoder *decoder) {
  // Left, right, and right with the sign; each by a register and by a constant; each in both
  // widths.
  static handler *const handlers[3][2][2] = {
      {{shift_left_32, shift_left_64}, {shift_left_32_by, shift_left_64_by}},
      {{shift_right_32, shift_right_64}, {shift_right_32_by, shift_right_64_by}},
      {{shift_right_s32, shift_right_s64}, {shift_right_s32_by, shift_right_s64_by}}};
  bool is_left = opcode_in(decoder, "shl") == 0;
  enum type type = take_type(decoder, is_left ? BIT_TYPES : BIT_TYPES INTEGER_TYPES);
  const struct ptx_operand *amount = operand_at(decoder, 2);
  bool is_wide = width_of(type) == WIDTH_64;
  bool is_fixed = amount->form == FORM_LITERAL && amount->literal.bits < (is_wide ? 64U : 32U);
  EMIT(decoder, handlers[!is_left + is_signed(type)][is_fixed][is_wide], output(decoder, 0, type),
       is_left ? input(decoder, 1, type) : extended_input(decoder, 1, type),
       is_fixed ? NO_OPERAND : read_operand(decoder, amount, U32))
      ->mode = (u32)amount->literal.bits;
}

static u32 take_clamp(struct decoder *decoder) {
  int choice = take_any(decoder, "wrap clamp");
  if (choice < 0)
    refuse(decoder);
  return choice > 0 ? IS_CLAMPED : 0;
}

static void decode_funnel_shift(struct decoder *decoder) {
  int direction = take_any(decoder, "l r");
  u32 mode = take_clamp(decoder);
  handler *run = direction ? funnel_right : funnel_left;
  emit_simple(decoder, direction < 0 ? NULL : run, take_type(decoder, "b32"), 3)->mode = mode;
}

static void decode_count(struct decoder *decoder) {
  enum type type = take_type(decoder, "b32 b64");
  handler *run = opcode_in(decoder, "popc") == 0 ? by_width(type, count_ones_32, count_ones_64)
                                                 : by_width(type, count_zeros_32, count_zeros_64);
  EMIT(decoder, run, output(decoder, 0, U32), input(decoder, 1, type));
}

static void decode_find(struct decoder *decoder) {
  enum type type = take_type(decoder, "u32 u64 s32 s64");
  u32 mode = is_signed(type) | (take(decoder, "shiftamt") ? GIVES_SHIFT : 0);
  EMIT(decoder, by_width(type, mode ? find_32 : find_u32, find_64), output(decoder, 0, U32),
       input(decoder, 1, type))
      ->mode = mode;
}

static void decode_reverse(struct decoder *decoder) {
  enum type type = take_type(decoder, "b32 b64");
  emit_simple(decoder, by_width(type, reverse_32, reverse_64), type, 1);
}

static void decode_extract(struct decoder *decoder) {
  enum type type = take_type(decoder, "u32 u64 s32 s64");
  EMIT(decoder, by_width(type, extract_32, extract_64), output(decoder, 0, type),
       input(decoder, 1, type), input(decoder, 2, U32), input(decoder, 3, U32))
      ->mode = is_signed(type);
}

static void decode_insert(struct decoder *decoder) {
  enum type type = take_type(decoder, "b32 b64");
  EMIT(decoder, by_width(type, insert_32, insert_64), output(decoder, 0, type),
       input(decoder, 1, type), input(decoder, 2, type), input(decoder, 3, U32),
       input(decoder, 4, U32));
}

static void decode_mask(struct decoder *decoder) {
  enum type type = take_type(decoder, "b32 u32 s32");
  u32 mode = take_clamp(decoder) | is_signed(type);
  emit_simple(decoder, opcode_in(decoder, "bmsk") == 0 ? run_bmsk : run_szext, type, 2)->mode =
      mode;
}

static void decode_permute(struct decoder *decoder) {
  u32 mode = (u32)(take_any(decoder, "f4e b4e rc8 ecl ecr rc16") + 1);
  emit_simple(decoder, run_prmt, take_type(decoder, "b32"), 3)->mode = mode;
}

// With "and" or "or" it also gives a predicate: whether the result is not zero, joined with
// another.
static void decode_lop3(struct decoder *decoder) {
  int logic = take_any(decoder, "and or");
  enum type type = take_type(decoder, "b32");
  if (logic < 0) {
    emit_simple(decoder, run_lop3, type, 4);
    return;
  }
  const struct ptx_operand *outputs = operand_at(decoder, 0);
  operand_t value = written_operand(decoder, item_at(decoder, outputs, 0), type);
  EMIT(decoder, run_lop3, value, input(decoder, 1, type), input(decoder, 2, type),
       input(decoder, 3, type), input(decoder, 4, type));
  operand_t is_set = COMPUTE(decoder, is_nonzero, PRED, value);
  EMIT(decoder, logic_handler(logic, PRED),
       written_operand(decoder, item_at(decoder, outputs, 1), PRED), is_set,
       input(decoder, 5, PRED));
}

static void decode_fns(struct decoder *decoder) {
  emit_simple(decoder, run_fns, take_type(decoder, "b32"), 3);
}

const struct instruction bit_instructions[] = {
    {LOGIC_NAMES, decode_logic},  {"not", decode_not},        {"shl shr", decode_shift},
    {"shf", decode_funnel_shift}, {"popc clz", decode_count}, {"bfind", decode_find},
    {"brev", decode_reverse},     {"bfe", decode_extract},    {"bfi", decode_insert},
    {"bmsk szext", decode_mask},  {"prmt", decode_permute},   {"lop3", decode_lop3},
    {"fns", decode_fns},          {"cnot", decode_cnot},      {0},
};
