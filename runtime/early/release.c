#include "early/release.h"

#include "early/ledger.h"
#include "early/observer.h"
#include "early/streams.h"
#include "early/visit.h"
#include "support/clock.h"
#include <sched.h>

// The work may be waiting for this very thread, so no wait is without a limit.
#define PEAK_PATIENCE_NS 2000000000ULL
#define FAILURE_PATIENCE_NS 600000000000ULL
#define SHARED_PATIENCE_NS 30000000000ULL
#define SPIN_NS 2000000ULL
#define NAP_NS 100000ULL
// The driver rounds an allocation up, and needs page tables for it.
#define ALLOCATION_SLACK (64ULL << 20)

enum { SMALL_BYTES = 1 << 20, SMALL_RELEASES = 32, REMEMBERED_HINTS = 251 };

// A small buffer shares its page, so its release seldom gives another process anything, and takes
// as long again as its allocation and its free. A hint that finds little again and again stops.
bool release_is_worthwhile(const void *hint, uint64_t bytes) {
  static struct {
    const void *hint;
    uint64_t count;
  } seen[REMEMBERED_HINTS];
  if (!bytes || bytes >= SMALL_BYTES || early_mode() == EARLY_EAGER)
    return bytes;
  size_t at = (uintptr_t)hint % REMEMBERED_HINTS;
  seen[at].count = seen[at].hint == hint ? seen[at].count + 1 : 0;
  seen[at].hint = hint;
  return seen[at].count < SMALL_RELEASES;
}

static void release(struct buffer *buffer) {
  CUcontext outer = NULL;
  bool is_released = false;
  if (home_enter(buffer->home, &outer)) {
    // A library that stands in for cudaMalloc may hand out pieces of a pool.
    if (driver_allocation_id(buffer->address) == buffer->allocation_id &&
        plain_size_at(buffer->address) == buffer->bytes) {
      // Afterwards another thread may already have been given the address.
      buffer->profile_id = observe_release(buffer->address);
      is_released = home_free_idle(buffer->address);
    }
    home_leave(buffer->home, outer);
  }
  if (is_released) {
    visit_count_release(buffer->bytes);
    ledger_note_release(buffer);
  } else {
    ledger_unqueue(buffer);
  }
}

void release_idle(void) {
  uint64_t busy_since = streams_busy_since();
  for (struct buffer *first = ledger_first_queued(); first && first->hinted_at <= busy_since;
       first = ledger_first_queued())
    release(first);
}

static void release_within(uint64_t patience_ns, uint64_t latest_hint) {
  uint64_t start = monotonic_ns();
  for (const struct buffer *first = ledger_first_queued();
       first && first->hinted_at <= latest_hint && !streams_have_failed();
       first = ledger_first_queued()) {
    uint64_t waited = monotonic_ns() - start;
    if (waited > patience_ns) {
      streams_give_up();
      return;
    }
    visit_pause();
    if (waited < SPIN_NS)
      sched_yield();
    else
      nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    visit_resume();
    release_idle();
  }
}

void release_for_peak(void) {
  release_idle();
  if (!streams_are_stuck())
    release_within(PEAK_PATIENCE_NS, ledger_latest_hint());
}

static bool fits_only_after_release(uint64_t bytes) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  return !driver.cuMemGetInfo(&free_bytes, &total_bytes) && bytes <= total_bytes &&
         bytes + ALLOCATION_SLACK > free_bytes && bytes <= free_bytes + ledger_queued_bytes();
}

void release_for(uint64_t bytes) {
  release_idle();
  if (!ledger_has_queue())
    return;
  if (fits_only_after_release(bytes))
    release_within(FAILURE_PATIENCE_NS, ledger_latest_hint());
  else if (early_is_sharing() && !streams_are_stuck())
    release_within(SHARED_PATIENCE_NS, ledger_latest_hint());
  else if (!bytes || ledger_would_peak(bytes))
    release_for_peak();
}
