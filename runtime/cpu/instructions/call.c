// Calls and the stack.
#include "cpu/execute/grid.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

LANEWISE(read_frame_address, u64, warp->frame->local_begin + op->mode);
static LANEWISE(read_stack_end, u64, warp->frame->local_end);

static void copy_parameters(const struct warp *warp, u32 lanes, u32 count, const struct frame *to,
                            const struct parameter *targets, const struct frame *from,
                            const struct parameter *sources) {
  EACH_LANE(lane, lanes) {
    char *local = local_memory(warp, lane);
    for (u32 n = 0; n < count; n++)
      memcpy(local + to->local_begin + targets[n].offset,
             local + from->local_begin + sources[n].offset,
             targets[n].size < sources[n].size ? targets[n].size : sources[n].size);
  }
}

static bool enter(const struct op *op, struct warp *warp, u32 lanes,
                  const struct function *callee) {
  const struct signature *given = &op->call->signature;
  if (given->parameters.count != callee->signature.parameters.count ||
      given->results.count > callee->signature.results.count) {
    fault(warp, op, first_lane(lanes), INCIDENT_BAD_CALL, "call of %.*s with the wrong signature",
          SPAN_ARGUMENTS(callee->symbol->item->name));
    return false;
  }
  struct frame *frame = frame_open(warp, callee, op, lanes);
  if (!frame)
    return false;
  copy_parameters(warp, lanes, given->parameters.count, frame, callee->signature.parameters.items,
                  warp->frame, given->parameters.items);
  warp->paths[warp->path_count++] = (struct path){callee->ops, frame, lanes, PATH_READY};
  if (--warp->fuel <= 0)
    warp->state = WARP_TIRED;
  return true;
}

static HANDLER(run_call) {
  park(warp, op + 1, warp->active & ~lanes, PATH_READY);
  enter(op, warp, lanes, op->call->callee);
  return RESCHEDULE;
}

static const struct function *function_at(const struct program *program, u64 address) {
  for (u32 i = 1; i < program->functions.count; i++)
    if ((uintptr_t)program->functions.items[i]->symbol == address)
      return program->functions.items[i];
  return NULL;
}

static HANDLER(run_indirect_call) {
  park(warp, op + 1, warp->active & ~lanes, PATH_READY);
  while (lanes) {
    u64 address = OPERAND(u64, 0)[first_lane(lanes)];
    const struct function *callee = function_at(warp->worker->grid->program, address);
    if (!callee)
      return fault(warp, op, first_lane(lanes), INCIDENT_BAD_CALL, "call through %s",
                   address ? "a pointer that is to no function of this kernel's module"
                           : "a null pointer");
    u32 alike = 0;
    EACH_LANE(i, lanes)
      alike |= bit_if(IN(u64, 0) == address, i);
    if (!enter(op, warp, alike, callee))
      break;
    lanes &= ~alike;
  }
  return RESCHEDULE;
}

HANDLER(run_return) {
  struct frame *frame = warp->frame;
  const struct signature *wanted = &frame->call->call->signature;
  park(warp, op + 1, warp->active & ~lanes, PATH_READY);
  copy_parameters(warp, lanes, wanted->results.count, frame->caller, wanted->results.items, frame,
                  frame->function->signature.results.items);
  warp->paths[warp->path_count++] =
      (struct path){frame->call + 1, frame->caller, lanes, PATH_READY};
  frame_leave(warp, frame, lanes);
  return RESCHEDULE;
}

static struct parameter passed_variable(struct decoder *decoder,
                                        const struct ptx_operand *operand) {
  struct ptx_local *local = operand->form == FORM_NAME ? local_named(decoder, operand->name) : NULL;
  if (local && local->kind == LOCAL_VARIABLE && local->variable.space == SPACE_PARAM)
    return (struct parameter){place_in_frame(decoder, local), (u32)local->variable.bytes};
  refuse_name(decoder, "a call that passes a register or a constant, in",
              decoder->instruction->spelling);
  return (struct parameter){0};
}

// Returns the operand that names the function.
static const struct ptx_operand *take_signature(struct decoder *decoder,
                                                struct signature *signature) {
  struct pool *pool = &decoder->builder->program->pool;
  u32 index = operand_at(decoder, 0)->form == FORM_LIST;
  if (index)
    EACH(item, operand_at(decoder, 0)->items)
      *PUSH(pool, signature->results) = passed_variable(decoder, item);
  // The prototype or the list of targets, if there is one, says nothing that is needed.
  for (u32 n = index + 1; n < operand_count(decoder); n++)
    EACH(item, operand_at(decoder, n)->items)
      *PUSH(pool, signature->parameters) = passed_variable(decoder, item);
  return operand_at(decoder, index);
}

static void decode_call(struct decoder *decoder) {
  struct builder *builder = decoder->builder;
  struct call *call = POOL_NEW(&builder->program->pool, struct call, 1);
  take(decoder, "uni");
  const struct ptx_operand *target = take_signature(decoder, &call->signature);
  if (local_named(decoder, target->name)) {
    builder->has_indirect_calls = true;
    EMIT_EFFECT(decoder, run_indirect_call, read_operand(decoder, target, B64))->call = call;
    return;
  }
  const struct symbol *symbol = names_get(&decoder->function->symbol->unit->symbols, target->name);
  handler *run = builtin_named(target->name, &call->signature);
  if (symbol && is_defined_function(symbol) && !symbol->item->function->is_kernel) {
    call->callee = function_for(builder, symbol);
    run = run_call;
  }
  if (!run)
    refuse_name(decoder, "the device function", target->name);
  EMIT_EFFECT(decoder, run, NO_OPERAND)->call = call;
}

// All lanes get the same address, with room for the one that asks for the most.
static HANDLER(run_alloca) {
  u64 most = 0;
  EACH_LANE(i, lanes)
    most = A(u64) > most ? A(u64) : most;
  u64 address = align_up(warp->frame->local_end, op->mode);
  if (!reserve_local(warp, op, most > UINT32_MAX ? most : address + most))
    return RESCHEDULE;
  warp->frame->local_end = (u32)(address + most);
  EACH_LANE(i, lanes)
    OPERAND(u64, 0)[i] = address;
  return op + 1;
}

// Lanes of the frame that are elsewhere may still use what lies above.
static HANDLER(restore_stack) {
  struct frame *frame = warp->frame;
  u64 end = frame->local_begin + frame->function->local_bytes;
  EACH_LANE(i, lanes)
    end = IN(u64, 0) > end ? IN(u64, 0) : end;
  if (lanes == frame->lanes && end < frame->local_end)
    frame->local_end = (u32)end;
  return op + 1;
}

static void decode_stack(struct decoder *decoder) {
  enum type type = take_type(decoder, "u64");
  if (opcode_in(decoder, "stacksave") == 0) {
    emit_simple(decoder, read_stack_end, type, 0);
  } else if (opcode_in(decoder, "stackrestore") == 0) {
    EMIT_EFFECT(decoder, restore_stack, input(decoder, 0, type));
  } else {
    u64 alignment = operand_count(decoder) > 2 ? operand_at(decoder, 2)->literal.bits : 0;
    emit_simple(decoder, alignment <= UINT16_MAX ? run_alloca : NULL, type, 1)->mode =
        alignment < 16 ? 16 : (u32)alignment;
  }
}

const struct instruction call_instructions[] = {
    {"call", decode_call}, {"alloca stacksave stackrestore", decode_stack}, {0}};
