#include "memory/spans.h"

#include "memory/judging.h"
#include "memory/reaches.h"
#include "profile/writer.h"
#include <string.h>

enum { KEPT_SPANS = 1024 };

// Its step is zero if there was no such moment.
struct mark {
  uint64_t step;
  uint64_t ns;
  struct frame *frame;
};

// It has no padding, so it can be compared as bytes.
struct course {
  struct mark marks[SPAN_MOMENTS];
  unsigned doubts;
  bool is_judged;
  bool is_hidden;
  bool is_first_presumed;
  bool is_last_presumed;
};

// Its index is the id of its record, so one that takes its place replaces it in the profile too.
struct span {
  uint64_t bytes;
  uint64_t number;         // In the order of all allocations.
  struct allocation *open; // Null once it has ended.
  enum allocator allocator;
  bool has_changed;
  struct course course;
};

static struct span spans[KEPT_SPANS];
static size_t kept;
static struct span *least; // The next to give way; null if that has yet to be found.
static uint64_t count;

// Of two that are as large, the earlier stays.
static struct span *find_least(void) {
  struct span *found = spans;
  for (struct span *span = spans; span < spans + kept; span++)
    if (span->bytes < found->bytes || (span->bytes == found->bytes && span->number > found->number))
      found = span;
  return found;
}

static struct span *make_room(uint64_t bytes) {
  if (kept < KEPT_SPANS)
    return &spans[kept++];
  if (!least)
    least = find_least();
  if (bytes <= least->bytes)
    return NULL;
  struct span *span = least;
  least = NULL;
  if (span->open)
    span->open->life.span = NULL;
  return span;
}

void spans_begin(struct allocation *allocation) {
  count++;
  struct span *span = make_room(allocation->bytes);
  if (span)
    *span = (struct span){allocation->bytes, count, allocation, .allocator = allocation->allocator};
  allocation->life.span = span;
}

static struct mark mark_of(const struct moment *moment) {
  return (struct mark){moment->step, moment->ns, moment->frame};
}

static void mark_uses(struct course *course, const struct lifetime *life) {
  struct mark *marks = course->marks;
  struct moment last = last_use_of(life, &course->is_last_presumed);
  if (!last.step)
    return;
  course->is_first_presumed =
      !life->first.step || (life->is_needed_from_birth && !course->is_hidden);
  marks[SPAN_FIRST_USE] = course->is_first_presumed ? marks[SPAN_ALLOCATED] : mark_of(&life->first);
  // No work can have used it once it was released.
  bool is_too_late =
      course->is_last_presumed && life->released.step && life->released.step < last.step;
  marks[SPAN_LAST_USE] = mark_of(is_too_late ? &life->released : &last);
  const struct stretch *rest = &life->rest;
  if (!rest->launches)
    return;
  marks[SPAN_REST_FROM] = (struct mark){rest->from_step, rest->from_ns, rest->from};
  marks[SPAN_REST_TO] = (struct mark){rest->to_step, rest->to_ns, rest->to};
}

// Threads take their steps and their times apart, and may report them late.
static void put_in_order(struct mark *marks) {
  const struct mark *before = marks;
  for (struct mark *mark = marks; mark < marks + SPAN_MOMENTS; mark++) {
    if (!mark->step)
      continue;
    mark->step = mark->step > before->step ? mark->step : before->step;
    mark->ns = mark->ns > before->ns ? mark->ns : before->ns;
    before = mark;
  }
}

// Of the work that came while it seemed idle.
static unsigned doubts_of(const struct course *course, const struct lifetime *life,
                          uint64_t end_step) {
  uint64_t last = course->marks[SPAN_LAST_USE].step;
  uint64_t idle_since = last ? last : life->born.step;
  return (course->is_first_presumed ? 0 : life->wait.doubts) | life->rest.doubts |
         (end_step > idle_since ? reaches_doubts(idle_since) : 0);
}

// The step of `end` is zero while it is live.
static void follow(struct span *span, const struct moment *end, enum fate fate) {
  const struct lifetime *life = &span->open->life;
  struct course course = {.is_judged = fate != FATE_UNKNOWN,
                          .is_hidden = life->exposure & EXPOSED_FOR_GOOD};
  course.marks[SPAN_ALLOCATED] =
      (struct mark){life->born.step, life->born.ns, origin_frame(span->open->origin)};
  mark_uses(&course, life);
  course.marks[SPAN_RELEASED] = mark_of(&life->released);
  if (fate != FATE_LEAKED)
    course.marks[SPAN_FREED] = mark_of(end);
  put_in_order(course.marks);
  if (course.is_judged && !course.is_hidden)
    course.doubts = doubts_of(&course, life, end->step);
  span->has_changed |= memcmp(&course, &span->course, sizeof course) != 0;
  span->course = course;
}

void spans_end(struct allocation *allocation, const struct moment *moment, enum fate fate) {
  struct span *span = allocation->life.span;
  if (!span)
    return;
  follow(span, moment, fate);
  span->open = NULL;
}

static void record_mark(const char *key, const struct mark *mark) {
  const uint64_t numbers[] = {mark->step, mark->ns, mark->frame ? mark->frame->id : 0};
  if (mark->step)
    record_numbers(key, numbers, mark->frame ? 3 : 2);
}

static void write_span(const struct span *span) {
  const struct course *course = &span->course;
  for (enum span_moment i = 0; i < SPAN_MOMENTS; i++)
    frame_describe(course->marks[i].frame);
  record_begin("span");
  record_number("id", (uint64_t)(span - spans));
  record_string("allocator", allocator_name(span->allocator));
  record_number("bytes", span->bytes);
  for (enum span_moment i = 0; i < SPAN_MOMENTS; i++)
    record_mark(span_moment_name(i), &course->marks[i]);
  record_flag("judged", course->is_judged);
  record_flag("hidden", course->is_hidden);
  record_flag("first_presumed", course->is_first_presumed);
  record_flag("last_presumed", course->is_last_presumed);
  record_doubts(course->doubts);
  record_end();
}

// It comes first, so a profile that is cut among the spans does not pass for having them all.
static bool write_totals(void) {
  static uint64_t written_count;
  static uint64_t written_steps;
  uint64_t steps = moment_now(NULL).step;
  if (!count || (count == written_count && steps == written_steps))
    return false;
  written_count = count;
  written_steps = steps;
  record_begin("spans");
  record_number("count", count);
  record_number("steps", steps);
  record_end();
  return true;
}

bool spans_write(void) {
  bool has_written = write_totals();
  for (struct span *span = spans; span < spans + kept; span++) {
    if (span->open)
      follow(span, &(struct moment){0}, FATE_UNKNOWN);
    if (span->has_changed)
      write_span(span);
    has_written |= span->has_changed;
    span->has_changed = false;
  }
  return has_written;
}
