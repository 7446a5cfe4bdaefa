#include "cpu/instructions/instructions.h"

static const struct instruction *arithmetic_for(enum type type) {
  if (type == B128)
    return wide_instructions;
  if (is_half(type))
    return half_instructions;
  return is_float(type) ? float_instructions : integer_instructions;
}

instruction_decoder *decoder_for(const struct decoder *decoder) {
  const struct instruction *lists[] = {arithmetic_for(peek_type(decoder)),
                                       move_instructions,
                                       compare_instructions,
                                       memory_instructions,
                                       control_instructions,
                                       convert_instructions,
                                       bit_instructions,
                                       collective_instructions,
                                       atomic_instructions,
                                       copy_instructions,
                                       matrix_instructions,
                                       phase_instructions,
                                       call_instructions,
                                       video_instructions};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    for (const struct instruction *each = lists[i]; each->opcodes; each++)
      if (opcode_in(decoder, each->opcodes) >= 0)
        return each->decode;
  return NULL;
}
