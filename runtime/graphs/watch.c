#include "graphs/watch.h"

#include "backend/simulation.h"
#include "cupti/callbacks.h"
#include "graphs/executables.h"

static _Atomic bool is_watching;
static _Thread_local const void *expected;

static void notice(const void *executable, bool is_destroyed) {
  if (executable != expected)
    executables_note_unseen(executable, is_destroyed);
}

static void start(void) {
  if (simulator)
    simulator->watch_graphs(notice);
  is_watching = simulator || callbacks_watch_graphs(notice);
}

void watch_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
}

void watch_expect(const void *executable) {
  expected = executable;
}

bool watch_is_complete(void) {
  if (is_watching && !simulator && !callbacks_still_come())
    is_watching = false;
  return is_watching;
}
