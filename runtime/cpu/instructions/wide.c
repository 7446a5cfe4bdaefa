// What can be done with a register of 128 bits, which is kept as two of 64.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

#ifdef __x86_64__
#define WIDE_ATOMICS __attribute__((target("cx16")))
#else
#define WIDE_ATOMICS
#endif

struct halves {
  operand_t low, high;
};

enum kind { LOAD, STORE, EXCHANGE, COMPARE_AND_SWAP };

// An op has too few operands to give both halves of the old value, so the next op fetches this one.
static _Thread_local u64 old_high[LANES];

WIDE_ATOMICS static u128 transfer(enum kind kind, u128 *memory, u128 value, u128 expected) {
  u128 old = 0;
  memcpy(&old, memory, sizeof old); // In one piece, as for a vector.
  if (kind == LOAD)
    return old;
  if (kind == COMPARE_AND_SWAP)
    return __sync_val_compare_and_swap(memory, expected, value);
  while (!__sync_bool_compare_and_swap(memory, old, value))
    old = *memory;
  return old;
}

// Its operands are the old low half, the address, the new value and the expected one.
static HANDLER(run_access) {
  static const enum purpose purposes[] = {FOR_READING, FOR_WRITING, FOR_UPDATING, FOR_UPDATING};
  char *pointers[LANES];
  if (!locate(warp, op, op->access, purposes[op->mode], OPERAND(u64, 1), lanes, pointers))
    return RESCHEDULE;
  EACH_LANE(i, lanes) {
    u128 old = transfer(op->mode, (u128 *)pointers[i], (u128)C(u64) << 64 | B(u64),
                        (u128)IN(u64, 5) << 64 | D(u64));
    OPERAND(u64, 0)[i] = (u64)old;
    old_high[i] = (u64)(old >> 64);
  }
  return op + 1;
}

static LANE_BY_LANE(fetch_old_high, u64, old_high[i]);

// The operand is a wide register, a list of two narrower ones, or the sink.
static struct halves halves_of(struct decoder *decoder, u32 index, bool is_written) {
  const struct ptx_operand *operand = operand_at(decoder, index);
  struct ptx_local *local = local_named(decoder, operand->name);
  if (operand->form == FORM_NAME && local && local->kind == LOCAL_VARIABLE &&
      local->variable.space == SPACE_REG && local->variable.type == B128) {
    if (!local->is_placed) {
      local->place = new_register(decoder, WIDTH_64);
      local->place |= (u64)new_register(decoder, WIDTH_64) << 32;
    }
    local->is_placed = true;
    return (struct halves){(operand_t)local->place, (operand_t)(local->place >> 32)};
  }
  bool is_sink = is_written && span_is(operand->name, "_");
  if (!is_sink && item_count(operand) != 2)
    refuse(decoder);
  operand_t (*half)(struct decoder *, const struct ptx_operand *, enum type) =
      is_written ? written_operand : read_operand;
  return (struct halves){half(decoder, item_at(decoder, operand, 0), B64),
                         half(decoder, item_at(decoder, operand, !is_sink), B64)};
}

static void decode_move(struct decoder *decoder) {
  take_type(decoder, "b128");
  struct halves to = halves_of(decoder, 0, true);
  struct halves from = halves_of(decoder, 1, false);
  EMIT(decoder, copy_handler(B64), to.low, from.low);
  EMIT(decoder, copy_handler(B64), to.high, from.high);
}

static void decode_access(struct decoder *decoder) {
  enum kind kind = opcode_in(decoder, "ld st atom");
  if (kind == EXCHANGE && take(decoder, "cas"))
    kind = COMPARE_AND_SWAP;
  else if (kind == EXCHANGE && !take(decoder, "exch"))
    refuse(decoder);
  take_type(decoder, "b128");
  ignore(decoder, SCOPES "weak volatile relaxed acquire release acq_rel nc");
  ignore_cache_hints(decoder);
  struct access access;
  operand_t address = take_access(decoder, kind != STORE, take_space(decoder), 16, &access);
  if (kind == LOAD)
    emit_turn(decoder, address, access.space);
  struct halves value = {address, address};
  if (kind != LOAD)
    value = halves_of(decoder, kind, false); // Each kind has one more operand before it.
  struct halves expected = kind == COMPARE_AND_SWAP ? halves_of(decoder, 2, false) : value;
  operand_t low = COMPUTE(decoder, run_access, B64, address, value.low, value.high, expected.low,
                          expected.high);
  last_op(decoder)->mode = kind;
  last_op(decoder)->access = access;
  if (kind == STORE)
    return;
  struct halves old = halves_of(decoder, 0, true);
  EMIT(decoder, fetch_old_high, old.high);
  EMIT(decoder, copy_handler(B64), old.low, low);
  emit_watch(decoder, address, low, B64, kind == LOAD ? POLL_READ : POLL_LOCK);
}

const struct instruction wide_instructions[] = {
    {"mov", decode_move}, {"ld st atom", decode_access}, {0}};
