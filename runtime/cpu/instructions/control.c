// Branches, barriers, and the ways that a thread ends.
#include "cpu/execute/grid.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

HANDLER(run_jump) {
  (void)warp;
  (void)lanes;
  return op + op->jump.taken;
}

HANDLER(run_branch) {
  u32 taken = PREDICATE(0) & lanes;
  if (taken == lanes)
    return op + op->jump.taken;
  if (!taken)
    return op + op->jump.not_taken;
  park(warp, op + op->jump.taken, taken, PATH_READY);
  park(warp, op + op->jump.not_taken, lanes & ~taken, PATH_READY);
  return RESCHEDULE;
}

HANDLER(run_repeat) {
  if (--warp->fuel > 0)
    return op + op->jump.taken;
  park(warp, op + op->jump.taken, lanes, PATH_READY);
  warp->state = WARP_TIRED;
  return RESCHEDULE;
}

static void emit_jump(struct decoder *decoder, struct span name) {
  const struct ptx_local *label = local_named(decoder, name);
  if (!label || label->kind != LOCAL_LABEL) {
    refuse_name(decoder, "a jump to", name);
    return;
  }
  EMIT_EFFECT(decoder, run_jump, NO_OPERAND);
  last_draft(decoder)->flow = FLOW_JUMP;
  last_draft(decoder)->target = label->instruction;
}

static void emit_ending(struct decoder *decoder, handler *run) {
  EMIT_EFFECT(decoder, run, NO_OPERAND);
  last_draft(decoder)->flow = FLOW_END;
}

static void decode_branch(struct decoder *decoder) {
  take(decoder, "uni");
  emit_jump(decoder, operand_at(decoder, 0)->name);
}

static HANDLER(run_trap) {
  return fault(warp, op, first_lane(lanes), INCIDENT_TRAP, "the kernel trapped");
}

HANDLER(run_unsupported) {
  return fault(warp, op, first_lane(lanes), INCIDENT_UNSUPPORTED,
               "%s is not supported on the CPU executor; run this program on a GPU", op->text);
}

static LANEWISE_TEST(has_index, A(u32) == op->mode);

// A chain of tests, which reconverges as a table would.
static void decode_indexed_branch(struct decoder *decoder) {
  take(decoder, "uni");
  const struct ptx_local *list = local_named(decoder, operand_at(decoder, 1)->name);
  if (!take(decoder, "idx") || decoder->guard || !list || list->kind != LOCAL_TARGETS) {
    refuse(decoder);
    return;
  }
  operand_t index = input(decoder, 0, U32);
  decoder->guard_flip = 0;
  for (u32 n = 0; n < list->targets.count; n++) {
    decoder->guard = COMPUTE(decoder, has_index, PRED, index);
    last_op(decoder)->mode = n;
    emit_jump(decoder, list->targets.items[n]);
    decoder->guard = NO_OPERAND;
  }
  emit_ending(decoder, run_trap);
}

static HANDLER(run_exit) {
  park(warp, op + 1, warp->active & ~lanes, PATH_READY);
  exit_lanes(warp, warp->frame, lanes);
  return RESCHEDULE;
}

void emit_return(struct decoder *decoder) {
  emit_ending(decoder, decoder->function->index ? run_return : run_exit);
}

static void decode_ending(struct decoder *decoder) {
  take(decoder, "uni");
  if (opcode_in(decoder, "ret") == 0)
    emit_return(decoder);
  else
    emit_ending(decoder, opcode_in(decoder, "exit") == 0 ? run_exit : run_trap);
}

enum barrier_kind { WAITS, ONLY_ARRIVES, REDUCES };
enum tally { COUNT, ALL, ANY };

// Its operands are the barrier, the number of threads and a vote.
static HANDLER(run_barrier) {
  u32 i = first_lane(lanes);
  u32 barrier = IN(u32, 0);
  if (barrier >= BARRIERS)
    return fault(warp, op, i, INCIDENT_TRAP, "there is no barrier %u", barrier);
  warp->barrier =
      warp->barrier == NO_BARRIER || warp->barrier == barrier ? barrier : MIXED_BARRIERS;
  warp->barrier_threads = A(u32);
  warp->barrier_votes |= PREDICATE(2) & lanes;
  warp->only_arrives = op->mode == ONLY_ARRIVES;
  return stop_at(warp, op, lanes, PATH_AT_BARRIER);
}

static LANEWISE(read_barrier_count, u32, warp->threads_for);
static LANEWISE_TEST(read_barrier_vote,
                     op->mode == ALL ? !warp->threads_against : warp->threads_for);

static void decode_barrier(struct decoder *decoder) {
  if (take(decoder, "warp") && take(decoder, "sync")) {
    emit_warp_barrier(decoder);
    return;
  }
  ignore(decoder, "cta aligned");
  int kind = take_any(decoder, "sync arrive red");
  u32 first = kind == REDUCES; // A reduction has its result before the others, and its vote after.
  bool has_count = operand_count(decoder) == 2 + 2 * first;
  EMIT_EFFECT(decoder, kind < 0 ? NULL : run_barrier, input(decoder, first, U32),
              has_count ? input(decoder, first + 1, U32) : constant(decoder, U32, 0),
              first ? input(decoder, operand_count(decoder) - 1, PRED) : constant(decoder, PRED, 0))
      ->mode = (u32)kind;
  if (kind != REDUCES)
    return;
  int tally = take_any(decoder, "popc and or");
  handler *read = tally == COUNT ? read_barrier_count : read_barrier_vote;
  emit_simple(decoder, tally < 0 ? NULL : read, take_type(decoder, tally == COUNT ? "u32" : "pred"),
              0)
      ->mode = (u32)tally;
}

// Kernels of a stream run one after another here, which meets every dependency.
static void decode_dependency(struct decoder *decoder) {
  take_any(decoder, "wait launch_dependents");
}

static void decode_counter_event(struct decoder *decoder) {
  take(decoder, "mask");
  operand_at(decoder, 0);
}

const struct instruction control_instructions[] = {
    {"bra", decode_branch},
    {"ret exit trap brkpt", decode_ending},
    {"bar barrier", decode_barrier},
    {"brx", decode_indexed_branch},
    {"griddepcontrol", decode_dependency},
    {"pmevent", decode_counter_event},
    {0},
};
