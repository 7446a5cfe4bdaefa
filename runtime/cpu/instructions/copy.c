// Asynchronous copies. Each is done at once, so there is never anything to wait for.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

enum { BULK_UNIT = 16 };

// Its operands are the two addresses and how many bytes each lane reads; the rest are zeros. The
// access is the source's, and the mode is the destination's offset.
static HANDLER(copy_to_shared) {
  struct access to = {(s32)op->mode, SPACE_SHARED, op->access.bytes, op->access.bytes};
  char *targets[LANES];
  if (!locate(warp, op, to, FOR_WRITING, OPERAND(u64, 0), lanes, targets))
    return RESCHEDULE;
  while (lanes) {
    u32 size = OPERAND(u32, 2)[first_lane(lanes)];
    u32 alike = 0;
    EACH_LANE(i, lanes)
      alike |= bit_if(B(u32) == size, i);
    lanes &= ~alike;
    struct access from = op->access;
    from.used_bytes = (uint8_t)(size < from.bytes ? size : from.bytes);
    char *sources[LANES];
    if (size && !locate(warp, op, from, FOR_READING, OPERAND(u64, 1), alike, sources))
      return RESCHEDULE;
    EACH_LANE(i, alike) {
      memset(targets[i], 0, from.bytes);
      if (size)
        memcpy(targets[i], sources[i], from.used_bytes);
    }
  }
  return op + 1;
}

// Likewise, but the size is that of the whole copy, and it may go either way.
static HANDLER(copy_bulk) {
  struct access to = {(s32)op->mode, op->access.space == SPACE_GLOBAL ? SPACE_SHARED : SPACE_GLOBAL,
                      BULK_UNIT, BULK_UNIT};
  u64 addresses[2][LANES] = {0};
  char *pointers[2][LANES];
  EACH_LANE(i, lanes) {
    for (u64 done = 0; done < B(u32); done += BULK_UNIT) {
      addresses[0][i] = IN(u64, 0) + done;
      addresses[1][i] = A(u64) + done;
      if (!locate(warp, op, to, FOR_WRITING, addresses[0], 1U << i, pointers[0]) ||
          !locate(warp, op, op->access, FOR_READING, addresses[1], 1U << i, pointers[1]))
        return RESCHEDULE;
      memcpy(pointers[0][i], pointers[1][i], BULK_UNIT);
    }
  }
  return op + 1;
}

// Returns the destination's space.
static enum space emit_copy(struct decoder *decoder, handler *run, u32 unit, operand_t size) {
  enum space space = take_space(decoder);
  enum space other = space == SPACE_SHARED ? SPACE_GLOBAL : SPACE_SHARED;
  struct access to;
  struct access from;
  struct op *op = EMIT_EFFECT(decoder, run, take_access(decoder, 0, space, unit, &to),
                              take_access(decoder, 1, take_space(decoder), unit, &from), size);
  if ((space != SPACE_SHARED && space != SPACE_GLOBAL) || to.space != space || from.space != other)
    refuse(decoder);
  op->access = from;
  op->mode = (u32)to.offset;
  return space;
}

static void decode_bulk_copy(struct decoder *decoder) {
  ignore_cache_hints(decoder);
  operand_t size = input(decoder, 2, U32);
  emit_copy(decoder, copy_bulk, BULK_UNIT, size);
  if (take(decoder, "mbarrier::complete_tx::bytes"))
    emit_copy_completion(decoder, 3, size);
  else
    take(decoder, "bulk_group");
}

static void decode_small_copy(struct decoder *decoder) {
  u64 bytes = operand_at(decoder, 2)->literal.bits;
  ignore_cache_hints(decoder);
  operand_t size = constant(decoder, U32, bytes);
  if (operand_count(decoder) > 3 && !(decoder->taken_operands & 1U << 3))
    size = width_named(decoder, operand_at(decoder, 3), U32) == WIDTH_PREDICATE
               ? COMPUTE(decoder, select_handler(U32), U32, constant(decoder, U32, 0), size,
                         input(decoder, 3, PRED))
               : input(decoder, 3, U32);
  if (emit_copy(decoder, copy_to_shared, (u32)bytes, size) != SPACE_SHARED ||
      take_any(decoder, "ca cg") < 0 || (bytes != 4 && bytes != 8 && bytes != 16))
    refuse(decoder);
}

static void decode_copy(struct decoder *decoder) {
  if (!take(decoder, "async"))
    refuse(decoder);
  bool is_bulk = take(decoder, "bulk");
  if (take(decoder, "wait_group")) {
    take(decoder, "read");
    operand_at(decoder, 0);
  } else if (take(decoder, "mbarrier") && take(decoder, "arrive")) {
    emit_copy_arrival(decoder);
  } else if (take_any(decoder, "commit_group wait_all") < 0) {
    (is_bulk ? decode_bulk_copy : decode_small_copy)(decoder);
  }
}

const struct instruction copy_instructions[] = {{"cp", decode_copy}, {0}};
