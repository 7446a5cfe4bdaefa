// Conversions. The common ones have their own handlers, and one slow handler does all the rest.
#include "cpu/execute/lanes.h"
#include "cpu/instructions/formats.h"
#include "cpu/instructions/instructions.h"
#include <math.h>

// An op's mode. Its types are those of single elements, but for the formats of 8 bits.
union conversion {
  u32 bits;
  struct {
    unsigned from : 5;
    unsigned to : 5;
    unsigned rounding : 3;
    bool to_whole : 1; // It rounds to an integer.
    bool flushes : 1;
    bool saturates : 1;
    bool is_relu : 1;
    bool stays_finite : 1;
  };
};

enum { TF32_SPARE_BITS = 13 };

static long double source_value(u64 bits, union conversion how) {
  if (is_integer(how.from)) {
    u32 spare = 64 - 8 * type_bytes(how.from);
    return is_signed(how.from) ? (long double)((s64)(bits << spare) >> spare)
                               : (long double)(bits << spare >> spare);
  }
  struct format format = format_of(how.from);
  double value = value_of(how.flushes && how.from == F32 ? flushed(bits, format) : bits, format);
  if (!how.to_whole)
    return value;
  double (*const to_whole[])(double) = {nearbyint, trunc, floor, ceil};
  return to_whole[how.rounding](value);
}

static u64 to_integer(long double value, union conversion how) {
  u32 bits = 8 * type_bytes(how.to);
  if (isnan(value) && how.from != F64 && bits < 64)
    return 0;
  if (isnan(value))
    return (is_signed(how.to) ? UINT64_MAX : 1) << (bits - 1);
  long double most = (long double)(UINT64_MAX >> (64 - bits + is_signed(how.to)));
  value = fminl(fmaxl(value, is_signed(how.to) ? -most - 1 : 0), most);
  return value < 0 ? (u64)(s64)value : (u64)value;
}

static u64 to_float(long double value, union conversion how) {
  struct format format = format_of(how.to);
  if (how.saturates)
    value = value > 0 ? fminl(value, 1) : 0;
  if (how.is_relu && value <= 0)
    value = 0;
  if (how.stays_finite && !isnan(value)) {
    long double most = value_of(largest_finite(format), format);
    value = fminl(fmaxl(value, -most), most);
  }
  if (how.flushes && how.to == F32)
    return rounded_or_flushed(value, format, how.rounding);
  return rounded(value, format, how.rounding) << (how.to == TF32 ? TF32_SPARE_BITS : 0);
}

// A conversion to or from f64 keeps a NaN's payload, unless flushing an f32 has lost it already. So
// does rounding away to tf32, which a GPU does as if the bits were an integer.
static u64 from_nan(u64 bits, union conversion how) {
  if (how.rounding == TO_NEAREST_AWAY)
    return ((bits >> TF32_SPARE_BITS) - how.stays_finite) << TF32_SPARE_BITS;
  if (how.saturates || (how.from != F64 && how.to != F64))
    return to_float(NAN, how);
  if (how.flushes && how.from == F32)
    bits = NAN_32;
  return converted_nan(bits, format_of(how.from), format_of(how.to));
}

static u64 converted(u64 bits, union conversion how) {
  long double value = source_value(bits, how);
  if (is_integer(how.to))
    return to_integer(value, how);
  return isnan(value) ? from_nan(bits, how) : to_float(value, how);
}

static HANDLER(convert_any) {
  union conversion how = {op->mode};
  EACH_LANE(i, lanes) {
    u64 bits = converted(type_bytes(how.from) == 8 ? A(u64) : A(u32), how);
    if (type_bytes(how.to) == 8)
      OPERAND(u64, 0)[i] = bits;
    else
      OPERAND(u32, 0)[i] = (u32)bits;
  }
  return op + 1;
}

ALWAYS_INLINE s32 truncated(float value) {
  float safe = fabsf(value) < 0x1p31F ? value : 0;
  return (s32)safe | (value >= 0x1p31F ? INT32_MAX : 0) | (value <= -0x1p31F ? INT32_MIN : 0);
}

ALWAYS_INLINE u32 whole(float value) {
  u32 bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return isnan(value) ? NAN_32 : bits;
}

static LANEWISE(f32_from_s32, float, A(s32));
static LANEWISE(f32_from_u32, float, A(u32));
static LANEWISE(f32_from_f64, float, A(double));
static LANEWISE(f32_from_bf16, u32, A(u32) << 16);
static LANEWISE(f64_from_s32, double, A(s32));
static LANEWISE(f64_from_u32, double, A(u32));
static LANEWISE(f64_from_f32, double, A(float));
static LANEWISE(s32_from_f32, s32, truncated(A(float)));
static LANEWISE(nearest_f32, u32, whole(nearbyintf(A(float))));

static handler *quick_handler(union conversion how) {
  static const struct {
    handler *run;
    union conversion how;
  } table[] = {
      {f32_from_s32, {.from = S32, .to = F32}},
      {f32_from_u32, {.from = U32, .to = F32}},
      {f32_from_f64, {.from = F64, .to = F32}},
      {f32_from_bf16, {.from = BF16, .to = F32}},
      {f64_from_s32, {.from = S32, .to = F64}},
      {f64_from_u32, {.from = U32, .to = F64}},
      {f64_from_f32, {.from = F32, .to = F64}},
      {s32_from_f32, {.from = F32, .to = S32, .rounding = TO_ZERO, .to_whole = true}},
      {nearest_f32, {.from = F32, .to = F32, .to_whole = true}},
  };
  union conversion same = {0};
  same.from = same.to = how.to;
  if (how.bits == same.bits && type_bytes(how.to) >= 4)
    return copy_handler(how.to);
  for (size_t i = 0; i < sizeof table / sizeof *table; i++)
    if (table[i].how.bits == how.bits)
      return table[i].run;
  return convert_any;
}

static operand_t emit_conversion(struct decoder *decoder, union conversion how, operand_t value) {
  value = COMPUTE(decoder, quick_handler(how), how.to, value);
  last_op(decoder)->mode = how.bits;
  return value;
}

static operand_t emit_resize(struct decoder *decoder, enum type to, enum type from) {
  operand_t value = type_bytes(to) <= 4 && type_bytes(from) == 8 ? input(decoder, 1, B32)
                                                                 : input(decoder, 1, from);
  if (type_bytes(to) > type_bytes(from))
    value = extended(decoder, value, from);
  if (type_bytes(to) == 8 && type_bytes(from) < 8)
    value = COMPUTE(decoder, is_signed(from) ? widen_signed : widen_unsigned, to, value);
  return extended(decoder, value, to); // Its register may be wider than its type.
}

static bool is_bytes(enum type type) {
  return type == E4M3X2 || type == E5M2X2;
}

static enum type element_of(enum type type) {
  if (type == F16X2 || type == BF16X2)
    return type == F16X2 ? F16 : BF16;
  return type;
}

// A pair comes from another pair, or from two inputs of which the first gives the upper half.
static operand_t emit_pair(struct decoder *decoder, union conversion how) {
  enum type from = how.from;
  how.from = element_of(how.from);
  how.to = element_of(how.to);
  operand_t high = input(decoder, 1, from);
  operand_t low = from == F32 ? input(decoder, 2, F32) : high;
  if (from != F32)
    high = COMPUTE(decoder, is_bytes(from) || from != how.from ? shift_right_32 : NULL, B32, low,
                   constant(decoder, B32, format_bits(format_of(from))));
  return COMPUTE(decoder, is_bytes(how.to) ? pack_bytes : pack_halves, B32,
                 emit_conversion(decoder, how, low), emit_conversion(decoder, how, high));
}

// The mode is twice the bits of each field, plus one if they are signed.
static u32 saturated_field(s32 value, u32 mode) {
  u32 bits = mode / 2;
  s32 least = mode & 1 ? -(1 << (bits - 1)) : 0;
  s32 most = least + (1 << bits) - 1;
  value = value < least ? least : value;
  return (u32)(value > most ? most : value) & ((1U << bits) - 1);
}

static LANE_BY_LANE(run_pack, u32,
                    saturated_field(B(s32), op->mode) |
                        saturated_field(A(s32), op->mode) << op->mode / 2 |
                        (u64)C(u32) << op->mode / 2 * 2);

static void decode_pack(struct decoder *decoder) {
  int which = take_any(decoder, "u2 s2 u4 s4 u8 s8 u16 s16");
  if (which < 0 || !take(decoder, "sat")) {
    refuse(decoder);
    return;
  }
  u32 bits = 2U << which / 2;
  take_type(decoder, "s32");
  operand_t rest =
      bits < 16 ? input(decoder, 3, take_type(decoder, "b32")) : constant(decoder, B32, 0);
  EMIT(decoder, run_pack, output(decoder, 0, B32), input(decoder, 1, S32), input(decoder, 2, S32),
       rest)
      ->mode = 2 * bits + (u32)which % 2;
}

#define CONVERTED_TYPES INTEGER_TYPES HALF_TYPES "u8 s8 f32 f64 e4m3x2 e5m2x2"

static void decode_convert(struct decoder *decoder) {
  if (take(decoder, "pack")) {
    decode_pack(decoder);
    return;
  }
  union conversion how = {0};
  enum type to = take_type(decoder, CONVERTED_TYPES " tf32");
  enum type from = take_type(decoder, CONVERTED_TYPES);
  int whole_rounding = take_any(decoder, "rni rzi rmi rpi");
  int rounding = whole_rounding >= 0 ? whole_rounding : take_any(decoder, ROUNDING_NAMES " rna");
  how.to = to;
  how.from = from;
  how.rounding = rounding < 0 ? TO_NEAREST : (unsigned)rounding;
  how.to_whole = whole_rounding >= 0;
  how.flushes = take(decoder, "ftz") && to != F16; // There a GPU disregards it.
  how.saturates = take(decoder, "sat");
  how.is_relu = take(decoder, "relu");
  how.stays_finite = take(decoder, "satfinite");
  if (is_integer(to) && is_integer(from) && !how.saturates)
    result(decoder, to, emit_resize(decoder, to, from));
  else if (is_bytes(to) || element_of(to) != to)
    result(decoder, to, emit_pair(decoder, how));
  else if (is_bytes(from) || element_of(from) != from)
    refuse(decoder);
  else
    result(decoder, to, emit_conversion(decoder, how, input(decoder, 1, from)));
}

const struct instruction convert_instructions[] = {{"cvt", decode_convert}, {0}};
