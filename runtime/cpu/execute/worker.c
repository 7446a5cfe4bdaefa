// One CPU thread's share of a grid.
//
// It runs one block at a time, which keeps memory small. But a GPU holds many at once, and a kernel
// may count on that. So when every thread's blocks only poll, more are started, as many as the GPU
// would hold. A wait may also pass for work; so they are started too, if more slowly and only
// within the budget, when no block has ended for long.
#include "cpu/execute/access.h"
#include "support/clock.h"

#include <sched.h>
#include <stdlib.h>

// How long all must have spun before more blocks are started, before more are started than fit the
// budget, and before the owner is told. A loop that only looks like a wait is mostly over by then.
#define CROWDING_NS 20000000U
#define OVERCROWDING_NS 3000000000U
#define STALL_NS 50000000U
#define LONG_HAUL_NS 500000000U
// How long a block holds back while no earlier one ends.
#define ORDER_NS 1000000000U

static void set_stalled(struct grid *grid, bool is_stalled) {
  const struct grid_listener *listener = &grid->request->listener;
  if (grid->is_stalled == is_stalled)
    return;
  pthread_mutex_lock(&grid->lock);
  if (atomic_exchange(&grid->is_stalled, is_stalled) != is_stalled && listener->stall)
    listener->stall(listener->context, is_stalled);
  pthread_mutex_unlock(&grid->lock);
}

static void set_idle(struct worker *worker, bool is_idle) {
  struct grid *grid = worker->grid;
  if (worker->is_idle == is_idle)
    return;
  worker->is_idle = is_idle;
  if (is_idle) {
    grid->idle_since = monotonic_ns();
    grid->busy_workers--;
  } else {
    grid->busy_workers++;
    set_stalled(grid, false);
  }
}

static bool start_block(struct worker *worker) {
  struct grid *grid = worker->grid;
  uint64_t number = grid->blocks_started++;
  if (number >= grid->blocks)
    return false;
  struct block *block = block_start(worker, number);
  if (!block) {
    fail_for_memory(grid);
    return false;
  }
  if (worker->blocks)
    grid->is_unordered = true;
  block->next = worker->blocks;
  worker->blocks = block;
  return true;
}

enum room { NO_ROOM, ROOM_ON_A_GPU, ROOM_IN_BUDGET };

static enum room room_for_block(const struct grid *grid) {
  uint64_t done = grid->blocks_done;
  uint64_t started = grid->blocks_started;
  uint64_t held = started - done;
  if (started >= grid->blocks || held >= grid->request->resident_blocks)
    return NO_ROOM;
  return held < grid->blocks_in_budget ? ROOM_IN_BUDGET : ROOM_ON_A_GPU;
}

// Whether a wait this long earns another block.
static bool may_add_block(struct grid *grid, uint64_t waited) {
  enum room room = room_for_block(grid);
  if (room == NO_ROOM)
    return false;
  uint64_t patience = room == ROOM_IN_BUDGET ? CROWDING_NS : OVERCROWDING_NS;
  if (waited > patience && waited > grid->longest_wait)
    grid->longest_wait = waited;
  return grid->longest_wait > patience;
}

// Polls are counted like any load. If a block polled for as long as the thread of an earlier one
// happened to take, a scan's counts would differ from run to run.
void await_earlier_blocks(struct grid *grid, uint64_t number) {
  uint64_t seen = UINT64_MAX;
  uint64_t since = 0;
  for (uint64_t done = 0;
       !grid->is_unordered && !grid->has_failed && (done = grid->blocks_done) < number;
       sched_yield()) {
    if (done != seen)
      since = monotonic_ns();
    else if (monotonic_ns() - since > ORDER_NS)
      grid->is_unordered = true;
    seen = done;
  }
}

static void wait_for_others(struct worker *worker, uint32_t held) {
  struct grid *grid = worker->grid;
  grid->is_unordered = true;
  uint64_t since = grid->idle_since;
  uint64_t waited = monotonic_ns() - since;
  uint32_t added = 0;
  while (!grid->busy_workers && added < held && may_add_block(grid, waited) && start_block(worker))
    added++;
  if (added)
    grid->idle_since = monotonic_ns();
  else if (!grid->busy_workers && waited > STALL_NS)
    set_stalled(grid, true);
  sched_yield();
}

// Doubles its blocks, up to its share, whenever a long while has passed in which no block ended.
static void widen_long_haul(struct worker *worker) {
  struct grid *grid = worker->grid;
  uint64_t now = monotonic_ns();
  uint64_t done = grid->blocks_done;
  if (worker->haul_since && done == worker->done_before_haul) {
    if (now - worker->haul_since < LONG_HAUL_NS)
      return;
    uint64_t held = 0;
    for (const struct block *block = worker->blocks; block; block = block->next)
      held++;
    uint64_t share = (grid->blocks - done - 1) / grid->request->threads + 1;
    for (uint64_t count = held; count < 2 * held && count < share; count++)
      if (room_for_block(grid) != ROOM_IN_BUDGET || !start_block(worker))
        break;
  }
  worker->haul_since = now;
  worker->done_before_haul = done;
}

// Gives each of its blocks a turn. Returns how many there are if they all spun, or else zero.
static uint32_t run_round(struct worker *worker) {
  uint32_t spinning = 0;
  bool has_moved = false;
  for (struct block **link = &worker->blocks; *link;) {
    struct block *block = *link;
    forget_freed_regions(worker);
    enum block_state state = block_run(block);
    if (state == BLOCK_FAILED)
      return 0;
    spinning += state == BLOCK_SPINNING;
    has_moved |= state != BLOCK_SPINNING;
    if (state == BLOCK_DONE) {
      *link = block->next;
      block_retire(worker, block);
      worker->grid->blocks_done++;
    } else {
      link = &block->next;
    }
  }
  return has_moved ? 0 : spinning;
}

bool worker_step(struct worker *worker) {
  struct grid *grid = worker->grid;
  if (!worker->spare_frames)
    worker->spare_frames =
        (struct frame **)calloc(grid->program->functions.count, sizeof(struct frame *));
  if (!worker->spare_frames)
    fail_for_memory(grid);
  if (!worker->spare_frames || grid->has_failed || (!worker->blocks && !start_block(worker))) {
    set_idle(worker, true);
    return false;
  }
  uint32_t spinning = run_round(worker);
  const _Atomic bool *is_cancelled = grid->request->is_cancelled;
  if (is_cancelled && *is_cancelled)
    grid->has_failed = true;
  set_idle(worker, spinning);
  if (spinning)
    wait_for_others(worker, spinning);
  if (worker->blocks)
    widen_long_haul(worker);
  return true;
}
