#include "memory/peaks.h"

#include <stdlib.h>

enum curve { FREES_MOVED, ALLOCATIONS_MOVED, CURVES };
enum { FIRST_ROOM = 256 };

struct point {
  uint64_t step;         // Of the first that was merged into it.
  uint64_t busiest_step; // Of the one that has its bytes with allocations moved.
  uint64_t bytes[CURVES];
  // What is yet to be added from here on, modulo 2^64, and the same of the draft.
  uint64_t rise[CURVES];
  uint64_t draft_rise[CURVES];
  bool is_pinned;
};

static struct point *points; // With one more after the last, for the rises that end there.
static size_t count;
static size_t room;
static bool has_lost_some;

static struct point *first_from(uint64_t step) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (points[middle].step < step)
      low = middle + 1;
    else
      high = middle;
  }
  return &points[low];
}

static struct point *first_after(uint64_t step) {
  return step == UINT64_MAX ? &points[count] : first_from(step + 1);
}

bool peaks_are_full(void) {
  return count == room && !has_lost_some;
}

void peaks_pin(struct need need) {
  if (!points)
    return;
  first_from(need.born)->is_pinned = true;
  first_from(need.first)->is_pinned = true;
  first_after(need.last)->is_pinned = true;
}

static void absorb(struct point *into, const struct point *next) {
  if (next->bytes[ALLOCATIONS_MOVED] > into->bytes[ALLOCATIONS_MOVED])
    into->busiest_step = next->busiest_step;
  for (enum curve curve = 0; curve < CURVES; curve++)
    if (next->bytes[curve] > into->bytes[curve])
      into->bytes[curve] = next->bytes[curve];
}

static void grow(void) {
  size_t more = room ? 2 * room : FIRST_ROOM;
  struct point *grown = reallocarray(points, more + 1, sizeof *points);
  if (!grown) {
    has_lost_some = count == room;
    return;
  }
  points = grown;
  room = more;
}

void peaks_merge(void) {
  uint64_t added[CURVES] = {0};
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    struct point point = {.step = points[i].step, .busiest_step = points[i].busiest_step};
    for (enum curve curve = 0; curve < CURVES; curve++) {
      added[curve] += points[i].rise[curve];
      point.bytes[curve] = points[i].bytes[curve] + added[curve];
    }
    if (kept && !points[i].is_pinned)
      absorb(&points[kept - 1], &point);
    else
      points[kept++] = point;
  }
  count = kept;
  if (2 * count >= room)
    grow();
  if (points)
    points[count] = (struct point){0};
}

// Threads may come by in another order than they took their steps in.
void peaks_add_point(uint64_t step) {
  if (has_lost_some || (count && points[count - 1].step >= step))
    return;
  points[count].step = points[count].busiest_step = step;
  points[++count] = (struct point){0};
}

static void add_between(enum curve curve, uint64_t first, uint64_t last, uint64_t bytes,
                        bool is_draft) {
  struct point *from = first_from(first);
  struct point *past = first_after(last);
  if (from >= past)
    return;
  (is_draft ? from->draft_rise : from->rise)[curve] += bytes;
  (is_draft ? past->draft_rise : past->rise)[curve] -= bytes;
}

void peaks_add(struct need need, uint64_t bytes, bool is_draft) {
  if (!points)
    return;
  add_between(FREES_MOVED, need.born, need.last, bytes, is_draft);
  if (need.first)
    add_between(ALLOCATIONS_MOVED, need.first, need.last, bytes, is_draft);
}

struct peaks peaks_find(void) {
  struct point highest = {0};
  uint64_t added[CURVES] = {0};
  for (size_t i = 0; points && i <= count; i++) {
    struct point point = points[i];
    for (enum curve curve = 0; curve < CURVES; curve++) {
      added[curve] += point.rise[curve] + point.draft_rise[curve];
      point.bytes[curve] += added[curve];
      points[i].draft_rise[curve] = 0;
    }
    absorb(&highest, &point);
  }
  return (struct peaks){!has_lost_some, highest.bytes[FREES_MOVED],
                        highest.bytes[ALLOCATIONS_MOVED], highest.busiest_step};
}
