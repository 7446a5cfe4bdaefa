// Decodes a kernel with all that it may call.
#include "cpu/decode/decoder.h"

#include "launch/shape.h"
#include <stdio.h>
#include <stdlib.h>

struct function *function_for(struct builder *builder, const struct symbol *symbol) {
  struct function *function = names_get(&builder->functions, ADDRESS_AS_NAME(symbol));
  if (function)
    return function;
  struct program *program = builder->program;
  function = POOL_NEW(&program->pool, struct function, 1);
  function->symbol = symbol;
  function->index = program->functions.count;
  *PUSH(&program->pool, program->functions) = function;
  names_put(&builder->pool, &builder->functions, ADDRESS_AS_NAME(function->symbol), function);
  return function;
}

static void note_taken_addresses(struct builder *builder, const struct symbol *symbol) {
  struct ptx_body body;
  ptx_read_body(&builder->scratch, &symbol->unit->syntax, symbol->item->function, &body);
  EACH(instruction, body.instructions) {
    if (span_is(instruction->opcode, "call"))
      continue;
    EACH(operand, instruction->operands) {
      struct symbol *named =
          operand->form == FORM_NAME ? names_get(&symbol->unit->symbols, operand->name) : NULL;
      if (named)
        named->is_address_taken = true;
    }
  }
  pool_release(&builder->scratch);
}

// A pointer to a function may have been made by any kernel of the module.
static void add_indirect_callees(struct builder *builder) {
  struct module *module = builder->module;
  if (!module->knows_taken_addresses)
    EACH(symbol, module->symbols)
      if (is_defined_function(*symbol))
        note_taken_addresses(builder, *symbol);
  module->knows_taken_addresses = true;
  EACH(each, module->symbols) {
    const struct symbol *symbol = *each;
    if (symbol->is_address_taken && is_defined_function(symbol) &&
        !symbol->item->function->is_kernel)
      function_for(builder, symbol);
  }
}

static uint32_t threads_in(struct wt_dim3 shape) {
  uint64_t threads = volume_of(shape);
  return threads < UINT32_MAX ? (uint32_t)threads : UINT32_MAX;
}

static void gather_facts(const struct builder *builder, const struct symbol *kernel) {
  struct program *program = builder->program;
  const struct ptx_function *syntax = kernel->item->function;
  const struct function *function = program->functions.items[0];
  program->dynamic_shared_address =
      (uint32_t)align_up(builder->shared_end, builder->dynamic_shared_alignment);
  struct program_facts *facts = &program->facts;
  facts->symbol = pool_string(&program->pool, syntax->name.text, syntax->name.length);
  facts->architecture = kernel->unit->syntax.architecture;
  facts->parameter_count = function->signature.parameters.count;
  facts->parameters = function->signature.parameters.items;
  facts->shared_bytes = program->dynamic_shared_address - RESERVED_SHARED_BYTES;
  facts->local_bytes = function->local_bytes;
  facts->constant_bytes = builder->module->constant_bytes;
  facts->max_threads = threads_in(syntax->max_block);
  facts->required_block = syntax->required_block;
  facts->needs_cluster = syntax->needs_cluster;
}

static void build(struct builder *builder, const struct symbol *kernel) {
  struct program *program = builder->program;
  function_for(builder, kernel);
  bool has_indirect_callees = false;
  for (uint32_t i = 0; i < program->functions.count; i++) {
    decode_function(builder, program->functions.items[i]);
    if (builder->has_indirect_calls && !has_indirect_callees)
      add_indirect_callees(builder);
    has_indirect_callees = builder->has_indirect_calls;
  }
  size_t bytes = builder->constants.count * sizeof *builder->constants.items;
  char *room = POOL_NEW(&program->pool, char, bytes + CACHE_LINE_BYTES);
  program->constants = room + (-(uintptr_t)room & (CACHE_LINE_BYTES - 1));
  if (bytes)
    memcpy(program->constants, builder->constants.items, bytes);
  gather_facts(builder, kernel);
}

static bool try_to_build(struct builder *builder, const struct symbol *kernel) {
  if (setjmp(builder->pool.failure->escape))
    return false;
  build(builder, kernel);
  return true;
}

struct program *decode_program(struct module *module, const struct symbol *kernel,
                               char problem[PROBLEM_BYTES]) {
  struct program *program = calloc(1, sizeof *program);
  if (!program) {
    snprintf(problem, PROBLEM_BYTES, "out of memory");
    return NULL;
  }
  struct failure failure = {.problem = problem};
  struct builder builder = {.module = module,
                            .program = program,
                            .pool.failure = &failure,
                            .scratch.failure = &failure,
                            .shared_end = RESERVED_SHARED_BYTES,
                            .dynamic_shared_alignment = 1};
  program->pool.failure = &failure;
  bool is_built = try_to_build(&builder, kernel);
  program->pool.failure = NULL;
  pool_release(&builder.pool);
  pool_release(&builder.scratch);
  if (is_built)
    return program;
  program_free(program);
  return NULL;
}

void program_free(struct program *program) {
  if (program)
    pool_release(&program->pool);
  free(program);
}

const struct program_facts *program_facts(const struct program *program) {
  return &program->facts;
}
