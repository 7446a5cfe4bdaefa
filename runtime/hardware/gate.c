#include "hardware/gate.h"

#include "cupti/callbacks.h"
#include "support/clock.h"
#include "trace/labels.h"
#include <stdatomic.h>

// A launch may wait for a kernel that waits for the thread that closes the gate.
#define CLOSING_PATIENCE_NS (3ULL * NS_PER_SECOND)
// That thread calls the dynamic loader, whose lock a waiting thread may have.
#define LONGEST_CLOSURE_NS (10ULL * NS_PER_SECOND)
// Nothing tells of work without hooks that began before the gate was closed.
#define GRACE_NS 5000000
#define NAP_NS 500000

static _Atomic unsigned launching; // Threads, other than those that have closed the gate.
static _Atomic unsigned closers;
static _Atomic uint64_t lapse_ns;
static _Thread_local unsigned depth;
static _Thread_local bool is_closer;

static bool is_closed(void) {
  return closers && monotonic_ns() < lapse_ns;
}

static void wait_until_open(void) {
  uint64_t own_start = label_own();
  while (is_closed())
    nap(NAP_NS);
  label_own_end(own_start);
}

static void join_launching(void) {
  for (launching++; is_closed(); launching++) {
    launching--;
    wait_until_open();
  }
}

void gate_enter(void) {
  if (!depth++)
    join_launching();
}

void gate_leave(void) {
  if (!--depth)
    launching--;
}

static void hold_work(void) {
  if (!is_closer && !depth && is_closed())
    wait_until_open();
}

static void lift_closure(void) {
  closers--;
  if (depth)
    join_launching();
}

bool gate_close(void) {
  uint64_t now = monotonic_ns();
  lapse_ns = now + LONGEST_CLOSURE_NS;
  closers++;
  if (depth)
    launching--;
  while (launching) {
    if (monotonic_ns() > now + CLOSING_PATIENCE_NS) {
      lift_closure();
      return false;
    }
    nap(NAP_NS);
  }
  is_closer = true;
  callbacks_watch_work(hold_work);
  nap(GRACE_NS);
  return true;
}

void gate_open(void) {
  callbacks_unwatch_work();
  is_closer = false;
  lift_closure();
}
