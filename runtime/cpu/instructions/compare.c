// Comparisons. Each is one of a few tests, with its inputs swapped or its result inverted.
#include "cpu/execute/lanes.h"
#include "cpu/instructions/formats.h"
#include "cpu/instructions/instructions.h"

// The op's mode is all ones to invert the result.
#define COMPARISON(name, ...)                                                                      \
  static VECTORIZED HANDLER(name) {                                                                \
    u32 bits = 0;                                                                                  \
    for (u32 i = 0; i < LANES; i++)                                                                \
      bits |= bit_if(__VA_ARGS__, i);                                                              \
    write_predicate(&PREDICATE(0), bits ^ op->mode, lanes);                                        \
    return op + 1;                                                                                 \
  }                                                                                                \
  END_DEFINITION

#define FLOAT_COMPARISONS(suffix, type)                                                            \
  COMPARISON(equal_##suffix, A(type) == B(type));                                                  \
  COMPARISON(less_##suffix, A(type) < B(type));                                                    \
  COMPARISON(at_most_##suffix, A(type) <= B(type));                                                \
  COMPARISON(differ_##suffix, (A(type) < B(type)) | (A(type) > B(type)));                          \
  COMPARISON(ordered_##suffix, (A(type) <= B(type)) | (A(type) > B(type)))

COMPARISON(equal_32, A(u32) == B(u32));
COMPARISON(equal_64, A(u64) == B(u64));
COMPARISON(less_u32, A(u32) < B(u32));
COMPARISON(less_u64, A(u64) < B(u64));
COMPARISON(less_s32, A(s32) < B(s32));
COMPARISON(less_s64, A(s64) < B(s64));
FLOAT_COMPARISONS(f32, float);
FLOAT_COMPARISONS(f64, double);
// The mode is the type, plus this if subnormal numbers are flushed.
enum { FLUSHES = 1 << 8 };
static LANE_BY_LANE(half_to_float, float,
                    value_of(op->mode &FLUSHES ? flushed(A(u32), format_of(op->mode % FLUSHES))
                                               : A(u32),
                             format_of(op->mode % FLUSHES)));

enum test { EQUAL, LESS, AT_MOST, DIFFER, ORDERED };

struct relation {
  enum test test;
  bool swaps;
  bool inverts;
};

#define INTEGER_RELATIONS "eq ne lt le gt ge lo ls hi hs"
#define FLOAT_RELATIONS "eq ne lt le gt ge equ neu ltu leu gtu geu num nan"

struct comparison {
  handler *run;
  struct relation relation;
  enum type type;
  bool flushes;
};

static struct comparison take_integer_comparison(struct decoder *decoder, enum type type) {
  static const struct relation relations[] = {{EQUAL, false, false}, {EQUAL, false, true},
                                              {LESS, false, false},  {LESS, true, true},
                                              {LESS, true, false},   {LESS, false, true}};
  enum { ALWAYS_UNSIGNED = 6 };
  int which = take_any(decoder, INTEGER_RELATIONS);
  if (which < 0 || (which >= ALWAYS_UNSIGNED && is_signed(type)))
    return (struct comparison){.type = type};
  struct relation relation = relations[which >= ALWAYS_UNSIGNED ? which - 4 : which];
  handler *less =
      is_signed(type) ? by_width(type, less_s32, less_s64) : by_width(type, less_u32, less_u64);
  return (struct comparison){relation.test == LESS ? less : by_width(type, equal_32, equal_64),
                             relation, type, false};
}

static struct comparison take_comparison(struct decoder *decoder, enum type type) {
  static const struct relation relations[] = {
      {EQUAL, false, false},   {DIFFER, false, false}, {LESS, false, false},
      {AT_MOST, false, false}, {LESS, true, false},    {AT_MOST, true, false},
      {DIFFER, false, true},   {EQUAL, false, true},   {AT_MOST, true, true},
      {LESS, true, true},      {AT_MOST, false, true}, {LESS, false, true},
      {ORDERED, false, false}, {ORDERED, false, true}};
  static handler *const tests[][2] = {{equal_f32, equal_f64},
                                      {less_f32, less_f64},
                                      {at_most_f32, at_most_f64},
                                      {differ_f32, differ_f64},
                                      {ordered_f32, ordered_f64}};
  if (is_integer(type))
    return take_integer_comparison(decoder, type);
  int which = take_any(decoder, FLOAT_RELATIONS);
  if (which < 0)
    return (struct comparison){.type = type};
  return (struct comparison){tests[relations[which].test][type == F64], relations[which], type,
                             type != F64 && take(decoder, "ftz")};
}

static operand_t comparable(struct decoder *decoder, const struct comparison *comparison, u32 index,
                            u32 half) {
  enum type type = comparison->type;
  operand_t value = input(decoder, index, type);
  if (!is_half(type))
    return comparison->flushes ? COMPUTE(decoder, flush_f32, F32, value)
                               : extended(decoder, value, type);
  if (half)
    value = COMPUTE(decoder, shift_right_32, B32, value, constant(decoder, B32, 16));
  value = COMPUTE(decoder, half_to_float, F32, value);
  last_op(decoder)->mode = type + (comparison->flushes ? FLUSHES : 0);
  return value;
}

static operand_t emit_test(struct decoder *decoder, const struct comparison *comparison, u32 half) {
  bool swaps = comparison->relation.swaps;
  operand_t a = comparable(decoder, comparison, swaps ? 2 : 1, half);
  operand_t b = comparable(decoder, comparison, swaps ? 1 : 2, half);
  operand_t test = COMPUTE(decoder, comparison->run, PRED, a, b);
  last_op(decoder)->mode = comparison->relation.inverts ? ALL_LANES : 0;
  return test;
}

static bool is_pair(enum type type) {
  return type == F16X2 || type == BF16X2;
}

// The second result is that of the upper halves or, where there are none, the opposite of the
// first.
static void emit_tests(struct decoder *decoder, enum type type, u32 count, operand_t results[2]) {
  int logic = take_any(decoder, LOGIC_NAMES);
  struct comparison comparison = take_comparison(decoder, type);
  results[0] = emit_test(decoder, &comparison, 0);
  if (count == 2)
    results[1] = is_pair(type) ? emit_test(decoder, &comparison, 1)
                               : COMPUTE(decoder, not_predicate, PRED, results[0]);
  for (u32 n = 0; logic >= 0 && n < count; n++)
    results[n] =
        COMPUTE(decoder, logic_handler(logic, PRED), PRED, results[n], input(decoder, 3, PRED));
}

#define COMPARED_TYPES BIT_TYPES INTEGER_TYPES HALF_TYPES "f32 f64"

static void decode_setp(struct decoder *decoder) {
  const struct ptx_operand *outputs = operand_at(decoder, 0);
  u32 count = outputs->form == FORM_PAIR ? 2 : 1;
  operand_t results[2] = {0};
  emit_tests(decoder, take_type(decoder, COMPARED_TYPES), count, results);
  for (u32 n = 0; n < count; n++)
    assign(decoder, count == 2 ? item_at(decoder, outputs, n) : outputs, PRED, results[n]);
}

static void decode_set(struct decoder *decoder) {
  enum type to = take_type(decoder, HALF_TYPES "u16 s16 u32 s32 f32");
  enum type from = take_type(decoder, COMPARED_TYPES);
  u64 truth = is_float(to) ? rounded(1, format_of(to), TO_NEAREST) : UINT32_MAX;
  operand_t results[2] = {0};
  emit_tests(decoder, from, 1 + is_pair(from), results);
  for (int n = 0; n <= is_pair(from); n++)
    results[n] = COMPUTE(decoder, select_handler(B32), B32, constant(decoder, B32, truth),
                         constant(decoder, B32, 0), results[n]);
  result(decoder, to,
         is_pair(from) ? COMPUTE(decoder, pack_halves, B32, results[0], results[1]) : results[0]);
}

static void decode_slct(struct decoder *decoder) {
  enum type type = take_type(decoder, BIT_TYPES INTEGER_TYPES "f32 f64");
  struct comparison sign = {.type = take_type(decoder, "s32 f32")};
  sign.flushes = sign.type == F32 && take(decoder, "ftz");
  operand_t value = comparable(decoder, &sign, 3, 0);
  operand_t is_first =
      sign.type == F32
          ? COMPUTE(decoder, at_most_f32, PRED, constant(decoder, F32, 0), value)
          : COMPUTE(decoder, less_s32, PRED, constant(decoder, S32, UINT32_MAX), value);
  EMIT(decoder, select_handler(type), output(decoder, 0, type), input(decoder, 1, type),
       input(decoder, 2, type), is_first);
}

const struct instruction compare_instructions[] = {
    {"setp", decode_setp}, {"set", decode_set}, {"slct", decode_slct}, {0}};
