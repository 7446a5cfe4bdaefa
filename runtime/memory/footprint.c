#include "memory/footprint.h"

#include "backend/context.h"
#include "backend/simulation.h"
#include "memory/index.h"
#include "profile/writer.h"
#include "support/clock.h"
#include "support/compare.h"
#include "support/need.h"
#include "trace/state.h"

enum { MOST_POINTS = 256 };
// The driver maps device memory in pages of this size.
#define PAGE_BYTES (2ULL << 20)

// One change or, once the series is capped, a run of them.
struct point {
  uint64_t ns;    // Of the last.
  uint64_t bytes; // After the last.
  uint64_t most_bytes;
};

struct amounts {
  uint64_t bytes;
  uint64_t padding;
  uint64_t slack; // The rest of the pages that buffers lie in.
};

static struct {
  struct amounts now;
  struct amounts peak;
  uint64_t held_on[MOST_DEVICES];
  uint64_t peak_on[MOST_DEVICES];
  size_t devices;   // One more than the last that has held anything.
  uint64_t managed; // Of what is held now.
  uint64_t unseen_frees;
  uint64_t released_early;
  double byte_seconds;
  uint64_t until_ns; // What that covers.
  bool has_changed;
} totals;

static struct {
  struct point points[MOST_POINTS];
  size_t count;
  uint64_t changes;
  unsigned halvings; // A point stands for two to the power of this many changes.
} series;

static struct need_curve need;
static bool has_threads; // That allocate.

static void halve_series(void) {
  for (size_t i = 0; i < MOST_POINTS / 2; i++) {
    uint64_t most = larger(series.points[2 * i].most_bytes, series.points[2 * i + 1].most_bytes);
    series.points[i] = series.points[2 * i + 1];
    series.points[i].most_bytes = most;
  }
  series.count = MOST_POINTS / 2;
  series.halvings++;
}

static void extend_series(void) {
  if (series.changes++ % (1ULL << series.halvings) == 0) {
    if (series.count == MOST_POINTS)
      halve_series();
    series.points[series.count++] = (struct point){0};
  }
  struct point *point = &series.points[series.count - 1];
  *point = (struct point){totals.until_ns, totals.now.bytes,
                          larger(point->most_bytes, totals.now.bytes)};
}

static void integrate(void) {
  uint64_t now = trace_now();
  totals.byte_seconds += (double)totals.now.bytes * (double)(now - totals.until_ns) / NS_PER_SECOND;
  totals.until_ns = now;
}

// What it adds to the slack, modulo 2^64: less than nothing if it fits into pages of other buffers.
static uint64_t slack_of(const struct allocation *allocation) {
  if (allocation->allocator >= ALLOCATOR_ARRAY)
    return 0;
  uint64_t first = allocation->address / PAGE_BYTES;
  uint64_t last = (allocation->end - 1) / PAGE_BYTES;
  uint64_t pages = last - first + 1;
  pages -= index_find(first * PAGE_BYTES, PAGE_BYTES) != NULL;
  pages -= last != first && index_find(last * PAGE_BYTES, PAGE_BYTES);
  return pages * PAGE_BYTES - span_of(allocation);
}

// Managed memory gives way to others. The CPU executor has addresses of its own, and no pages.
static void extend_need(const struct allocation *allocation) {
  uint64_t slack = !simulator && totals.now.slack <= INT64_MAX ? totals.now.slack : 0;
  has_threads |= is_second_allocating_thread();
  if (allocation->allocator == ALLOCATOR_MANAGED)
    totals.managed += allocation->bytes;
  else
    need_extend(&need, allocation->bytes + padding_of(allocation),
                totals.now.bytes - totals.managed + totals.now.padding + slack);
}

void footprint_add(const struct allocation *allocation) {
  size_t device = (size_t)allocation->device;
  totals.has_changed = true;
  if (!device_bytes_of(allocation))
    return;
  integrate();
  totals.now.bytes += allocation->bytes;
  totals.now.padding += padding_of(allocation);
  totals.now.slack += slack_of(allocation);
  if (totals.now.bytes > totals.peak.bytes)
    totals.peak = totals.now;
  totals.held_on[device] += allocation->bytes;
  totals.peak_on[device] = larger(totals.peak_on[device], totals.held_on[device]);
  totals.devices = larger(totals.devices, device + 1);
  extend_need(allocation);
  extend_series();
}

void footprint_remove(const struct allocation *allocation) {
  if (!device_bytes_of(allocation))
    return;
  integrate();
  totals.now.bytes -= allocation->bytes;
  totals.now.padding -= padding_of(allocation);
  totals.now.slack -= slack_of(allocation);
  totals.held_on[allocation->device] -= allocation->bytes;
  totals.managed -= allocation->allocator == ALLOCATOR_MANAGED ? allocation->bytes : 0;
  totals.has_changed = true;
  extend_series();
}

void footprint_note_unseen_free(void) {
  totals.unseen_frees++;
  totals.has_changed = true;
}

void footprint_note_early_release(uint64_t bytes) {
  totals.released_early += bytes;
  totals.has_changed = true;
}

void footprint_extend(void) {
  totals.has_changed |= index_generation() > 0;
}

static void write_series(void) {
  record_begin("held");
  record_number("until_ns", totals.until_ns);
  record_real("byte_seconds", totals.byte_seconds);
  record_number("released_early_bytes", totals.released_early);
  record_number("padding_bytes", totals.peak.padding);
  if (!simulator && totals.peak.slack <= INT64_MAX) // The CPU executor has addresses of its own.
    record_number("slack_bytes", totals.peak.slack);
  record_number("changes", series.changes);
  record_enter("points", '[');
  for (const struct point *point = series.points; point < series.points + series.count; point++) {
    record_number(NULL, point->ns);
    record_number(NULL, point->bytes);
    record_number(NULL, point->most_bytes);
  }
  record_leave(']');
  record_enter("need", '[');
  struct need_curve curve = has_threads ? need_throughout(need_after(&need, 0)) : need;
  for (const struct need_step *step = curve.steps; step < curve.steps + curve.count; step++) {
    record_number(NULL, step->allocated);
    record_number(NULL, step->bytes);
  }
  record_leave(']');
  record_end();
}

void footprint_write(void) {
  if (!totals.has_changed)
    return;
  totals.has_changed = false;
  integrate();
  record_begin("memory");
  record_number("peak_bytes", totals.peak.bytes);
  if (totals.devices > 1)
    record_numbers("device_peaks", totals.peak_on, totals.devices);
  record_number("unseen_frees", totals.unseen_frees);
  record_end();
  write_series();
}
