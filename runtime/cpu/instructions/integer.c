// Integer arithmetic. Values of 16 bits are extended where their upper bits would matter, and then
// use the 32-bit handlers.
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

ALWAYS_INLINE s32 saturated(s64 value) {
  s64 capped = LESSER(value, INT32_MAX);
  return (s32)GREATER(capped, INT32_MIN);
}

// A GPU's division never traps.
ALWAYS_INLINE u64 signed_quotient(s64 a, s64 b) {
  if (b == -1)
    return -(u64)a;
  return b ? (u64)(a / b) : UINT64_MAX;
}

ALWAYS_INLINE u64 signed_remainder(s64 a, s64 b) {
  if (b == -1)
    return 0;
  return b ? (u64)(a % b) : UINT64_MAX;
}

ALWAYS_INLINE s64 low_24_bits(u32 value, bool is_signed) {
  return is_signed ? (s32)(value << 8) >> 8 : (s32)(value & 0xffffff);
}

static LANEWISE(add_32, u32, A(u32) + B(u32));
static LANEWISE(add_64, u64, A(u64) + B(u64));
static LANEWISE(subtract_32, u32, A(u32) - B(u32));
static LANEWISE(subtract_64, u64, A(u64) - B(u64));
static LANEWISE(add_saturated, s32, saturated((s64)A(s32) + B(s32)));
static LANEWISE(subtract_saturated, s32, saturated((s64)A(s32) - B(s32)));
static LANEWISE(multiply_32, u32, A(u32) * B(u32));
static LANEWISE(multiply_64, u64, A(u64) * B(u64));
static LANEWISE(multiply_add_32, u32, A(u32) * B(u32) + C(u32));
static LANEWISE(multiply_wide_u32, u64, (u64)A(u32) * B(u32));
static LANEWISE(multiply_wide_s32, s64, (s64)A(s32) * B(s32));
static LANEWISE(multiply_high_u32, u32, (u64)A(u32) * B(u32) >> 32);
static LANEWISE(multiply_high_s32, s32, (s64)A(s32) * B(s32) >> 32);
static LANE_BY_LANE(multiply_high_u64, u64, (u128)A(u64) * B(u64) >> 64);
static LANE_BY_LANE(multiply_high_s64, s64, (s128)A(s64) * B(s64) >> 64);
// The mode is twice the shift, plus one if the inputs are signed.
static LANE_BY_LANE(multiply_24, u32,
                    low_24_bits(A(u32), op->mode & 1) * low_24_bits(B(u32), op->mode & 1) >>
                        op->mode / 2);
static LANE_BY_LANE(divide_u32, u32, B(u32) ? A(u32) / B(u32) : UINT32_MAX);
static LANE_BY_LANE(divide_u64, u64, B(u64) ? A(u64) / B(u64) : UINT64_MAX);
static LANE_BY_LANE(divide_s32, u32, signed_quotient(A(s32), B(s32)));
static LANE_BY_LANE(divide_s64, u64, signed_quotient(A(s64), B(s64)));
static LANE_BY_LANE(remainder_u32, u32, B(u32) ? A(u32) % B(u32) : UINT32_MAX);
static LANE_BY_LANE(remainder_u64, u64, B(u64) ? A(u64) % B(u64) : UINT64_MAX);
static LANE_BY_LANE(remainder_s32, u32, signed_remainder(A(s32), B(s32)));
static LANE_BY_LANE(remainder_s64, u64, signed_remainder(A(s64), B(s64)));
static LANEWISE(min_u32, u32, LESSER(A(u32), B(u32)));
static LANEWISE(min_u64, u64, LESSER(A(u64), B(u64)));
static LANEWISE(min_s32, s32, LESSER(A(s32), B(s32)));
static LANEWISE(min_s64, s64, LESSER(A(s64), B(s64)));
static LANEWISE(max_u32, u32, GREATER(A(u32), B(u32)));
static LANEWISE(max_u64, u64, GREATER(A(u64), B(u64)));
static LANEWISE(max_s32, s32, GREATER(A(s32), B(s32)));
static LANEWISE(max_s64, s64, GREATER(A(s64), B(s64)));

// Of one operation: for u32, u64, s32 and s64.
typedef handler *const variants[4];
static variants high_products = {multiply_high_u32, multiply_high_u64, multiply_high_s32,
                                 multiply_high_s64};
static variants quotients = {divide_u32, divide_u64, divide_s32, divide_s64};
static variants remainders = {remainder_u32, remainder_u64, remainder_s32, remainder_s64};
static variants minima = {min_u32, min_u64, min_s32, min_s64};
static variants maxima = {max_u32, max_u64, max_s32, max_s64};

static handler *variant(variants each, enum type type) {
  return each[2 * (is_signed(type) || type == S16X2) + (width_of(type) == WIDTH_64)];
}

handler *add_handler(enum type type) {
  return by_width(type, add_32, add_64);
}

static handler *subtract_handler(enum type type) {
  return by_width(type, subtract_32, subtract_64);
}

// Adds two values and a carry, which is a register of 0 or 1. The mode says how wide they are.
static HANDLER(add_with_carry) {
  EACH_LANE(i, lanes) {
    bool is_wide = op->mode;
    u128 sum = is_wide ? (u128)B(u64) + C(u64) + D(u32) : (u128)B(u32) + C(u32) + D(u32);
    OPERAND(u32, 1)[i] = (u32)(sum >> (is_wide ? 64 : 32));
    if (is_wide)
      OPERAND(u64, 0)[i] = (u64)sum;
    else
      OPERAND(u32, 0)[i] = (u32)sum;
  }
  return op + 1;
}

// As in the hardware, a difference is a sum with the complement, and carries where nothing is
// borrowed.
static void emit_carried_sum(struct decoder *decoder, enum type type, operand_t a, operand_t b,
                             bool subtracts) {
  bool reads_carry = opcode_in(decoder, "addc subc madc") >= 0;
  if (type_bytes(type) < 4 || !is_integer(type))
    refuse(decoder);
  if (subtracts)
    b = COMPUTE(decoder, subtract_handler(type), type, constant(decoder, type, UINT64_MAX), b);
  operand_t operands[MOST_OPERANDS] = {
      output(decoder, 0, type), take(decoder, "cc") ? decoder->carry : temporary(decoder, U32), a,
      b, reads_carry ? decoder->carry : constant(decoder, U32, subtracts)};
  emit_op(decoder, add_with_carry, 2, operands)->mode = type_bytes(type) == 8;
}

static bool uses_carry(const struct decoder *decoder) {
  EACH(modifier, decoder->instruction->modifiers)
    if (span_is(*modifier, "cc"))
      return true;
  return opcode_in(decoder, "addc subc madc") >= 0;
}

// Applies a handler to the two inputs or, for a packed type, to each half of them.
static operand_t combine(struct decoder *decoder, handler *run, enum type type, bool is_relu) {
  bool is_packed = type == U16X2 || type == S16X2;
  enum type element = type;
  if (is_packed)
    element = type == S16X2 ? S16 : U16;
  operand_t results[2] = {0};
  for (int half = 0; half <= is_packed; half++) {
    operand_t inputs[2];
    for (uint32_t n = 0; n < 2; n++) {
      inputs[n] = input(decoder, n + 1, type);
      if (half)
        inputs[n] = COMPUTE(decoder, shift_right_32, B32, inputs[n], constant(decoder, B32, 16));
      inputs[n] = extended(decoder, inputs[n], element);
    }
    results[half] = COMPUTE(decoder, run, element, inputs[0], inputs[1]);
    if (is_relu)
      results[half] = COMPUTE(decoder, max_s32, S32, results[half], constant(decoder, S32, 0));
  }
  return is_packed ? COMPUTE(decoder, pack_halves, B32, results[0], results[1]) : results[0];
}

static void decode_sum(struct decoder *decoder) {
  bool subtracts = opcode_in(decoder, "sub subc") >= 0;
  enum type type = take_type(decoder, INTEGER_TYPES "u16x2 s16x2");
  if (uses_carry(decoder)) {
    operand_t a = input(decoder, 1, type);
    emit_carried_sum(decoder, type, a, input(decoder, 2, type), subtracts);
    return;
  }
  handler *run = subtracts ? subtract_handler(type) : add_handler(type);
  if (type == S32 && take(decoder, "sat"))
    run = subtracts ? subtract_saturated : add_saturated;
  result(decoder, type, combine(decoder, run, type, false));
}

enum part { PART_LOW, PART_HIGH, PART_WIDE };

// `type` becomes that of the product.
static operand_t emit_product(struct decoder *decoder, int part, enum type *type) {
  enum type given = *type;
  operand_t a = extended_input(decoder, 1, given);
  operand_t b = extended_input(decoder, 2, given);
  if (opcode_in(decoder, "mul24 mad24") >= 0) {
    bool is_valid = type_bytes(given) == 4 && part != PART_WIDE;
    operand_t product = COMPUTE(decoder, is_valid ? multiply_24 : NULL, given, a, b);
    last_op(decoder)->mode = (part == PART_HIGH ? 2 * 16 : 0) + is_signed(given);
    return product;
  }
  if (part == PART_WIDE && type_bytes(given) > 2) {
    *type = B64;
    handler *run = is_signed(given) ? multiply_wide_s32 : multiply_wide_u32;
    return COMPUTE(decoder, by_width(given, run, NULL), B64, a, b);
  }
  if (part == PART_HIGH && type_bytes(given) > 2)
    return COMPUTE(decoder, variant(high_products, given), given, a, b);
  operand_t product = COMPUTE(decoder, by_width(given, multiply_32, multiply_64), given, a, b);
  return part == PART_HIGH
             ? COMPUTE(decoder, shift_right_32, B32, product, constant(decoder, B32, 16))
             : product;
}

static void decode_product(struct decoder *decoder) {
  int part = take_any(decoder, "lo hi wide");
  enum type type = take_type(decoder, INTEGER_TYPES);
  if (part < 0)
    refuse(decoder);
  if (opcode_in(decoder, "mad") == 0 && part == PART_LOW && type_bytes(type) < 8 &&
      !uses_carry(decoder)) {
    result(decoder, type,
           COMPUTE(decoder, multiply_add_32, type, input(decoder, 1, type), input(decoder, 2, type),
                   input(decoder, 3, type)));
    return;
  }
  operand_t product = emit_product(decoder, part, &type);
  if (opcode_in(decoder, "mul mul24") >= 0) {
    result(decoder, type, product);
  } else if (uses_carry(decoder)) {
    emit_carried_sum(decoder, type, product, input(decoder, 3, type), false);
  } else {
    handler *add = type == S32 && take(decoder, "sat") ? add_saturated : add_handler(type);
    result(decoder, type, COMPUTE(decoder, add, type, product, input(decoder, 3, type)));
  }
}

static void decode_division(struct decoder *decoder) {
  enum type type = take_type(decoder, INTEGER_TYPES);
  handler *run = variant(opcode_in(decoder, "div") == 0 ? quotients : remainders, type);
  result(decoder, type, combine(decoder, run, type, false));
}

static void decode_extreme(struct decoder *decoder) {
  enum type type = take_type(decoder, INTEGER_TYPES "u16x2 s16x2");
  bool is_relu = (type == S32 || type == S16X2) && take(decoder, "relu");
  result(decoder, type,
         combine(decoder, variant(opcode_in(decoder, "max") == 0 ? maxima : minima, type), type,
                 is_relu));
}

static void decode_sign(struct decoder *decoder) {
  enum type type = take_type(decoder, "s16 s32 s64");
  operand_t a = extended_input(decoder, 1, type);
  operand_t negative =
      COMPUTE(decoder, subtract_handler(type), type, constant(decoder, type, 0), a);
  result(decoder, type,
         opcode_in(decoder, "neg") == 0
             ? negative
             : COMPUTE(decoder, variant(maxima, type), type, a, negative));
}

static void decode_absolute_difference(struct decoder *decoder) {
  enum type type = take_type(decoder, INTEGER_TYPES);
  operand_t difference = COMPUTE(decoder, subtract_handler(type), type,
                                 combine(decoder, variant(maxima, type), type, false),
                                 combine(decoder, variant(minima, type), type, false));
  result(decoder, type,
         COMPUTE(decoder, add_handler(type), type, difference, input(decoder, 3, type)));
}

enum { DOT_A_SIGNED = 1, DOT_B_SIGNED = 2, DOT_OF_TWO = 4, DOT_HIGH = 8 };

static u32 dot_product(u32 a, u32 b, u32 mode) {
  u32 bits = mode & DOT_OF_TWO ? 16 : 8;
  u32 sum = 0;
  if (mode & DOT_HIGH)
    b >>= 16;
  for (u32 shift = 0; shift < 32; shift += bits, b >>= 8)
    sum += (u32)(part_of_word(a, shift, bits, mode & DOT_A_SIGNED) *
                 part_of_word(b, 0, 8, mode & DOT_B_SIGNED));
  return sum;
}

static LANE_BY_LANE(run_dot_product, u32, dot_product(A(u32), B(u32), op->mode) + C(u32));

static void decode_dot_product(struct decoder *decoder) {
  u32 mode = take_type(decoder, "u32 s32") == S32 ? DOT_A_SIGNED : 0;
  mode |= take_type(decoder, "u32 s32") == S32 ? DOT_B_SIGNED : 0;
  if (opcode_in(decoder, "dp2a") == 0)
    mode |= DOT_OF_TWO | (take_any(decoder, "lo hi") == PART_HIGH ? DOT_HIGH : 0);
  emit_simple(decoder, run_dot_product, B32, 3)->mode = mode;
}

const struct instruction integer_instructions[] = {
    {"add sub addc subc", decode_sum}, {"mul mad madc mul24 mad24", decode_product},
    {"min max", decode_extreme},       {"div rem", decode_division},
    {"neg abs", decode_sign},          {"sad", decode_absolute_difference},
    {"dp4a dp2a", decode_dot_product}, {0},
};
