// Chooses which of a warp's lanes run.
//
// Ops are ordered so that only a loop's last jumps back. The lanes that are furthest behind always
// run, and stop where others wait, so lanes reconverge at every block that their ways have in
// common: at a branch's post-dominator at the latest, and once in each turn of a loop.
#include "cpu/execute/grid.h"

static bool goes_before(const struct path *path, const struct path *other) {
  if (path->frame->depth != other->frame->depth)
    return path->frame->depth > other->frame->depth;
  return (uintptr_t)path->op < (uintptr_t)other->op;
}

// Makes the path that is furthest behind the running one. `limit` is where it must stop for others.
static const struct op *choose_path(struct warp *warp, uintptr_t *limit) {
  const struct path *first = NULL;
  EACH_PATH(path, warp)
    if (path->state == PATH_READY && (!first || goes_before(path, first)))
      first = path;
  if (!first)
    return NULL;
  const struct op *op = first->op;
  enter_frame(warp, first->frame);
  warp->active = 0;
  *limit = (uintptr_t)RESCHEDULE;
  uint32_t kept = 0;
  EACH_PATH(path, warp) {
    bool is_near = path->frame == warp->frame && path->state <= PATH_YIELDED;
    if (is_near && path->op == op) {
      warp->active |= path->lanes;
      continue;
    }
    if (is_near && path->state == PATH_READY && (uintptr_t)path->op < *limit)
      *limit = (uintptr_t)path->op;
    warp->paths[kept++] = *path;
  }
  warp->path_count = kept;
  return op;
}

static void run_path(struct warp *warp, const struct op *op, uintptr_t limit) {
  const uint32_t active = warp->active;
  while ((uintptr_t)op < limit) {
    uint32_t lanes = active;
    if (op->guard)
      lanes &= *(const uint32_t *)register_at(warp, op->guard) ^ op->guard_flip;
    op = lanes ? op->run(op, warp, lanes) : op + 1;
  }
  if (op != RESCHEDULE)
    park(warp, op, active, PATH_READY);
}

static bool wake_yielded(struct warp *warp) {
  bool has_woken = false;
  EACH_PATH(path, warp) {
    if (path->state == PATH_YIELDED) {
      path->state = PATH_READY;
      has_woken = true;
    }
  }
  return has_woken;
}

// The waiting lanes whose members all wait too, at ops of the same kind.
static uint32_t complete_lanes(struct warp *warp, handler *kind) {
  uint32_t complete = 0;
  EACH_PATH(path, warp)
    if (path->state == PATH_MEETING && path->op->run == kind)
      complete |= path->lanes;
  for (uint32_t before = 0; complete != before;) {
    before = complete;
    EACH_LANE(lane, before)
      if (warp->meeting.members[lane] & warp->live & ~before)
        complete &= ~(1U << lane);
  }
  return complete;
}

// Completes the meetings whose members have all come or exited.
static void hold_meetings(struct warp *warp) {
  EACH_PATH(first, warp) {
    uint32_t complete = first->state == PATH_MEETING ? complete_lanes(warp, first->op->run) : 0;
    if (!complete)
      continue;
    warp->meeting.lanes = complete;
    for (uint32_t i = warp->path_count; i--;) {
      struct path *path = &warp->paths[i];
      uint32_t lanes = path->lanes & complete;
      if (!lanes)
        continue;
      enter_frame(warp, path->frame);
      park(warp, path->op, path->lanes & ~lanes, PATH_MEETING);
      *path = (struct path){path->op->run(path->op, warp, lanes), path->frame, lanes, PATH_READY};
    }
    warp->meeting.lanes = 0;
  }
}

void warp_run(struct warp *warp) {
  warp->state = WARP_RUNNING;
  while (warp->state == WARP_RUNNING) {
    hold_meetings(warp);
    uintptr_t limit = 0;
    const struct op *op = choose_path(warp, &limit);
    if (op)
      run_path(warp, op, limit);
    else if (wake_yielded(warp))
      warp->state = WARP_SPINNING;
    else
      warp->state = warp->live ? WARP_BLOCKED : WARP_DONE;
  }
  if (warp->state == WARP_TIRED) {
    warp->fuel = TURN;
    warp->fruitless_tests = 0;
    wake_yielded(warp);
    if (warp->waiting_turns) {
      warp->waiting_turns--;
      warp->state = WARP_SPINNING;
    }
  }
}
