#include "memory/moments.h"

#include "trace/state.h"
#include <stdatomic.h>

#define LOAD(from) atomic_load_explicit(&(from), memory_order_relaxed)
#define STORE(to, value) atomic_store_explicit(&(to), value, memory_order_relaxed)

static _Atomic uint64_t steps;
static _Atomic uint64_t launches;
static struct frame *_Atomic latest_frame;

struct moment moment_advance(struct frame *frame, bool is_launch) {
  struct moment moment = {
      ++steps,  is_launch ? ++launches : launches, trace_now(), frame, LOAD(frame->last_step),
      is_launch};
  STORE(frame->last_step, moment.step);
  STORE(latest_frame, frame);
  if (frame != frame_entered())
    site_note_run(frame->site);
  return moment;
}

struct moment moment_now(struct frame *frame) {
  return (struct moment){steps, launches, trace_now(), frame, 0, false};
}

struct frame *moment_latest_frame(void) {
  return latest_frame;
}

void moment_store(struct shared_moment *to, const struct moment *moment) {
  STORE(to->frame, moment->frame);
  STORE(to->launches, moment->launches);
  STORE(to->ns, moment->ns);
  STORE(to->earlier_step, moment->earlier_step);
  atomic_store_explicit(&to->step, moment->step, memory_order_release);
}

struct moment moment_load(const struct shared_moment *from) {
  uint64_t step = atomic_load_explicit(&from->step, memory_order_acquire);
  return (struct moment){
      step, LOAD(from->launches), LOAD(from->ns), LOAD(from->frame), LOAD(from->earlier_step),
      false};
}
