// The ops, registers and constants of decoder.h.
#include "cpu/decode/decoder.h"

#include "cpu/instructions/instructions.h"

enum { LARGEST_CONSTANTS = 1 << 26 }; // In words.

enum width width_of(enum type type) {
  if (type == PRED)
    return WIDTH_PREDICATE;
  return type_bytes(type) < 8 ? WIDTH_32 : WIDTH_64;
}

operand_t new_register(struct decoder *decoder, enum width width) {
  PUSH(&decoder->builder->scratch, decoder->drafts.registers)->width = width;
  return 2 * (decoder->drafts.registers.count - 1);
}

operand_t temporary(struct decoder *decoder, enum type type) {
  operand_t operand = new_register(decoder, width_of(type));
  decoder->drafts.registers.items[operand / 2].is_temporary = true;
  return operand;
}

struct constant {
  uint64_t key[2]; // The word that it repeats, and how often.
  operand_t operand;
};

operand_t constant(struct decoder *decoder, enum type type, uint64_t value) {
  struct builder *builder = decoder->builder;
  if (type == PRED)
    value = value ? UINT64_MAX : 0;
  else if (width_of(type) == WIDTH_32)
    value = (uint32_t)value * 0x100000001U;
  uint64_t key[2] = {value, width_of(type) == WIDTH_64 ? LANES : LANES / 2};
  struct constant *known =
      names_get(&builder->constant_places, (struct span){(const char *)key, sizeof key});
  if (known)
    return known->operand;
  if (builder->constants.count > LARGEST_CONSTANTS)
    fail(builder->pool.failure, "a kernel has too many constants");
  known = POOL_NEW(&builder->pool, struct constant, 1);
  *known = (struct constant){{key[0], key[1]}, builder->constants.count * 8 + IN_CONSTANTS};
  for (uint64_t i = 0; i < key[1]; i++)
    *PUSH(&builder->pool, builder->constants) = value;
  names_put(&builder->pool, &builder->constant_places,
            (struct span){(const char *)known->key, sizeof key}, known);
  return known->operand;
}

struct op *emit_op(struct decoder *decoder, handler *run, uint32_t outputs,
                   const operand_t operands[MOST_OPERANDS]) {
  if (!run)
    refuse(decoder);
  struct draft *draft = PUSH(&decoder->builder->scratch, decoder->drafts.ops);
  *draft =
      (struct draft){.op = {.run = run, .guard = decoder->guard, .guard_flip = decoder->guard_flip},
                     .location = decoder->location,
                     .outputs = outputs};
  memcpy(draft->op.operands, operands, sizeof draft->op.operands);
  return &draft->op;
}

operand_t compute_op(struct decoder *decoder, handler *run, enum type type,
                     const operand_t inputs[MOST_OPERANDS - 1]) {
  operand_t operands[MOST_OPERANDS] = {temporary(decoder, type)};
  memcpy(operands + 1, inputs, sizeof operands - sizeof *operands);
  emit_op(decoder, run, 1, operands);
  return operands[0];
}

static bool is_fresh(struct decoder *decoder, operand_t value) {
  const struct drafts *drafts = &decoder->drafts;
  return !(value & IN_CONSTANTS) && drafts->registers.items[value / 2].is_temporary &&
         drafts->ops.count && last_draft(decoder)->outputs == 1 &&
         last_op(decoder)->operands[0] == value;
}

void assign(struct decoder *decoder, const struct ptx_operand *operand, enum type type,
            operand_t value) {
  // A load or a conversion may have a register that is wider than its type.
  if (width_of(type) == WIDTH_32 && width_named(decoder, operand, type) == WIDTH_64) {
    value = COMPUTE(decoder, is_signed(type) ? widen_signed : widen_unsigned, B64, value);
    type = B64;
  }
  operand_t destination = written_operand(decoder, operand, type);
  if (is_fresh(decoder, value))
    last_op(decoder)->operands[0] = destination;
  else
    EMIT(decoder, copy_handler(type), destination, value);
}

operand_t extended(struct decoder *decoder, operand_t value, enum type type) {
  if (type == PRED || type_bytes(type) >= 4)
    return value;
  value = COMPUTE(decoder, is_signed(type) ? extend_signed : extend_unsigned, B32, value);
  last_op(decoder)->mode = 32 - 8 * type_bytes(type);
  return value;
}

struct op *emit_simple(struct decoder *decoder, handler *run, enum type type, uint32_t inputs) {
  operand_t operands[MOST_OPERANDS] = {output(decoder, 0, type)};
  for (uint32_t n = 1; n <= inputs; n++)
    operands[n] = input(decoder, n, type);
  return emit_op(decoder, run, 1, operands);
}
