#include "early/observer.h"

#include "memory/early_frees.h"
#include "session/session.h"
#include "trace/labels.h"

static bool lock_profile(void) {
  if (!session_is_profiling())
    return false;
  session_lock();
  return true;
}

void observe_verdict(uint64_t address, bool is_proved, const char *text) {
  if (!lock_profile())
    return;
  allocations_set_verdict(address, is_proved, text);
  session_unlock();
}

void observe_hint(uint64_t address) {
  if (!lock_profile())
    return;
  allocations_hint(address);
  session_unlock();
}

uint64_t observe_release(uint64_t address) {
  if (!lock_profile())
    return 0;
  uint64_t id = allocations_release_early(address);
  session_unlock();
  return id;
}

void observe_own_free(uint64_t id) {
  if (!lock_profile())
    return;
  allocations_expect_free(id);
  session_unlock();
}

void observe_no_free(uint64_t id) {
  if (!lock_profile())
    return;
  allocations_disown(id);
  session_unlock();
}

uint64_t observe_own_calls(void) {
  return label_own();
}

void observe_own_calls_end(uint64_t start) {
  label_own_end(start);
}
