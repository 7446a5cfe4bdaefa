// The SIMD video instructions, which work on the bytes or the halves of a word, as in __vadd4.
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

#define ON_HALVES "vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2 "
#define ON_BYTES "vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4 "
#define COMPARISONS "eq ne lt le gt ge"
enum operation { ADD, SUBTRACT, AVERAGE, DISTANCE, MIN, MAX, COMPARE };

// An op's mode.
union form {
  u32 bits;
  struct {
    uint8_t operation; // Plus the comparison, if it is one.
    uint8_t part_bits;
    bool is_result_signed : 1;
    bool is_a_signed : 1;
    bool is_b_signed : 1;
    bool saturates : 1;
    bool accumulates : 1; // The parts are added to the third input.
  };
};

static s32 combined(u32 operation, s32 a, s32 b) {
  switch (operation) {
  case ADD:
    return a + b;
  case SUBTRACT:
    return a - b;
  case AVERAGE: // Halves are rounded away from zero.
    return (a + b + (a + b >= 0)) >> 1;
  case DISTANCE:
    return a < b ? b - a : a - b;
  case MIN:
  case MAX:
    return (a < b) == (operation == MIN) ? a : b;
  default:
    return (const bool[]){a == b, a != b, (a < b), a <= b, (a > b), a >= b}[operation - COMPARE];
  }
}

static s32 saturated(s32 value, u32 bits, bool is_signed) {
  s32 most = (1 << (bits - is_signed)) - 1;
  s32 least = is_signed ? -most - 1 : 0;
  value = value < most ? value : most;
  return value > least ? value : least;
}

static u32 by_parts(union form form, u32 a, u32 b, u32 c) {
  u32 bits = form.part_bits;
  u32 word = form.accumulates ? c : 0;
  for (u32 shift = 0; shift < 32; shift += bits) {
    s32 value = combined(form.operation, part_of_word(a, shift, bits, form.is_a_signed),
                         part_of_word(b, shift, bits, form.is_b_signed));
    if (form.saturates)
      value = saturated(value, bits, form.is_result_signed);
    word += form.accumulates ? (u32)value : ((u32)value & ((1U << bits) - 1)) << shift;
  }
  return word;
}

static LANE_BY_LANE(run_video, u32, by_parts((union form){op->mode}, A(u32), B(u32), C(u32)));

static bool take_sign(struct decoder *decoder) {
  return take_type(decoder, "u32 s32") == S32;
}

// Operands that select their parts, as in a.b0123, are refused.
static void decode_video(struct decoder *decoder) {
  bool is_on_bytes = opcode_in(decoder, ON_BYTES) >= 0;
  union form form = {0};
  form.operation = (uint8_t)opcode_in(decoder, is_on_bytes ? ON_BYTES : ON_HALVES);
  form.part_bits = is_on_bytes ? 8 : 16;
  int comparison = 0;
  if (form.operation == COMPARE) {
    comparison = take_any(decoder, COMPARISONS);
    form.operation += comparison;
  } else {
    form.is_result_signed = take_sign(decoder);
    form.saturates = take(decoder, "sat");
  }
  form.is_a_signed = take_sign(decoder);
  form.is_b_signed = take_sign(decoder);
  form.accumulates = take(decoder, "add");
  emit_simple(decoder, comparison < 0 ? NULL : run_video, B32, 3)->mode = form.bits;
}

const struct instruction video_instructions[] = {{ON_HALVES ON_BYTES, decode_video}, {0}};
