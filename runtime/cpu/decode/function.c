// Turns one function's instructions into ops.
#include "cpu/decode/decoder.h"

#include "cpu/instructions/instructions.h"

enum { FRAME_ALIGNMENT = 16, LARGEST_PARAMETERS = 1 << 20 };

static struct parameter place_parameter(struct decoder *decoder, const struct ptx_body *body,
                                        const struct ptx_variable *variable) {
  struct builder *builder = decoder->builder;
  struct ptx_local *local = names_get(&body->scope->locals, variable->name);
  if (variable->space != SPACE_PARAM || variable->bytes > LARGEST_PARAMETERS || local->is_placed)
    fail(builder->pool.failure, "the parameter %.*s is of a kind that is not supported",
         SPAN_ARGUMENTS(variable->name));
  if (decoder->function->index)
    return (struct parameter){place_in_frame(decoder, local), (uint32_t)local->variable.bytes};
  struct program_facts *facts = &builder->program->facts;
  local->kind = LOCAL_KERNEL_PARAMETER;
  local->place = align_up(facts->parameter_bytes, variable->alignment);
  if (local->place > LARGEST_PARAMETERS)
    fail(builder->pool.failure, "the kernel's parameters are too large");
  facts->parameter_bytes = (uint32_t)(local->place + variable->bytes);
  return (struct parameter){(uint32_t)local->place, (uint32_t)variable->bytes};
}

static void place_parameters(struct decoder *decoder, const struct ptx_body *body) {
  struct pool *pool = &decoder->builder->program->pool;
  const struct ptx_function *syntax = decoder->function->symbol->item->function;
  struct signature *signature = &decoder->function->signature;
  EACH(each, syntax->results)
    *PUSH(pool, signature->results) = place_parameter(decoder, body, each);
  EACH(each, syntax->parameters)
    *PUSH(pool, signature->parameters) = place_parameter(decoder, body, each);
}

// PTX keeps only the innermost line of inlined code. The pass gives twins the user's lines; in
// other code, the function's own latest line stands in for one of a library's header.
static void locate(struct decoder *decoder, const struct ptx_body *body) {
  const struct ptx_instruction *instruction = decoder->instruction;
  bool is_twin = span_starts_with(decoder->function->symbol->item->name, "__wt_");
  bool is_usable =
      instruction->file && instruction->line &&
      (is_twin || instruction->file == body->file || !strstr(instruction->file, "/include/"));
  if (is_usable || (!decoder->location.file && instruction->line))
    decoder->location = (struct location){instruction->file, instruction->line, false};
  else
    decoder->location.is_approximate = true;
}

static bool writes_name(const struct ptx_operand *operand, struct span name) {
  EACH(item, operand->items)
    if (writes_name(item, name))
      return true;
  return operand->name.length == name.length && !memcmp(operand->name.text, name.text, name.length);
}

static void read_guard(struct decoder *decoder) {
  const struct ptx_instruction *instruction = decoder->instruction;
  decoder->guard = NO_OPERAND;
  if (!instruction->guard)
    return;
  struct ptx_operand plain = *instruction->guard;
  plain.is_negated = false;
  operand_t guard = read_operand(decoder, &plain, PRED);
  // The instruction's later ops must still see the guard as it was.
  if (instruction->operands.count && writes_name(instruction->operands.items, plain.name))
    guard = COMPUTE(decoder, copy_handler(PRED), PRED, guard);
  decoder->guard = decoder->refusal ? NO_OPERAND : guard;
  decoder->guard_flip = instruction->guard->is_negated ? ALL_LANES : 0;
}

static void decode_instruction(struct decoder *decoder) {
  const struct ptx_instruction *instruction = decoder->instruction;
  decoder->refusal = NULL;
  decoder->taken_modifiers = 0;
  decoder->taken_operands = 0;
  uint32_t start = decoder->drafts.ops.count;
  read_guard(decoder);
  if (!decoder->refusal)
    start = decoder->drafts.ops.count;
  instruction_decoder *decode = decoder_for(decoder);
  if (decode)
    decode(decoder);
  if (!decode ||
      (uint32_t)__builtin_popcountll(decoder->taken_modifiers) != instruction->modifiers.count ||
      (uint32_t)__builtin_popcount(decoder->taken_operands) != instruction->operands.count)
    refuse(decoder);
  if (decoder->refusal) {
    decoder->drafts.ops.count = start;
    EMIT_EFFECT(decoder, run_unsupported, NO_OPERAND)->text = decoder->refusal;
  }
}

static void find_swapped(struct decoder *decoder, const struct ptx_body *body) {
  EACH(each, body->instructions) {
    if (!span_is(each->opcode, "atom") || each->operands.count < 2)
      continue;
    EACH(modifier, each->modifiers)
      if (span_is(*modifier, "cas") && each->operands.items[1].name.length)
        names_put(&decoder->builder->scratch, &decoder->swapped, each->operands.items[1].name,
                  each);
  }
}

static void decode_body(struct decoder *decoder, const struct ptx_body *body) {
  struct drafts *drafts = &decoder->drafts;
  uint32_t *starts = POOL_NEW(&decoder->builder->scratch, uint32_t, body->instructions.count + 1);
  for (uint32_t i = 0; i < body->instructions.count; i++) {
    decoder->instruction = &body->instructions.items[i];
    locate(decoder, body);
    decode_instruction(decoder);
    starts[i + 1] = drafts->ops.count;
  }
  decoder->guard = NO_OPERAND;
  emit_return(decoder);
  EACH(draft, drafts->ops)
    if (draft->flow == FLOW_JUMP)
      draft->target = starts[draft->target];
}

void decode_function(struct builder *builder, struct function *function) {
  const struct symbol *symbol = function->symbol;
  struct ptx_body body;
  ptx_read_body(&builder->scratch, &symbol->unit->syntax, symbol->item->function, &body);
  struct decoder decoder = {.builder = builder, .function = function};
  function->local_alignment = FRAME_ALIGNMENT;
  new_register(&decoder, WIDTH_PREDICATE); // Which would be NO_OPERAND.
  decoder.carry = new_register(&decoder, WIDTH_32);
  place_parameters(&decoder, &body);
  find_swapped(&decoder, &body);
  decode_body(&decoder, &body);
  arrange_ops(&builder->scratch, &decoder.drafts);
  function->register_bytes = place_registers(&builder->scratch, &decoder.drafts);

  uint32_t count = decoder.drafts.ops.count;
  struct op *ops = POOL_NEW(&builder->program->pool, struct op, count);
  struct location *locations = POOL_NEW(&builder->program->pool, struct location, count);
  for (uint32_t i = 0; i < count; i++) {
    ops[i] = decoder.drafts.ops.items[i].op;
    locations[i] = decoder.drafts.ops.items[i].location;
  }
  function->polls_in_loop = decoder.drafts.polls_in_loop;
  function->ops = ops;
  function->locations = locations;
  pool_release(&builder->scratch);
}
