#include "early/visit.h"

#include "early/observer.h"
#include "session/guest.h"
#include "share/protocol.h"
#include "support/switch.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_usable;
static bool is_sharing;
static enum early_mode mode;
static struct listener {
  void (*callback)(size_t, void *);
  void *context;
} listener;
static _Thread_local uint64_t untold_bytes;

static enum early_mode read_mode(void) {
  const char *value = getenv(EARLY_FREE_VARIABLE);
  if (!value || !*value || parse_switch(value) == SWITCH_ON)
    return EARLY_ON;
  if (!strcasecmp(value, "eager"))
    return EARLY_EAGER;
  if (parse_switch(value) == SWITCH_OFF)
    return EARLY_OFF;
  guest_say("warning: " EARLY_FREE_VARIABLE
            " is '%s', which is ignored; set it to on, off or eager",
            value);
  return EARLY_ON;
}

// CUDA does not survive a fork, and the lock may have been held.
static void enter_child(void) {
  is_usable = false;
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

static void start(void) {
  mode = read_mode();
  is_sharing = getenv(QUEUE_VARIABLE);
  is_usable = driver_open_for_releases();
  dlerror(); // The program must not find an error that it did not cause.
  pthread_atfork(NULL, NULL, enter_child);
}

bool visit_begin(struct visit *visit) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  visit->program_errno = errno;
  pthread_once(&once, start);
  if (!is_usable) {
    errno = visit->program_errno;
    return false;
  }
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit->cancellation);
  visit->own_start = observe_own_calls();
  visit->capture_mode = driver_relax_capture();
  pthread_mutex_lock(&lock);
  return true;
}

void visit_end(const struct visit *visit) {
  struct listener told = listener;
  uint64_t bytes = untold_bytes;
  untold_bytes = 0;
  pthread_mutex_unlock(&lock);
  driver_restore_capture(visit->capture_mode);
  observe_own_calls_end(visit->own_start);
  pthread_setcancelstate(visit->cancellation, NULL);
  if (bytes && told.callback)
    told.callback(bytes, told.context);
  errno = visit->program_errno;
}

void visit_pause(void) {
  pthread_mutex_unlock(&lock);
}

void visit_resume(void) {
  pthread_mutex_lock(&lock);
}

enum early_mode early_mode(void) {
  return mode;
}

bool early_is_sharing(void) {
  return is_sharing;
}

void visit_count_release(uint64_t bytes) {
  untold_bytes += bytes;
}

void set_release_callback(void (*callback)(size_t, void *), void *context) {
  pthread_mutex_lock(&lock);
  listener = (struct listener){callback, context};
  pthread_mutex_unlock(&lock);
}
