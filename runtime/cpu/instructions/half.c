// Arithmetic on f16 and bf16, single or in pairs. Each is done in doubles and rounded once.
#include "cpu/execute/lanes.h"
#include "cpu/instructions/formats.h"
#include "cpu/instructions/instructions.h"
#include <math.h>

#define OPCODES "neg abs tanh ex2 add sub mul min max fma"
enum kind { NEG, ABS, TANH, EX2, ADD, SUB, MUL, MIN, MAX, FMA };

// An op's mode.
union half_mode {
  u32 bits;
  struct {
    unsigned kind : 4;
    unsigned type : 5;
    unsigned extreme : 3;
    bool flushes : 1;
    bool saturates : 1;
    bool is_relu : 1;
  };
};

static u32 inputs_of(enum kind kind) {
  return 1 + (kind >= ADD) + (kind == FMA);
}

static double evaluate(union half_mode mode, const double in[3]) {
  switch (mode.kind) {
  case NEG:
    return -in[0];
  case ABS:
    return fabs(in[0]);
  case TANH:
    return tanh(in[0]);
  case EX2:
    return exp2(in[0]);
  case ADD:
    return narrow_fma(in[0], 1, in[1]);
  case SUB:
    return narrow_fma(in[0], 1, -in[1]);
  case MUL:
    return in[0] * in[1];
  case FMA:
    return narrow_fma(in[0], in[1], in[2]);
  default:
    return chosen_extreme(in[0], in[1], mode.extreme);
  }
}

static u32 compute_element(union half_mode mode, const u32 words[3], u32 shift) {
  struct format format = format_of(mode.type);
  double in[3] = {0};
  for (u32 n = 0; n < inputs_of(mode.kind); n++)
    in[n] = value_of(mode.flushes ? flushed(words[n] >> shift, format) : words[n] >> shift, format);
  double value = evaluate(mode, in);
  if (mode.saturates)
    value = value > 0 ? fmin(value, 1) : 0;
  if (mode.is_relu && value <= 0)
    value = 0;
  return (u32)(mode.flushes ? rounded_or_flushed : rounded)(value, format, TO_NEAREST) << shift;
}

static HANDLER(run_half) {
  union half_mode mode = {op->mode};
  EACH_LANE(i, lanes) {
    u32 words[3] = {0};
    for (u32 n = 0; n < inputs_of(mode.kind); n++)
      words[n] = IN(u32, n + 1);
    OPERAND(u32, 0)
    [i] = compute_element(mode, words, 0) |
          (type_bytes(mode.type) == 4 ? compute_element(mode, words, 16) : 0);
  }
  return op + 1;
}

static void decode_half(struct decoder *decoder) {
  union half_mode mode = {0};
  mode.kind = (unsigned)opcode_in(decoder, OPCODES);
  mode.type = take_type(decoder, HALF_TYPES);
  mode.extreme = take_extreme_mode(decoder);
  mode.flushes = take(decoder, "ftz");
  mode.saturates = take(decoder, "sat");
  mode.is_relu = take(decoder, "relu");
  ignore(decoder, "rn approx");
  emit_simple(decoder, run_half, mode.type, inputs_of(mode.kind))->mode = mode.bits;
}

const struct instruction half_instructions[] = {{OPCODES, decode_half}, {0}};
