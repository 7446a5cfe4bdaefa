#include "hooks/frames.h"

#include "profile/writer.h"
#include "session/settings.h"
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

// Beyond that many, new frames have no callers, so there is at most one more for each site.
enum { BUCKETS_LOG2 = 14, MOST_FRAMES = 1 << 16 };

static struct frame *_Atomic buckets[1 << BUCKETS_LOG2];
static _Atomic size_t frame_count;
static struct site nowhere;
static struct frame unknown_frame = {.site = &nowhere};
static _Thread_local struct frame *entered;

static struct frame *_Atomic *bucket_of(const struct frame *caller, const struct site *site) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
  uint64_t hash = (((uintptr_t)caller * golden_ratio) ^ (uintptr_t)site) * golden_ratio;
  return &buckets[hash >> (64 - BUCKETS_LOG2)];
}

static struct frame *find_from(struct frame *first, const struct frame *caller,
                               const struct site *site) {
  while (first && (first->caller != caller || first->site != site))
    first = first->next;
  return first;
}

static struct frame *add_frame(struct frame *caller, struct site *site) {
  int program_errno = errno;
  struct frame *frame = malloc(sizeof *frame);
  errno = program_errno;
  if (!frame)
    return &unknown_frame;
  struct frame *_Atomic *bucket = bucket_of(caller, site);
  *frame = (struct frame){
      .next = *bucket, .caller = caller, .site = site, .depth = caller ? caller->depth + 1 : 0};
  do {
    struct frame *other = find_from(frame->next, caller, site);
    if (other) {
      free(frame);
      return other;
    }
  } while (!atomic_compare_exchange_weak(bucket, &frame->next, frame));
  frame_count++;
  return frame;
}

// Recursion comes back to the frame that the line has already.
static struct frame *frame_below(struct frame *caller, struct site *site) {
  struct frame *frame = find_from(*bucket_of(caller, site), caller, site);
  for (struct frame *outer = caller; outer && !frame; outer = outer->caller)
    frame = outer->site == site ? outer : NULL;
  if (frame)
    return frame;
  return caller && frame_count >= MOST_FRAMES ? frame_below(NULL, site) : add_frame(caller, site);
}

const struct frame *frame_entered(void) {
  return entered;
}

struct frame *frame_at(struct site *site) {
  return entered && entered->site == site ? entered : frame_below(entered, site);
}

struct frame *frame_alone(struct site *site) {
  return site ? frame_below(NULL, site) : &unknown_frame;
}

void *wt_enter_library(struct wt_call_site *site) {
  if (!settings.enabled)
    return NULL;
  int program_errno = errno;
  struct frame *outer = entered;
  entered = frame_at(site_of_call(site));
  if (entered != outer)
    site_note_run(entered->site);
  errno = program_errno;
  return outer;
}

void wt_leave_library(void *outer) {
  if ((uintptr_t)outer != WT_NOT_ENTERED)
    entered = outer;
}

struct frame *frame_outside_wrappers(struct frame *frame) {
  while (frame->site->flags & WT_SITE_IN_WRAPPER && frame->caller &&
         frame->caller->site->flags & WT_SITE_MAY_CALL_WRAPPER)
    frame = frame->caller;
  return frame;
}

struct frame *frame_beside(struct frame *frame, const struct frame *other) {
  while (other->depth > frame->depth)
    other = other->caller;
  while (frame->depth > other->depth)
    frame = frame->caller;
  while (frame->caller != other->caller) {
    frame = frame->caller;
    other = other->caller;
  }
  return frame;
}

bool frame_outruns(const struct frame *frame, const struct frame *other) {
  return frame->site->runs > other->site->runs;
}

void frame_describe(struct frame *frame) {
  static uint32_t described;
  if (!frame || frame->id)
    return;
  frame_describe(frame->caller);
  frame->id = ++described;
  record_begin("frame");
  record_number("id", frame->id);
  site_write(frame->site);
  if (frame->site->column)
    record_number("column", frame->site->column);
  record_frame("caller", frame->caller);
  record_end();
}

void record_frame(const char *key, const struct frame *frame) {
  if (frame)
    record_number(key, frame->id);
}
