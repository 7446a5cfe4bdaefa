#include "memory/lifetimes.h"

#include "memory/judging.h"
#include "memory/origins.h"
#include "memory/peaks.h"
#include "memory/reaches.h"
#include "memory/spans.h"
#include "memory/writes.h"
#include "profile/writer.h"
#include <stdatomic.h>

static LIST_HEAD(, allocation) open_ones;
static _Atomic uint64_t births; // The bytes that have had their first use.
static uint64_t held_bytes;
static struct peak peak;
static const void *_Atomic first_stream;
static _Atomic bool has_streams; // Several, whose work may overlap.
static bool has_touches;
static bool has_changed;
static uint64_t written_step;

static void add_point(uint64_t step) {
  if (peaks_are_full()) {
    for (struct allocation *each = LIST_FIRST(&open_ones); each; each = LIST_NEXT(each, life.link))
      peaks_pin(need_of(each, UINT64_MAX));
    peaks_merge();
  }
  peaks_add_point(step);
}

void lifetimes_begin(struct allocation *allocation, const struct moment *moment,
                     unsigned exposure) {
  struct lifetime *life = &allocation->life;
  if (device_bytes_of(allocation))
    add_point(moment->step);
  life->is_open = true;
  life->born = *moment;
  life->exposure = exposure;
  life->is_needed_from_birth = exposure;
  life->lowest = UINT64_MAX;
  LIST_INSERT_HEAD(&open_ones, allocation, life.link);
  spans_begin(allocation);
  held_bytes += device_bytes_of(allocation);
  if (held_bytes > peak.bytes)
    peak = (struct peak){held_bytes, *moment};
}

static uint64_t launches_between(uint64_t before, const struct moment *to) {
  uint64_t until = to->launches - to->is_launch;
  return until > before ? until - before : 0;
}

static struct stretch stretch_between(const struct moment *from, const struct moment *to) {
  return (struct stretch){from->step,
                          to->step,
                          from->ns,
                          to->ns,
                          launches_between(from->launches, to),
                          from->frame,
                          to->frame,
                          reaches_doubts(from->step)};
}

static void note_first_use(struct allocation *allocation, const struct moment *moment,
                           const struct access *access) {
  struct lifetime *life = &allocation->life;
  if (device_bytes_of(allocation))
    add_point(moment->step);
  // A graph is instantiated some time after it was given the pointer.
  life->is_needed_from_birth |= reaches_presume(life, 0).step || access->exposure & REACHES_GRAPHS;
  life->first = *moment;
  life->held_at_first = held_bytes;
  life->wait = stretch_between(&life->born, moment);
  if (!life->is_needed_from_birth)
    births += allocation->bytes;
}

static void note_rest(struct lifetime *life, const struct moment *moment) {
  struct moment last = moment_load(&life->last);
  uint64_t launches = launches_between(last.launches, moment);
  if (launches <= life->rest_to_beat)
    return;
  life->rest_to_beat = launches;
  if (!reaches_presume(life, last.step).step)
    life->rest = stretch_between(&last, moment);
}

static void note_place(struct lifetime *life, const struct access *access) {
  life->has_touches |= access->is_touch;
  if (access->from == access->to) {
    if (!access->is_mention)
      life->has_unplaced_use = true;
    return;
  }
  life->lowest = access->from < life->lowest ? access->from : life->lowest;
  life->highest = access->to > life->highest ? access->to : life->highest;
}

static void note_last_use(struct lifetime *life, const struct moment *moment) {
  if (moment->step < life->last.step) // Another thread's later call has got here first.
    return;
  atomic_store_explicit(&life->births_at_last, births, memory_order_relaxed);
  moment_store(&life->last, moment);
}

void lifetimes_use(struct allocation *allocation, const struct moment *moment,
                   const struct access *access) {
  struct lifetime *life = &allocation->life;
  if (!life->is_open)
    return;
  if (life->first.step)
    note_rest(life, moment);
  else
    note_first_use(allocation, moment, access);
  if (access->exposure)
    reaches_expose(life, moment->step, access->exposure);
  writes_note_access(allocation, moment, access);
  note_place(life, access);
  note_last_use(life, moment);
  has_touches |= access->is_touch;
  has_changed = true;
}

bool lifetimes_try_use(struct allocation *allocation, const struct moment *moment,
                       unsigned exposure) {
  struct lifetime *life = &allocation->life;
  if (!life->last.step || exposure & ~life->exposure ||
      launches_between(life->last.launches, moment) > life->rest_to_beat)
    return false;
  atomic_store_explicit(&life->has_unplaced_use, true, memory_order_relaxed);
  note_last_use(life, moment);
  return true;
}

void lifetimes_note_stream(const void *stream) {
  const void *first = first_stream;
  if (!first && atomic_compare_exchange_strong(&first_stream, &first, stream))
    return;
  if (first != stream && !has_streams)
    has_streams = true;
}

void lifetimes_end(struct allocation *allocation, const struct moment *moment, struct end end) {
  struct lifetime *life = &allocation->life;
  if (!life->is_open)
    return;
  life->is_open = false;
  LIST_REMOVE(allocation, life.link);
  held_bytes -= device_bytes_of(allocation);
  has_changed = true;
  const struct hindsight hindsight = {*moment, end, peak, births};
  judge_lifetime(allocation, &hindsight, origin_sums(allocation->origin, peak.moment.step));
  spans_end(allocation, moment, end.fate);
  struct need need = need_of(allocation, moment->step);
  if (end.fate == FATE_UNKNOWN)
    need = need_until(need, moment->step);
  else
    writes_note_end(allocation, moment);
  peaks_add(need, device_bytes_of(allocation), false);
}

void lifetimes_end_all(void) {
  struct moment now = moment_now(NULL);
  while (!LIST_EMPTY(&open_ones))
    lifetimes_end(LIST_FIRST(&open_ones), &now, (struct end){FATE_LEAKED, moment_latest_frame()});
}

static void write_peaks(const struct moment *now) {
  struct peaks lower = peaks_find();
  struct frame *frame = peak.moment.frame ? frame_outside_wrappers(peak.moment.frame) : NULL;
  frame_describe(frame);
  record_begin("peaks");
  record_number("as_written", peak.bytes);
  if (lower.is_known) {
    record_number("frees_moved", lower.with_frees_moved);
    record_number("allocations_moved", lower.with_allocations_moved);
    record_number("busiest_step", lower.busiest_step);
  }
  record_frame("frame", frame);
  record_number("launches", now->launches);
  record_flag("unknown_work", reaches_have_come(REACH_ALL));
  record_flag("streams", has_streams);
  record_flag("traced", has_touches);
  record_doubts(reaches_doubts(0));
  record_end();
}

// Those that are still open may yet be used, so they are only listed.
void lifetimes_write(void) {
  const struct hindsight hindsight = {moment_now(NULL), {FATE_UNKNOWN, NULL}, peak, births};
  uint64_t step = hindsight.moment.step;
  if (!has_changed && (step == written_step || LIST_EMPTY(&open_ones)))
    return;
  has_changed = false;
  written_step = step;
  origins_begin_draft(peak.moment.step);
  for (struct allocation *each = LIST_FIRST(&open_ones); each; each = LIST_NEXT(each, life.link)) {
    judge_lifetime(each, &hindsight, origin_draft(each->origin));
    peaks_add(need_until(need_of(each, step), step), device_bytes_of(each), true);
  }
  origins_write_draft();
  write_peaks(&hindsight.moment);
}
