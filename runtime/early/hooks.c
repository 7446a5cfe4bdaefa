// The hooks of abi/early.h.
#include "abi/early.h"
#include "early/ledger.h"
#include "early/observer.h"
#include "early/release.h"
#include "early/streams.h"
#include "early/visit.h"
#include <errno.h>
#include <stdatomic.h>

enum { MOST_LOAN_STEPS = 256 };

// Until a buffer is in the ledger, no hook has anything to do, and the driver may not be open.
static _Atomic bool has_begun;
static uint64_t last_ticket;
static _Atomic unsigned open_loans; // Too many after an exception, which only costs time.

// Files that lend to one another in a circle run out of steps.
static bool are_borrowed(const struct wt_loans *loans, unsigned *steps) {
  if (!loans || ++*steps > MOST_LOAN_STEPS)
    return false;
  for (uint64_t i = 0; i < loans->count; i++)
    if (!are_borrowed(loans->each[i], steps))
      return false;
  return true;
}

int wt_early_are_borrowed(const struct wt_loans *loans) {
  unsigned steps = 0;
  return are_borrowed(loans, &steps);
}

void wt_early_lend(int change) {
  open_loans += (unsigned)change;
}

void wt_early_make_room(uint64_t bytes) {
  struct visit visit;
  if (!ledger_has_queue() || !visit_begin(&visit))
    return;
  release_for(bytes);
  visit_end(&visit);
}

void wt_early_allocated(int status, void *const *pointer, uint64_t bytes, uint64_t *ticket,
                        const char *verdict) {
  struct visit visit;
  if (status || !bytes || !visit_begin(&visit))
    return;
  struct buffer buffer = {.address = (uintptr_t)*pointer, .bytes = bytes};
  if (ticket) {
    *ticket = *ticket ? *ticket : ++last_ticket;
    buffer.home = home_current();
    buffer.allocation_id = driver_allocation_id(buffer.address);
    buffer.ticket = buffer.allocation_id ? *ticket : 0;
  }
  ledger_add(&buffer);
  if (verdict)
    observe_verdict(buffer.address, ticket, verdict);
  has_begun = true;
  visit_end(&visit);
}

static void settle(enum settling when) {
  streams_busy_since(); // A mark that has passed must neither stay nor lend its time to new work.
  if (!streams_settle(when, ledger_latest_hint()))
    ledger_pin_all();
}

void wt_early_settle(void) {
  struct visit visit;
  if (streams_are_settled() || !visit_begin(&visit))
    return;
  settle(SETTLE_FOR_LATER);
  visit_end(&visit);
}

void wt_early_work(void *stream, uint32_t flags) {
  CUstream used = driver_stream(stream, flags & WT_WORK_PER_THREAD);
  if (streams_must_settle_before(used))
    wt_early_settle();
  if (flags & WT_WORK_OTHER || (flags & WT_WORK_IF_LENT && !open_loans) || !has_begun ||
      early_mode() == EARLY_OFF)
    return;
  int program_errno = errno;
  struct visit visit;
  if (!streams_note(used) && visit_begin(&visit)) {
    ledger_pin_all();
    visit_end(&visit);
  }
  errno = program_errno;
}

void wt_early_waited(void) {
  struct visit visit;
  if (!ledger_has_queue() || !visit_begin(&visit))
    return;
  release_idle();
  visit_end(&visit);
}

void wt_early_hint(const uint64_t *tickets, const uint32_t *list) {
  struct visit visit;
  if (!has_begun || !visit_begin(&visit))
    return;
  uint64_t bytes = 0;
  for (uint32_t i = 1; i <= list[0]; i++)
    bytes += ledger_bytes_of(tickets[list[i]]);
  bool is_heeded = early_mode() != EARLY_OFF && release_is_worthwhile(list, bytes);
  if (is_heeded)
    settle(SETTLE_FOR_HINT);
  for (uint32_t i = 1; i <= list[0]; i++) {
    uint64_t ticket = tickets[list[i]];
    for (struct buffer *dead = ledger_next_of(ticket); dead; dead = ledger_next_of(ticket)) {
      observe_hint(dead->address);
      if (is_heeded)
        ledger_queue(dead);
    }
  }
  if (early_mode() == EARLY_EAGER)
    release_for_peak();
  else
    release_idle();
  visit_end(&visit);
}

// Returns false if the buffer's context is gone. Without memory for a stand-in, the wait is made
// here and cudaFree is given null.
static bool find_stand_in(const struct buffer *released, void **pointer) {
  CUcontext outer = NULL;
  if (!home_enter(released->home, &outer))
    return false;
  *pointer = home_stand_in();
  if (!*pointer && driver.cuCtxSynchronize) {
    visit_pause();
    driver.cuCtxSynchronize();
    visit_resume();
  }
  home_leave(released->home, outer);
  return true;
}

void *wt_early_freeing(void *pointer, const uint64_t *tickets, const uint32_t *list) {
  struct visit visit;
  if (!pointer || !has_begun || !visit_begin(&visit))
    return pointer;
  struct buffer released;
  // A reset has freed what was released before it, and the address may be a new buffer's.
  while (ledger_free((uintptr_t)pointer, tickets, list, &released)) {
    if (find_stand_in(&released, &pointer)) {
      observe_own_free(released.profile_id);
      break;
    }
  }
  visit_end(&visit);
  return pointer;
}
