// Where variables lie: the addresses of decoder.h.
#include "cpu/decode/decoder.h"

#include "cpu/instructions/instructions.h"

// Well past what a launch can ask for, so that it is the launch that fails.
enum { LARGEST_LAYOUT = 1 << 28 };
// Programs count on this much for dynamic shared memory, whatever type they declare it with.
enum { LEAST_SHARED_ALIGNMENT = 16 };

static uint32_t lay_out(struct builder *builder, uint64_t *end,
                        const struct ptx_variable *variable) {
  uint64_t address = align_up(*end, variable->alignment);
  *end = address + variable->bytes;
  if (*end > LARGEST_LAYOUT)
    fail(builder->pool.failure, "the variable %.*s is too large", SPAN_ARGUMENTS(variable->name));
  return (uint32_t)address;
}

uint32_t place_in_frame(struct decoder *decoder, struct ptx_local *local) {
  struct function *function = decoder->function;
  if (!local->is_placed) {
    uint64_t end = function->local_bytes;
    local->place = lay_out(decoder->builder, &end, &local->variable);
    local->is_placed = true;
    function->local_bytes = (uint32_t)end;
    if (local->variable.alignment > function->local_alignment)
      function->local_alignment = local->variable.alignment;
  }
  return (uint32_t)local->place;
}

static operand_t address_of_local(struct decoder *decoder, struct ptx_local *local,
                                  enum space *space) {
  struct builder *builder = decoder->builder;
  *space = local->variable.space;
  if (local->kind == LOCAL_KERNEL_PARAMETER)
    return constant(decoder, B64, local->place);
  if (local->kind == LOCAL_VARIABLE && *space == SPACE_SHARED) {
    if (!local->is_placed)
      local->place = lay_out(builder, &builder->shared_end, &local->variable);
    local->is_placed = true;
    return constant(decoder, B64, local->place);
  }
  if (local->kind != LOCAL_VARIABLE || (*space != SPACE_LOCAL && *space != SPACE_PARAM))
    return NO_OPERAND;
  *space = SPACE_LOCAL;
  operand_t address = COMPUTE(decoder, read_frame_address, B64, NO_OPERAND);
  last_op(decoder)->mode = place_in_frame(decoder, local);
  return address;
}

struct shared_place {
  const struct symbol *symbol;
  uint32_t address;
};

// Each kernel has its own layout, of the variables that it and its callees use.
static operand_t address_of_shared(struct decoder *decoder, const struct symbol *symbol) {
  struct builder *builder = decoder->builder;
  const struct ptx_variable *variable = symbol->item->variable;
  if (symbol->item->linkage == LINKAGE_EXTERN) {
    uint32_t alignment = (uint32_t)align_up(variable->alignment, LEAST_SHARED_ALIGNMENT);
    if (alignment > builder->dynamic_shared_alignment)
      builder->dynamic_shared_alignment = alignment;
    return COMPUTE(decoder, read_dynamic_shared_address, B64, NO_OPERAND);
  }
  struct shared_place *place = names_get(&builder->shared_places, ADDRESS_AS_NAME(symbol));
  if (!place) {
    place = POOL_NEW(&builder->pool, struct shared_place, 1);
    *place = (struct shared_place){symbol, lay_out(builder, &builder->shared_end, variable)};
    names_put(&builder->pool, &builder->shared_places, ADDRESS_AS_NAME(place->symbol), place);
  }
  return constant(decoder, B64, place->address);
}

operand_t address_named(struct decoder *decoder, struct span name, enum space *space) {
  struct ptx_local *local = local_named(decoder, name);
  if (local)
    return address_of_local(decoder, local, space);
  const struct symbol *symbol = names_get(&decoder->function->symbol->unit->symbols, name);
  if (!symbol)
    return NO_OPERAND;
  if (symbol->item->function)
    return constant(decoder, B64, (uintptr_t)symbol);
  *space = symbol->item->variable->space;
  if (*space == SPACE_SHARED)
    return address_of_shared(decoder, symbol);
  return symbol->address ? constant(decoder, B64, symbol->address) : NO_OPERAND;
}
