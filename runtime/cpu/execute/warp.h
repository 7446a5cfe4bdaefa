// A warp: its lanes, the paths that they have split into, and their frames.
#ifndef WARPTALLY_CPU_EXECUTE_WARP_H
#define WARPTALLY_CPU_EXECUTE_WARP_H

#include "cpu/decode/code.h"
#include <stdalign.h>

// One call of a function, by the lanes that made it together.
struct frame {
  const struct function *function;
  struct frame *caller; // Or, while it is spare, the next spare one.
  const struct op *call;
  uint32_t lanes; // That have yet to return.
  uint32_t depth;
  uint32_t local_begin;
  uint32_t local_end;
  alignas(CACHE_LINE_BYTES) char registers[];
};

enum path_state {
  PATH_READY,
  PATH_YIELDED, // It was only polling, and lets the other lanes go first.
  PATH_MEETING, // At a shuffle, vote or the like, for lanes that are elsewhere.
  PATH_AT_BARRIER,
};

// Lanes that are at the same op.
struct path {
  const struct op *op;
  struct frame *frame;
  uint32_t lanes;
  enum path_state state;
};

enum warp_state {
  WARP_RUNNING,
  WARP_TIRED,    // It has had its turn.
  WARP_SPINNING, // It polls memory that does not change.
  WARP_BLOCKED,  // Every path waits.
  WARP_DONE,
  WARP_FAILED,
};

// What an op that polls memory has seen, as digests. A lap lasts from one poll until the same comes
// again: at once if it polls one address, or after all the others that it polls in turn.
struct watch {
  const struct op *op;
  uint64_t first; // The poll that begins a lap.
  uint64_t latest;
  uint64_t lap;
  uint64_t last_lap;
  uint32_t length;  // Of this lap so far, without its first poll.
  uint32_t longest; // A lap that grows past this is given up.
  uint32_t repeats; // Laps in a row that were alike.
};

enum { WATCHES = 8, TURN = 4096 };
enum { BARRIERS = 16, NO_BARRIER = BARRIERS, MIXED_BARRIERS = BARRIERS + 1 };

// What lanes at different ops have brought to a meeting.
struct meeting {
  uint32_t lanes; // Not zero only while the meeting is being held.
  uint32_t members[LANES];
  uint32_t votes;
  uint32_t words[LANES];
  uint64_t doubles[LANES];
};

struct warp {
  // The running path.
  char *bases[2]; // Of operands: the frame's registers, and the constants less IN_CONSTANTS.
  uint32_t active;
  int32_t fuel; // Jumps back and calls that are left of its turn.
  struct frame *frame;

  enum warp_state state;
  uint32_t live;  // Lanes that exist and have not exited.
  uint32_t index; // In the block.
  struct worker *worker;
  struct block *block;
  char *local; // Each lane's local memory, one after another.
  uint32_t local_stride;

  uint32_t path_count; // Without the running one.
  struct path paths[LANES];

  // The barrier that its lanes have come to.
  uint32_t barrier;
  uint32_t barrier_threads; // Zero for the whole block.
  uint32_t barrier_votes;
  bool only_arrives;
  // Of the last barrier that it passed.
  uint32_t threads_for;
  uint32_t threads_against;

  // Its next turns that count as spinning, since a wait may pause between polls.
  uint32_t waiting_turns;
  uint32_t fruitless_tests; // Of a barrier in memory, since it last saw or did anything else.
  uint32_t polls;
  uint32_t new_watches;
  struct watch watches[WATCHES];
  struct meeting meeting;
};

#define EACH_LANE(lane, lanes)                                                                     \
  for (uint32_t rest_ = (lanes), (lane) = 0; rest_ && ((lane) = first_lane(rest_), true);          \
       rest_ &= rest_ - 1)
#define EACH_PATH(each, warp)                                                                      \
  for (struct path * (each) = (warp)->paths; (each) < (warp)->paths + (warp)->path_count; (each)++)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE uint32_t first_lane(uint32_t lanes) {
  return (uint32_t)__builtin_ctz(lanes);
}

ALWAYS_INLINE void *register_at(const struct warp *warp, operand_t operand) {
  return warp->bases[operand & IN_CONSTANTS] + operand;
}

// Makes lanes of the running path a path of their own.
ALWAYS_INLINE void park(struct warp *warp, const struct op *op, uint32_t lanes,
                        enum path_state state) {
  if (lanes)
    warp->paths[warp->path_count++] = (struct path){op, warp->frame, lanes, state};
}

// The same for all of the running path, when an op has stopped those that passed its guard.
ALWAYS_INLINE const struct op *stop_at(struct warp *warp, const struct op *op, uint32_t lanes,
                                       enum path_state state) {
  park(warp, op, lanes, state);
  park(warp, op + 1, warp->active & ~lanes, PATH_READY);
  return RESCHEDULE;
}

ALWAYS_INLINE void enter_frame(struct warp *warp, struct frame *frame) {
  warp->frame = frame;
  warp->bases[0] = frame->registers;
}

// Runs until the state is no longer WARP_RUNNING.
void warp_run(struct warp *warp);

// A frame for these lanes, under the running one if there is one. Null after it has failed the
// launch.
struct frame *frame_open(struct warp *warp, const struct function *function, const struct op *call,
                         uint32_t lanes);
// The lanes are done with the frame, which goes once all are.
void frame_leave(struct warp *warp, struct frame *frame, uint32_t lanes);
// Their threads end, and leave this frame and all that led to it.
void exit_lanes(struct warp *warp, struct frame *frame, uint32_t lanes);
// Makes each lane's local memory at least this large. False after it has failed the launch.
bool reserve_local(struct warp *warp, const struct op *op, uint64_t bytes);

ALWAYS_INLINE char *local_memory(const struct warp *warp, uint32_t lane) {
  return warp->local + (size_t)lane * warp->local_stride;
}

#endif
