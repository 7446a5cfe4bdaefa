#include "session/endings.h"

#include "backend/simulation.h"
#include "session/lock.h"
#include "session/scribe.h"
#include "session/session.h"
#include "session/signals.h"
#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#define SAVE_PATIENCE_NS 3000000000ULL
#define TURN_PATIENCE_NS (SAVE_PATIENCE_NS + NS_PER_SECOND)
#define TIMES_PATIENCE_NS 500000000ULL // CUPTI may be waiting for the very thread that asks.
#define FIRST_FETCH_NS 50000000ULL
#define LOCK_SLICE_NS 50000000ULL

// A save of more bytes than this is followed by a longer rest.
enum { LARGE_SAVE_BYTES = 64 << 10, LONG_REST_PERIODS = 3 };
enum { NAP_NS = 200000, SLICES_FOR_UNKNOWN_HOLDER = 4 };

static _Atomic pthread_t ender; // The thread whose turn it is, or zero.
static struct ending requested;
static _Atomic enum progress { DONE, ASKED, TAKEN_UP, ONLY_TIMES_LEFT } saving, fetching;

static void ask(enum scribe which, _Atomic enum progress *progress, uint64_t patience_ns) {
  uint64_t deadline = monotonic_ns() + patience_ns;
  *progress = ASKED;
  scribe_wake(which);
  for (uint64_t now = monotonic_ns(); *progress != DONE && now < deadline; now = monotonic_ns()) {
    if (*progress == ONLY_TIMES_LEFT && deadline - now > 2 * TIMES_PATIENCE_NS)
      deadline = now + 2 * TIMES_PATIENCE_NS;
    nap(NAP_NS);
  }
}

// A newer request stays as it is.
static bool advance(_Atomic enum progress *progress, enum progress from, enum progress to) {
  return atomic_compare_exchange_strong(progress, &from, to);
}

// If a signal stopped the ender while it had the lock, it never lets go, and nobody else can touch
// the state either. So the scribe saves without the lock, unless the ender may yet go on.
static void save_for_ender(const struct ending *ending, bool is_last) {
  bool is_locked = false;
  for (int unknown = 0; unknown < SLICES_FOR_UNKNOWN_HOLDER;) {
    pthread_t holder = lock_holder();
    if (holder && holder == ender)
      break;
    is_locked = lock_within(LOCK_SLICE_NS);
    if (is_locked)
      break;
    unknown = holder || lock_holder() ? 0 : unknown + 1;
  }
  if (!is_locked && ending->is_uncertain)
    return;
  save_set_ending(ending);
  if (is_last)
    save_changes();
  else
    save_all_but_times();
  if (is_last && !ending->is_uncertain)
    save_no_more();
  if (is_locked)
    session_unlock();
}

// Counts go first, since the times may never come.
static void serve_ender(void) {
  struct ending ending = requested;
  save_for_ender(&ending, false);
  advance(&saving, TAKEN_UP, ONLY_TIMES_LEFT);
  if (scribe_is_running(SCRIBE_FETCHER))
    ask(SCRIBE_FETCHER, &fetching, TIMES_PATIENCE_NS);
  save_for_ender(&ending, true);
  save_announce();
  advance(&saving, ONLY_TIMES_LEFT, DONE);
}

static size_t save_unless_ending(void) {
  while (!ender) {
    if (!lock_within(LOCK_SLICE_NS))
      continue;
    save_set_ending(NULL);
    size_t bytes = save_changes();
    session_unlock();
    return bytes;
  }
  return 0;
}

static uint64_t save_round(void) {
  if (!advance(&saving, ASKED, TAKEN_UP))
    return SAVE_PERIOD_NS * (save_unless_ending() > LARGE_SAVE_BYTES ? LONG_REST_PERIODS : 1);
  serve_ender();
  return SAVE_PERIOD_NS;
}

// The last fetch fails if a signal finds the program inside the driver. So the first ones come
// early, and even a brief run has some times.
static uint64_t fetch_round(void) {
  static uint64_t rest_ns = FIRST_FETCH_NS;
  bool is_asked = advance(&fetching, ASKED, TAKEN_UP);
  if (is_asked || !ender)
    save_fetch_times(is_asked);
  advance(&fetching, TAKEN_UP, DONE);
  rest_ns += rest_ns / 4;
  if (rest_ns > SAVE_PERIOD_NS)
    rest_ns = SAVE_PERIOD_NS;
  return rest_ns;
}

bool endings_start(void) {
  if (!scribe_start(SCRIBE_SAVER, save_round, SAVE_PERIOD_NS))
    return false;
  if (!simulator)
    scribe_start(SCRIBE_FETCHER, fetch_round, FIRST_FETCH_NS);
  signals_watch();
  return true;
}

static bool take_turn(void) {
  uint64_t deadline = monotonic_ns() + TURN_PATIENCE_NS;
  for (;;) {
    pthread_t other = 0;
    if (atomic_compare_exchange_strong(&ender, &other, pthread_self()) || other == pthread_self())
      return true;
    if (monotonic_ns() >= deadline)
      return false;
    nap(NAP_NS);
  }
}

// A scribe itself has crashed. If that was on another's behalf, the process ends as that one
// meant it to.
static void stand_aside(void) {
  saving = DONE;
  if (ender && !requested.is_uncertain)
    for (;;)
      pause();
}

void ending_begin(struct ending ending) {
  if (!scribe_is_running(SCRIBE_SAVER))
    return;
  int program_errno = errno;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  if (is_scribe_thread()) {
    stand_aside();
  } else if (take_turn()) {
    requested = ending;
    ask(SCRIBE_SAVER, &saving, SAVE_PATIENCE_NS);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = program_errno;
}

void ending_release(void) {
  pthread_t self = pthread_self();
  if (scribe_is_running(SCRIBE_SAVER))
    atomic_compare_exchange_strong(&ender, &self, 0);
}

void ending_give_way(void) {
  int program_errno = errno;
  if (ender && scribe_is_running(SCRIBE_SAVER) && take_turn())
    ending_release();
  errno = program_errno;
}
