// Notices lanes that wait for another thread by polling memory, and lets that thread run.
//
// A poll that keeps giving what it gave before may be a wait. Letting other warps go first changes
// no count, so that happens soon. Letting other lanes of the warp go first does: they no longer
// wait to reconverge. So that happens only once the wait is next to certain.
#include "cpu/execute/access.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

enum {
  WARP_PATIENCE = 16, // These two count laps.
  LANE_PATIENCE = 4096,
  LONGEST_PAUSE = 64, // Between two polls of a wait, in turns.
  LONGEST_LAP = 4096,
  // For a wait in which no repeat is noticed.
  MOST_POLLS = 1 << 18,
  // New ops take over the same watch this often, so that a loop with more polls than there are
  // watches keeps some.
  TAKEOVERS = 1024,
};

enum { IS_WIDE = 8 }; // The rest of the mode is the kind of poll.

static struct watch *watch_for(struct warp *warp, const struct op *op) {
  for (u32 i = 0; i < WATCHES && i < warp->new_watches; i++)
    if (warp->watches[i].op == op)
      return &warp->watches[i];
  u32 count = warp->new_watches++;
  struct watch *watch = &warp->watches[count < WATCHES ? count : count / TAKEOVERS % WATCHES];
  *watch = (struct watch){.op = op};
  return watch;
}

// Brent's search for a cycle. True if this poll ends a lap that was like the one before.
static bool note_poll(struct watch *watch, u64 digest) {
  bool is_at_rest = digest == watch->latest;
  watch->latest = digest;
  if (digest == watch->first) {
    watch->repeats = watch->lap == watch->last_lap ? watch->repeats + 1 : 0;
    watch->last_lap = watch->lap;
    watch->longest = watch->length;
  } else if (is_at_rest || watch->length == watch->longest) {
    watch->first = digest;
    watch->repeats = 0;
    watch->longest = watch->longest < LONGEST_LAP ? 2 * watch->longest + 1 : 0;
  } else {
    watch->lap += digest;
    watch->length++;
    return false;
  }
  watch->lap = watch->length = 0;
  return watch->repeats;
}

static VECTORIZED HANDLER(run_watch) {
  enum poll poll = op->mode % IS_WIDE;
  u64 digest = lanes;
  for (u32 i = 0; i < LANES; i++)
    digest += choose_64(lanes, i, IN(u64, 0) << 16, 0);
  for (u32 i = 0; i < LANES && !(op->mode & IS_WIDE); i++)
    digest += choose_32(lanes, i, A(u32), 0);
  for (u32 i = 0; i < LANES && op->mode & IS_WIDE; i++)
    digest += choose_64(lanes, i, A(u64), 0);
  struct watch *watch = watch_for(warp, op);
  bool was_waiting = watch->repeats >= WARP_PATIENCE;
  bool has_repeated = note_poll(watch, digest);
  if (was_waiting)
    warp->waiting_turns = watch->repeats ? LONGEST_PAUSE : 0;
  // What another block or the host writes may yet lead these lanes to a barrier that others test.
  if (poll == POLL_READ || poll == POLL_LOCK)
    warp->fruitless_tests = 0;
  warp->polls++;

  bool is_stale = has_repeated && watch->repeats % WARP_PATIENCE == 0;
  bool is_endless = warp->polls % MOST_POLLS == 0;
  if (!is_stale && !is_endless)
    return op + 1;
  const struct op **impatient = &warp->worker->impatient[hint_for(op)];
  if (warp->path_count && watch->repeats >= LANE_PATIENCE)
    *impatient = op;
  bool yields = is_endless || poll >= POLL_LOCK || *impatient == op;
  park(warp, op + 1, warp->active, yields ? PATH_YIELDED : PATH_READY);
  if (!yields)
    warp->state = WARP_SPINNING;
  return RESCHEDULE;
}

void emit_watch(struct decoder *decoder, operand_t address, operand_t value, enum type type,
                enum poll poll) {
  EMIT_EFFECT(decoder, run_watch, address, value)->mode =
      poll | (width_of(type) == WIDTH_64 ? IS_WIDE : 0);
}

static HANDLER(run_turn) {
  if (warp->frame->function->polls_in_loop &&
      space_of(OPERAND(u64, 0)[first_lane(lanes)]) == SPACE_GLOBAL)
    await_earlier_blocks(warp->worker->grid, warp->block->number);
  return op + 1;
}

void emit_turn(struct decoder *decoder, operand_t address, enum space space) {
  if (space != SPACE_GENERIC && space != SPACE_GLOBAL)
    return;
  EMIT_EFFECT(decoder, run_turn, address);
  last_draft(decoder)->may_poll = true;
}
