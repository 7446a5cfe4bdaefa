// Arithmetic on f32 and f64. The CPU's own IEEE arithmetic gives the results; those that PTX only
// approximates are computed in full, which is within every bound that it states.
#include "cpu/execute/lanes.h"
#include "cpu/instructions/formats.h"
#include "cpu/instructions/instructions.h"
#include <fenv.h>
#include <math.h>

#define SIGN_32 0x80000000U
#define SIGN_64 0x8000000000000000U

ALWAYS_INLINE u32 bits_32(float value) {
  u32 bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return (bits & ~SIGN_32) > 0x7f800000U ? NAN_32 : bits;
}

ALWAYS_INLINE float clamped(float value) {
  float above = value > 0 ? value : 0;
  return above < 1 ? above : 1;
}

// f64 arithmetic passes on a NaN that it is given, made quiet. Where there are several, the
// handlers say which, since the CPU's choice would depend on how the compiler ordered the operands.
ALWAYS_INLINE double nan_or(double input, double value) {
  return isnan(input) ? input + input : value;
}

// A result that reaches the least normal number only by being rounded as a subnormal one is still
// flushed. `doubled` is the result for doubled inputs, which is rounded in full precision.
ALWAYS_INLINE u32 unless_tiny(float value, float doubled) {
  bool is_tiny = (fabsf(value) == 0x1p-126F) & (fabsf(doubled) < 0x1p-125F);
  return bits_32(value) & (is_tiny ? SIGN_32 : UINT32_MAX);
}

enum { KEEPS_NAN = 1, IS_MAX = 2, OF_MAGNITUDES = 4 };

// A number wins over a NaN, and -0 is below +0.
double float_extreme(double a, double b, bool is_max) {
  if (isnan(a) || isnan(b))
    return isnan(a) ? nan_or(b, b) : a;
  bool is_less = a < b || (a == b && signbit(a));
  return is_less == is_max ? b : a;
}

double chosen_extreme(double a, double b, uint32_t mode) {
  if (mode & KEEPS_NAN && (isnan(a) || isnan(b)))
    return NAN;
  if (!(mode & OF_MAGNITUDES))
    return float_extreme(a, b, mode & IS_MAX);
  double magnitude = float_extreme(fabs(a), fabs(b), mode & IS_MAX);
  return !signbit(a) != !signbit(b) ? -magnitude : magnitude;
}

// Plain min and max of f32 are common enough to need vector code. Inputs that are equal differ at
// most in the sign of zero, which `tie` settles.
ALWAYS_INLINE u32 picked(float a, float b, bool takes_b, u32 tie) {
  u32 bits = bits_32(takes_b || isnan(a) ? b : a);
  return a == b ? tie : bits;
}

// The fast division multiplies by a reciprocal that is flushed.
static float rough_quotient(float a, float b) {
  return fabsf(b) > 0x1p126F ? a * copysignf(0, b) : a / b;
}

// These two approximations read and write only the upper word of a double.
static u64 rough_root(u64 bits, bool is_square_root) {
  const struct format format = format_of(F64);
  double value = value_of(flushed(bits, format) >> 32 << 32, format);
  if (isnan(value_of(bits, format)) || (is_square_root && value < 0))
    return 0x7fffffffULL << 32;
  return flushed(rounded(1 / (is_square_root ? sqrt(value) : value), format, TO_NEAREST), format) >>
         32 << 32;
}

static bool is_of_class(double value, double least_normal, u32 mode) {
  bool is_subnormal = value != 0 && fabs(value) < least_normal;
  const bool answers[] = {
      isfinite(value), isinf(value), !isnan(value), isnan(value), isfinite(value) && !is_subnormal,
      is_subnormal};
  return answers[mode];
}

static LANEWISE(add_f32, u32, bits_32(A(float) + B(float)));
static LANEWISE(subtract_f32, u32, bits_32(A(float) - B(float)));
static LANEWISE(multiply_f32, u32, bits_32(A(float) * B(float)));
static LANEWISE(divide_f32, u32, bits_32(A(float) / B(float)));
static LANEWISE(fma_f32, u32, bits_32(fmaf(A(float), B(float), C(float))));
static LANEWISE(sqrt_f32, u32, bits_32(sqrtf(A(float))));
static LANEWISE(reciprocal_f32, u32, bits_32(1 / A(float)));
static LANEWISE(multiply_flushed, u32, unless_tiny(A(float) * B(float), 2 * A(float) * B(float)));
static LANEWISE(divide_flushed, u32, unless_tiny(A(float) / B(float), 2 * A(float) / B(float)));
static LANEWISE(reciprocal_flushed, u32, unless_tiny(1 / A(float), 2 / A(float)));
static LANEWISE(fma_flushed, u32,
                unless_tiny(fmaf(A(float), B(float), C(float)),
                            fmaf(2 * A(float), B(float), 2 * C(float))));
static LANEWISE(add_f64, double, nan_or(B(double), A(double) + B(double)));
static LANEWISE(subtract_f64, double, nan_or(B(double), A(double) - B(double)));
static LANEWISE(multiply_f64, double, nan_or(B(double), A(double) * B(double)));
static LANEWISE(divide_f64, double, A(double) / B(double));
static LANEWISE(fma_f64, double,
                nan_or(B(double), nan_or(C(double), fma(A(double), B(double), C(double)))));
static LANEWISE(sqrt_f64, double, sqrt(A(double)));
static LANEWISE(reciprocal_f64, double, 1 / A(double));
static LANEWISE(rsqrt_f32, u32, bits_32((float)(1 / sqrt((double)A(float)))));
static LANEWISE(rsqrt_f64, double, 1 / sqrt(A(double)));
static LANE_BY_LANE(rough_divide_f32, u32, bits_32(rough_quotient(A(float), B(float))));
static LANE_BY_LANE(rough_reciprocal_f64, u64, rough_root(A(u64), false));
static LANE_BY_LANE(rough_rsqrt_f64, u64, rough_root(A(u64), true));
static LANE_BY_LANE(sin_f32, u32, bits_32(sinf(A(float))));
static LANE_BY_LANE(cos_f32, u32, bits_32(cosf(A(float))));
static LANE_BY_LANE(log2_f32, u32, bits_32(log2f(A(float))));
static LANE_BY_LANE(exp2_f32, u32, bits_32(exp2f(A(float))));
static LANE_BY_LANE(tanh_f32, u32, bits_32(tanhf(A(float))));
static LANEWISE(min_f32, u32, picked(A(float), B(float), B(float) < A(float), A(u32) | B(u32)));
static LANEWISE(max_f32, u32, picked(A(float), B(float), B(float) > A(float), A(u32) & B(u32)));
static LANE_BY_LANE(extreme_f32, u32, bits_32((float)chosen_extreme(A(float), B(float), op->mode)));
static LANE_BY_LANE(extreme_f64, double, chosen_extreme(A(double), B(double), op->mode));
static LANEWISE(absolute_f32, u32, bits_32(fabsf(A(float))));
static LANEWISE(negative_f32, u32, bits_32(-A(float)));
static LANEWISE(absolute_f64, double, nan_or(A(double), fabs(A(double))));
static LANEWISE(negative_f64, double, nan_or(A(double), -A(double)));
static LANEWISE(copy_sign_f32, u32, (A(u32) & SIGN_32) | (B(u32) & ~SIGN_32));
static LANEWISE(copy_sign_f64, u64, (A(u64) & SIGN_64) | (B(u64) & ~SIGN_64));
static LANEWISE(saturate_f32, float, clamped(A(float)));
LANEWISE(flush_f32, u32, A(u32) & (A(u32) & 0x7f800000U ? UINT32_MAX : SIGN_32));
static LANEWISE_TEST(test_f32, is_of_class(A(float), 0x1p-126, op->mode));
static LANEWISE_TEST(test_f64, is_of_class(A(double), 0x1p-1022, op->mode));

// Runs the op's inner handler in the rounding of its mode.
static HANDLER(run_rounded) {
  static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  fesetround(modes[op->mode]);
  const struct op *next = op->inner(op, warp, lanes);
  fesetround(FE_TONEAREST);
  return next;
}

static void set_rounding(struct op *op, int rounding) {
  if (rounding <= TO_NEAREST)
    return;
  op->inner = op->run;
  op->run = run_rounded;
  op->mode = (u32)rounding;
}

struct operation {
  enum type type;
  bool flushes;
};

static struct operation take_operation(struct decoder *decoder) {
  enum type type = take_type(decoder, "f32 f64");
  return (struct operation){type, type == F32 && take(decoder, "ftz")};
}

static operand_t flush_if(struct decoder *decoder, bool flushes, operand_t value) {
  return flushes ? COMPUTE(decoder, flush_f32, F32, value) : value;
}

static operand_t emit_operation(struct decoder *decoder, struct operation operation, handler *run,
                                u32 count) {
  operand_t inputs[MOST_OPERANDS - 1] = {0};
  for (u32 n = 0; n < count; n++)
    inputs[n] = flush_if(decoder, operation.flushes, input(decoder, n + 1, operation.type));
  return compute_op(decoder, run, operation.type, inputs);
}

static void finish(struct decoder *decoder, struct operation operation, operand_t value) {
  value = flush_if(decoder, operation.flushes, value);
  if (operation.type == F32 && take(decoder, "sat"))
    value = COMPUTE(decoder, saturate_f32, F32, value);
  result(decoder, operation.type, value);
}

#define EXACT_OPCODES "add sub mul div fma mad sqrt rcp"

static void decode_exact(struct decoder *decoder) {
  static const struct {
    handler *f32, *f64;
    u32 inputs;
    handler *flushed; // Null where flushing the rounded result comes to the same.
  } table[] = {{add_f32, add_f64, 2, NULL},
               {subtract_f32, subtract_f64, 2, NULL},
               {multiply_f32, multiply_f64, 2, multiply_flushed},
               {divide_f32, divide_f64, 2, divide_flushed},
               {fma_f32, fma_f64, 3, fma_flushed},
               {fma_f32, fma_f64, 3, fma_flushed},
               {sqrt_f32, sqrt_f64, 1, NULL},
               {reciprocal_f32, reciprocal_f64, 1, reciprocal_flushed}};
  int which = opcode_in(decoder, EXACT_OPCODES);
  struct operation operation = take_operation(decoder);
  handler *run = by_width(operation.type, table[which].f32, table[which].f64);
  bool is_f32 = operation.type == F32;
  if (is_f32 && opcode_in(decoder, "div") == 0 && take_any(decoder, "approx full") == 0)
    run = rough_divide_f32;
  else if (!is_f32 && opcode_in(decoder, "rcp") == 0 && take(decoder, "approx") &&
           take(decoder, "ftz"))
    run = rough_reciprocal_f64;
  else if (is_f32 && opcode_in(decoder, "sqrt rcp") >= 0)
    take(decoder, "approx");
  int rounding = take_any(decoder, ROUNDING_NAMES);
  bool is_exact = rounding >= 0 || opcode_in(decoder, "mul") == 0;
  if (is_exact && operation.flushes && table[which].flushed)
    run = table[which].flushed;
  operand_t value = emit_operation(decoder, operation, run, table[which].inputs);
  set_rounding(last_op(decoder), rounding);
  finish(decoder, operation, value);
}

#define UNARY_OPCODES "abs neg rsqrt sin cos lg2 ex2 tanh"

static void decode_unary(struct decoder *decoder) {
  static handler *const table[][2] = {{absolute_f32, absolute_f64},
                                      {negative_f32, negative_f64},
                                      {rsqrt_f32, rsqrt_f64},
                                      {sin_f32},
                                      {cos_f32},
                                      {log2_f32},
                                      {exp2_f32},
                                      {tanh_f32}};
  struct operation operation = take_operation(decoder);
  handler *run = table[opcode_in(decoder, UNARY_OPCODES)][operation.type == F64];
  take(decoder, "approx");
  if (operation.type == F64 && opcode_in(decoder, "rsqrt") == 0 && take(decoder, "ftz"))
    run = rough_rsqrt_f64;
  finish(decoder, operation, emit_operation(decoder, operation, run, 1));
}

uint32_t take_extreme_mode(struct decoder *decoder) {
  u32 mode = opcode_in(decoder, "max") == 0 ? IS_MAX : 0;
  mode |= take(decoder, "NaN") ? KEEPS_NAN : 0;
  return mode | (take(decoder, "xorsign") && take(decoder, "abs") ? OF_MAGNITUDES : 0);
}

static void decode_extreme(struct decoder *decoder) {
  struct operation operation = take_operation(decoder);
  u32 mode = take_extreme_mode(decoder);
  handler *run = by_width(operation.type, extreme_f32, extreme_f64);
  if (operation.type == F32 && !(mode & ~IS_MAX))
    run = mode ? max_f32 : min_f32;
  operand_t value = emit_operation(decoder, operation, run, 2);
  last_op(decoder)->mode = mode;
  result(decoder, operation.type, value);
}

static void decode_copy_sign(struct decoder *decoder) {
  enum type type = take_type(decoder, "f32 f64");
  emit_simple(decoder, by_width(type, copy_sign_f32, copy_sign_f64), type, 2);
}

static void decode_test(struct decoder *decoder) {
  int which = take_any(decoder, "finite infinite number notanumber normal subnormal");
  enum type type = take_type(decoder, "f32 f64");
  EMIT(decoder, which < 0 ? NULL : by_width(type, test_f32, test_f64), output(decoder, 0, PRED),
       input(decoder, 1, type))
      ->mode = (u32)which;
}

const struct instruction float_instructions[] = {
    {EXACT_OPCODES, decode_exact},  {UNARY_OPCODES, decode_unary}, {"min max", decode_extreme},
    {"copysign", decode_copy_sign}, {"testp", decode_test},        {0},
};
