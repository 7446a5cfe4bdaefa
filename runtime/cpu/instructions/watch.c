// Notices lanes that wait for another thread by polling memory, and lets that thread run.
//
// A poll that keeps giving what it gave before may be a wait. Letting other warps go first changes
// no count, so that happens soon. Letting other lanes of the warp go first does: they no longer
// wait to reconverge. So that happens only once the wait is next to certain.
#include "cpu/execute/grid.h"
#include "cpu/execute/lanes.h"
#include "cpu/instructions/instructions.h"

enum {
  WARP_PATIENCE = 16,
  LANE_PATIENCE = 4096,
  LONGEST_PAUSE = 64, // Between two polls of a wait, in turns.
  // For a loop that polls many addresses in turn, and so never repeats itself.
  MOST_POLLS = 1 << 18,
};

enum { IS_LOCK = 1, IS_WIDE = 2 };

static struct watch *watch_for(struct warp *warp, const struct op *op) {
  for (u32 i = 0; i < WATCHES && i < warp->next_watch; i++)
    if (warp->watches[i].op == op)
      return &warp->watches[i];
  struct watch *watch = &warp->watches[warp->next_watch++ % WATCHES];
  *watch = (struct watch){.op = op};
  return watch;
}

static VECTORIZED HANDLER(run_watch) {
  u64 digest = lanes;
  for (u32 i = 0; i < LANES; i++)
    digest += choose_64(lanes, i, IN(u64, 0) << 16, 0);
  for (u32 i = 0; i < LANES && !(op->mode & IS_WIDE); i++)
    digest += choose_32(lanes, i, A(u32), 0);
  for (u32 i = 0; i < LANES && op->mode & IS_WIDE; i++)
    digest += choose_64(lanes, i, A(u64), 0);
  struct watch *watch = watch_for(warp, op);
  if (watch->repeats >= WARP_PATIENCE)
    warp->waiting_turns = watch->digest == digest ? LONGEST_PAUSE : 0;
  watch->repeats = watch->digest == digest ? watch->repeats + 1 : 0;
  watch->digest = digest;
  warp->polls++;

  bool is_stale = watch->repeats && watch->repeats % WARP_PATIENCE == 0;
  bool is_endless = warp->polls % MOST_POLLS == 0;
  if (!is_stale && !is_endless)
    return op + 1;
  const struct op **impatient = &warp->worker->impatient[hint_for(op)];
  if (warp->path_count && watch->repeats >= LANE_PATIENCE)
    *impatient = op;
  bool yields = is_endless || op->mode & IS_LOCK || *impatient == op;
  park(warp, op + 1, warp->active, yields ? PATH_YIELDED : PATH_READY);
  if (!yields)
    warp->state = WARP_SPINNING;
  return RESCHEDULE;
}

void emit_watch(struct decoder *decoder, operand_t address, operand_t value, enum type type,
                bool is_lock) {
  EMIT_EFFECT(decoder, run_watch, address, value)->mode =
      (is_lock ? IS_LOCK : 0) | (width_of(type) == WIDTH_64 ? IS_WIDE : 0);
}
