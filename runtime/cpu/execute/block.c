// Runs a block's warps in turn, and keeps its barriers.
#include "cpu/execute/grid.h"

#include <stdlib.h>

static uint32_t low_bits(uint32_t count) {
  return count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

static struct block *take_block(struct worker *worker) {
  const struct grid *grid = worker->grid;
  struct block *block = worker->spare_blocks;
  if (block) {
    worker->spare_blocks = block->next;
    return block;
  }
  size_t head = align_up(sizeof *block + grid->warps * sizeof *block->warps, CACHE_LINE_BYTES);
  size_t bytes = head + align_up(grid->shared_end + WIDEST_ACCESS, CACHE_LINE_BYTES);
  block = aligned_alloc(CACHE_LINE_BYTES, bytes);
  if (!block)
    return NULL;
  memset(block, 0, bytes);
  block->shared = (char *)block + head;
  for (uint32_t i = 0; i < grid->warps; i++)
    block->warps[i] = (struct warp){.bases[IN_CONSTANTS] = grid->program->constants - IN_CONSTANTS,
                                    .index = i,
                                    .worker = worker,
                                    .block = block};
  return block;
}

struct block *block_start(struct worker *worker, uint64_t number) {
  const struct grid *grid = worker->grid;
  struct block *block = take_block(worker);
  if (!block)
    return NULL;
  struct wt_dim3 shape = grid->request->grid;
  block->number = number;
  block->index =
      (struct wt_dim3){(unsigned)(number % shape.x), (unsigned)(number / shape.x % shape.y),
                       (unsigned)(number / shape.x / shape.y)};
  block->live_warps = block->ready_warps = low_bits(grid->warps);
  block->started_warps = 0;
  memset(block->barriers, 0, sizeof block->barriers);
  // So that a kernel that reads what it never wrote does the same on any number of threads.
  memset(block->shared + grid->shared_begin, 0, grid->shared_end - grid->shared_begin);
  return block;
}

// Warps start one at a time, so those that meet no barrier all use the same frame.
static bool start_warp(struct block *block, struct warp *warp) {
  const struct grid *grid = warp->worker->grid;
  const struct function *kernel = grid->program->functions.items[0];
  block->started_warps |= 1U << warp->index;
  warp->active = low_bits(grid->threads - warp->index * LANES);
  warp->live = warp->path_count = warp->polls = warp->barrier_votes = 0;
  warp->fuel = TURN;
  warp->barrier = NO_BARRIER;
  warp->frame = NULL;
  warp->new_watches = warp->waiting_turns = warp->fruitless_tests = 0;
  warp->frame = frame_open(warp, kernel, NULL, warp->active);
  if (!warp->frame)
    return false;
  warp->live = warp->active;
  park(warp, kernel->ops, warp->live, PATH_READY);
  return true;
}

static void pass_barrier(struct block *block, struct warp *warp) {
  EACH_PATH(path, warp)
    *path = (struct path){path->op + 1, path->frame, path->lanes, PATH_READY};
  warp->barrier = NO_BARRIER;
  warp->barrier_votes = 0;
  block->ready_warps |= 1U << warp->index;
}

static void open_if_complete(struct block *block, struct barrier *barrier) {
  uint32_t live = (uint32_t)__builtin_popcount(block->live_warps);
  if (!barrier->warps || barrier->warps < (barrier->expected ? barrier->expected : live))
    return;
  EACH_LANE(index, barrier->waiting) {
    block->warps[index].threads_for = barrier->threads_for;
    block->warps[index].threads_against = barrier->threads_against;
    pass_barrier(block, &block->warps[index]);
  }
  *barrier = (struct barrier){0};
}

// A warp comes to a barrier once all of its lanes have.
static void arrive(struct block *block, struct warp *warp) {
  EACH_PATH(path, warp)
    if (path->state != PATH_AT_BARRIER || warp->barrier == MIXED_BARRIERS)
      return;
  struct barrier *barrier = &block->barriers[warp->barrier];
  uint32_t expected = (uint32_t)(align_up(warp->barrier_threads, LANES) / LANES);
  barrier->expected = expected == warp->worker->grid->warps ? 0 : expected;
  barrier->warps++;
  barrier->threads_for += (uint32_t)__builtin_popcount(warp->barrier_votes);
  barrier->threads_against += (uint32_t)__builtin_popcount(warp->live & ~warp->barrier_votes);
  if (warp->only_arrives)
    pass_barrier(block, warp);
  else
    barrier->waiting |= 1U << warp->index;
  open_if_complete(block, barrier);
}

static void finish_warp(struct block *block, const struct warp *warp) {
  block->live_warps &= ~(1U << warp->index);
  for (uint32_t i = 0; i < BARRIERS; i++)
    if (block->barriers[i].warps)
      open_if_complete(block, &block->barriers[i]);
}

static void blame(struct warp *warp, const struct path *path) {
  enter_frame(warp, path->frame);
  uint32_t lane = first_lane(path->lanes);
  if (path->state == PATH_MEETING) {
    uint32_t members = warp->meeting.members[lane];
    fault(warp, path->op, lane, INCIDENT_DEADLOCK,
          "this can never complete: its mask, 0x%08x, names lanes that wait somewhere else",
          members);
  } else if (warp->barrier == MIXED_BARRIERS) {
    fault(warp, path->op, lane, INCIDENT_DEADLOCK,
          "this barrier can never complete: other lanes of the warp wait at another");
  } else {
    const struct barrier *barrier = &warp->block->barriers[warp->barrier];
    uint32_t live = (uint32_t)__builtin_popcount(warp->block->live_warps);
    fault(
        warp, path->op, lane, INCIDENT_DEADLOCK,
        "this barrier can never complete: it needs %u warps and has %u, and the others have exited "
        "or wait somewhere else",
        barrier->expected ? barrier->expected : live, barrier->warps);
  }
}

// A warp that waits for its own lanes is the cause, if there is one.
static void report_deadlock(struct block *block) {
  EACH_LANE(index, block->live_warps) {
    struct warp *warp = &block->warps[index];
    EACH_PATH(path, warp) {
      if (path->state == PATH_MEETING || warp->barrier == MIXED_BARRIERS) {
        blame(warp, path);
        return;
      }
    }
  }
  struct warp *first = &block->warps[first_lane(block->live_warps)];
  blame(first, first->paths);
}

static enum warp_state take_turn(struct block *block, struct warp *warp) {
  if (!(block->started_warps >> warp->index & 1) && !start_warp(block, warp))
    return WARP_FAILED;
  warp_run(warp);
  if (warp->state == WARP_BLOCKED || warp->state == WARP_DONE)
    block->ready_warps &= ~(1U << warp->index);
  if (warp->state == WARP_BLOCKED)
    arrive(block, warp);
  else if (warp->state == WARP_DONE)
    finish_warp(block, warp);
  return warp->state;
}

enum block_state block_run(struct block *block) {
  while (block->ready_warps) {
    uint32_t states = 0;
    EACH_LANE(index, block->ready_warps) {
      enum warp_state state = take_turn(block, &block->warps[index]);
      if (state == WARP_FAILED)
        return BLOCK_FAILED;
      states |= 1U << state;
    }
    if (states & 1U << WARP_TIRED)
      return BLOCK_BUSY;
    if (states & 1U << WARP_SPINNING) {
      // Or a long wait would now and then pass for a turn of real work.
      EACH_LANE(index, block->live_warps)
        block->warps[index].fuel = TURN;
      return BLOCK_SPINNING;
    }
  }
  if (!block->live_warps)
    return BLOCK_DONE;
  report_deadlock(block);
  return BLOCK_FAILED;
}

void block_retire(struct worker *worker, struct block *block) {
  EACH_LANE(index, block->live_warps & block->started_warps) {
    struct warp *warp = &block->warps[index];
    EACH_PATH(path, warp)
      exit_lanes(warp, path->frame, path->lanes);
    if (warp->live) // The path that failed.
      exit_lanes(warp, warp->frame, warp->live);
  }
  block->next = worker->spare_blocks;
  worker->spare_blocks = block;
}

void worker_release(struct worker *worker) {
  hand_in_stray_reads(worker);
  while (worker->blocks) {
    struct block *block = worker->blocks;
    worker->blocks = block->next;
    block_retire(worker, block);
  }
  while (worker->spare_blocks) {
    struct block *block = worker->spare_blocks;
    worker->spare_blocks = block->next;
    for (uint32_t i = 0; i < worker->grid->warps; i++)
      free(block->warps[i].local);
    free(block);
  }
  for (uint32_t i = 0; worker->spare_frames && i < worker->grid->program->functions.count; i++) {
    while (worker->spare_frames[i]) {
      struct frame *frame = worker->spare_frames[i];
      worker->spare_frames[i] = frame->caller;
      free(frame);
    }
  }
  free((void *)worker->spare_frames);
}
