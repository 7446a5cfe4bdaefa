// The operands of decoder.h.
#include "cpu/decode/decoder.h"

#include "cpu/instructions/instructions.h"

static const struct ptx_operand *missing(struct decoder *decoder) {
  static const struct ptx_operand sink = {.form = FORM_NAME, .name = {"_", 1}};
  refuse(decoder);
  return &sink;
}

const struct ptx_operand *operand_at(struct decoder *decoder, uint32_t index) {
  if (index >= operand_count(decoder) || index >= 32)
    return missing(decoder);
  decoder->taken_operands |= 1U << index;
  return &decoder->instruction->operands.items[index];
}

static bool has_items(const struct ptx_operand *operand) {
  return operand->form == FORM_LIST || operand->form == FORM_PAIR;
}

uint32_t item_count(const struct ptx_operand *operand) {
  return has_items(operand) ? operand->items.count : 1;
}

const struct ptx_operand *item_at(struct decoder *decoder, const struct ptx_operand *operand,
                                  uint32_t index) {
  if (index >= item_count(operand))
    return missing(decoder);
  return has_items(operand) ? &operand->items.items[index] : operand;
}

struct ptx_local *local_named(struct decoder *decoder, struct span name) {
  return name.length ? ptx_find_local(&decoder->builder->scratch, decoder->instruction->scope, name)
                     : NULL;
}

// NO_OPERAND if the name is no register's.
static operand_t register_named(struct decoder *decoder, const struct ptx_operand *operand) {
  struct ptx_local *local = local_named(decoder, operand->name);
  if (!local || local->kind != LOCAL_VARIABLE || local->variable.space != SPACE_REG)
    return NO_OPERAND;
  const struct ptx_variable *variable = &local->variable;
  if (variable->type == B128 || variable->bytes != type_bytes(variable->type) ||
      operand->component.length)
    refuse(decoder);
  if (!local->is_placed)
    local->place = new_register(decoder, width_of(variable->type));
  local->is_placed = true;
  return (operand_t)local->place;
}

static enum width width_of_register(const struct decoder *decoder, operand_t operand) {
  return decoder->drafts.registers.items[operand / 2].width;
}

enum width width_named(struct decoder *decoder, const struct ptx_operand *operand,
                       enum type otherwise) {
  operand_t named = register_named(decoder, operand);
  return named ? width_of_register(decoder, named) : width_of(otherwise);
}

// Finds a name's value, in the width that it comes in.
static operand_t read_name(struct decoder *decoder, const struct ptx_operand *operand,
                           enum space *space, enum width *width) {
  operand_t value = register_named(decoder, operand);
  if (!value)
    value = read_special_register(decoder, operand);
  if (value) {
    *width = width_of_register(decoder, value);
    return value;
  }
  *width = WIDTH_64;
  value = address_named(decoder, operand->name, space);
  if (value)
    return value;
  refuse_name(decoder, "the PTX name", operand->name);
  return constant(decoder, B64, 0);
}

operand_t read_operand(struct decoder *decoder, const struct ptx_operand *operand, enum type type) {
  if (operand->form == FORM_LITERAL)
    return constant(decoder, type, literal_as(operand->literal, type));
  if (operand->form != FORM_NAME) {
    refuse(decoder);
    return constant(decoder, type, 0);
  }
  if (span_is(operand->name, "WARP_SZ"))
    return constant(decoder, type, LANES + operand->literal.bits);
  enum space space = SPACE_GENERIC;
  enum width width = WIDTH_32;
  operand_t value = read_name(decoder, operand, &space, &width);
  if (width == WIDTH_64 && width_of(type) == WIDTH_32)
    value = COMPUTE(decoder, narrow, B32, value);
  else if (width != width_of(type))
    refuse(decoder);
  if (operand->is_negated)
    value = COMPUTE(decoder, type == PRED ? not_predicate : NULL, PRED, value);
  if (operand->literal.bits)
    value = COMPUTE(decoder, is_integer(type) ? add_handler(type) : NULL, type, value,
                    constant(decoder, type, operand->literal.bits));
  return value;
}

operand_t written_operand(struct decoder *decoder, const struct ptx_operand *operand,
                          enum type type) {
  bool is_plain = operand->form == FORM_NAME && !operand->is_negated && !operand->literal.bits;
  operand_t named = is_plain ? register_named(decoder, operand) : NO_OPERAND;
  if (named && width_of_register(decoder, named) == width_of(type))
    return named;
  if (!is_plain || !span_is(operand->name, "_"))
    refuse(decoder);
  return temporary(decoder, type);
}

operand_t read_address(struct decoder *decoder, const struct ptx_operand *operand,
                       enum space *space, int32_t *offset) {
  if (operand->form != FORM_ADDRESS || operand->items.count || operand->is_negated)
    refuse(decoder);
  *offset = 0;
  if (!operand->name.length)
    return constant(decoder, B64, operand->literal.bits);
  enum width width = WIDTH_64;
  operand_t base = read_name(decoder, operand, space, &width);
  // A 32-bit shared address may be below zero until its offset has been added.
  if (width != WIDTH_64)
    base = COMPUTE(decoder, width == WIDTH_32 ? widen_signed : NULL, B64, base);
  if ((int64_t)operand->literal.bits != (int32_t)operand->literal.bits)
    return COMPUTE(decoder, add_handler(B64), B64, base,
                   constant(decoder, B64, operand->literal.bits));
  *offset = (int32_t)operand->literal.bits;
  return base;
}
