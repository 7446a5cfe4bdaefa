// Barriers in shared memory, as cuda::barrier and cuda::pipeline use them.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

// PTX leaves the layout open. An arrival's token is the barrier as it was before.
union phased {
  u64 bits;
  __extension__ struct {
    u64 pending : 20;
    u64 expected : 20;
    u64 bytes : 23; // That are still to be copied, modulo its range.
    u64 parity : 1;
  };
};

#define CHANGES "init inval arrive arrive_drop expect_tx complete_tx"
enum change { INITIALIZE, INVALIDATE, ARRIVE, ARRIVE_AND_DROP, EXPECT_BYTES, COMPLETE_BYTES };
enum test { BY_TOKEN, BY_PARITY };

// When every warp that can run has tested this often in vain, none is going to arrive.
enum { HOPELESS = 1 << 16 };

// False if it is an arrival too many.
static bool apply(union phased *barrier, enum change change, u32 count) {
  if (change <= INVALIDATE) {
    *barrier = (union phased){.pending = count, .expected = count};
    return true;
  }
  if (change >= EXPECT_BYTES) {
    barrier->bytes += change == EXPECT_BYTES ? count : -count;
  } else if (count <= barrier->pending) {
    barrier->expected -= change == ARRIVE_AND_DROP ? count : 0;
    barrier->pending -= count;
  } else {
    return false;
  }
  if (!barrier->pending && !barrier->bytes) {
    barrier->pending = barrier->expected;
    barrier->parity = !barrier->parity;
  }
  return true;
}

// Its operands are the token, the address and a count.
static HANDLER(change_barrier) {
  char *pointers[LANES];
  if (!locate(warp, op, op->access, FOR_WRITING, OPERAND(u64, 1), lanes, pointers))
    return RESCHEDULE;
  EACH_LANE(i, lanes) {
    union phased *barrier = (union phased *)pointers[i];
    OPERAND(u64, 0)[i] = barrier->bits;
    if (!apply(barrier, op->mode, B(u32)))
      return fault(warp, op, i, INCIDENT_TRAP, "this barrier expects no more arrivals");
  }
  for (u32 index = 0; index < warp->worker->grid->warps; index++)
    warp->block->warps[index].fruitless_tests = 0;
  return op + 1;
}

static bool is_hopeless(const struct block *block) {
  EACH_LANE(index, block->ready_warps)
    if (block->warps[index].fruitless_tests < HOPELESS)
      return false;
  return true;
}

// Its operands are the result, the address, and the token or the parity of the awaited phase.
static HANDLER(test_barrier) {
  char *pointers[LANES];
  if (!locate(warp, op, op->access, FOR_WRITING, OPERAND(u64, 1), lanes, pointers))
    return RESCHEDULE;
  u32 complete = 0;
  EACH_LANE(i, lanes) {
    u32 awaited = op->mode == BY_PARITY ? B(u32) & 1 : (union phased){B(u64)}.parity;
    complete |= bit_if(((union phased *)pointers[i])->parity != awaited, i);
  }
  write_predicate(&PREDICATE(0), complete, lanes);
  warp->fruitless_tests = complete ? 0 : warp->fruitless_tests + 1;
  if (warp->fruitless_tests < HOPELESS || !is_hopeless(warp->block))
    return op + 1;
  const union phased *barrier = (union phased *)pointers[first_lane(lanes)];
  return fault(warp, op, first_lane(lanes), INCIDENT_DEADLOCK,
               "this barrier can never complete: %u of its %u arrivals%s will not come",
               (u32)barrier->pending, (u32)barrier->expected,
               barrier->bytes ? ", and bytes that it expects," : "");
}

struct barrier_operand {
  operand_t address;
  struct access access;
};

static struct barrier_operand take_barrier(struct decoder *decoder, u32 index, enum space space) {
  struct barrier_operand barrier;
  barrier.address = take_access(decoder, index, space, sizeof(union phased), &barrier.access);
  ignore(decoder, SCOPES "release acquire relaxed b64");
  return barrier;
}

static operand_t emit_change(struct decoder *decoder, struct barrier_operand barrier,
                             enum change change, operand_t count) {
  operand_t token = COMPUTE(decoder, change_barrier, B64, barrier.address, count);
  last_op(decoder)->mode = change;
  last_op(decoder)->access = barrier.access;
  return token;
}

static void decode_change(struct decoder *decoder, enum change change) {
  u32 first = change == ARRIVE || change == ARRIVE_AND_DROP; // These have a token before the rest.
  struct barrier_operand barrier = take_barrier(decoder, first, take_space(decoder));
  operand_t count = operand_count(decoder) > first + 1 ? input(decoder, first + 1, U32)
                                                       : constant(decoder, U32, first);
  if (first && take(decoder, "expect_tx")) {
    emit_change(decoder, barrier, EXPECT_BYTES, count);
    count = constant(decoder, U32, 1);
  }
  take(decoder, "noComplete");
  operand_t token = emit_change(decoder, barrier, change, count);
  if (first)
    result(decoder, B64, token);
}

static void decode_test(struct decoder *decoder) {
  enum test test = take(decoder, "parity") ? BY_PARITY : BY_TOKEN;
  struct barrier_operand barrier = take_barrier(decoder, 1, take_space(decoder));
  if (operand_count(decoder) > 3)
    input(decoder, 3, U32); // How long it may be suspended.
  struct op *op = EMIT(decoder, test_barrier, output(decoder, 0, PRED), barrier.address,
                       input(decoder, 2, test == BY_PARITY ? U32 : B64));
  op->mode = test;
  op->access = barrier.access;
  emit_watch(decoder, barrier.address, constant(decoder, B32, 0), B32, POLL_PHASE);
}

static LANEWISE(read_pending, u32, (union phased){A(u64)}.pending);

static void decode_barrier(struct decoder *decoder) {
  int change = take_any(decoder, CHANGES);
  if (change >= 0)
    decode_change(decoder, change);
  else if (take_any(decoder, "test_wait try_wait") >= 0)
    decode_test(decoder);
  else
    EMIT(decoder, take(decoder, "pending_count") ? read_pending : NULL, output(decoder, 0, U32),
         input(decoder, 1, take_type(decoder, "b64")));
}

// The copies have landed already. Without noinc, their arrival is one that is added for them.
void emit_copy_arrival(struct decoder *decoder) {
  emit_change(decoder, take_barrier(decoder, 0, take_space(decoder)), ARRIVE,
              constant(decoder, U32, take(decoder, "noinc")));
}

void emit_copy_completion(struct decoder *decoder, uint32_t index, operand_t bytes) {
  emit_change(decoder, take_barrier(decoder, index, SPACE_SHARED), COMPLETE_BYTES, bytes);
}

const struct instruction phase_instructions[] = {{"mbarrier", decode_barrier}, {0}};
