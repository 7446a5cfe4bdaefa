#include "hardware/captures.h"

#include "backend/driver.h"
#include "support/clock.h"
#include <stdatomic.h>

// A start calls the dynamic loader, whose lock the waiting thread may have.
#define PATIENCE_NS (5ULL * NS_PER_SECOND)
#define NAP_NS 1000000

static _Atomic unsigned captures;
static _Atomic unsigned holders;

void captures_add(void) {
  captures++;
  for (uint64_t deadline = monotonic_ns() + PATIENCE_NS; holders && monotonic_ns() < deadline;)
    nap(NAP_NS);
}

// Code without hooks may have begun it.
void captures_remove(void) {
  unsigned count = captures;
  while (count && !atomic_compare_exchange_weak(&captures, &count, count - 1)) {
  }
}

bool captures_are_under_way(void) {
  return captures;
}

// The legacy stream tells of any code's capture, unless that is of a non-blocking stream.
bool captures_hold_off(void) {
  holders++;
  if (!captures && !driver_is_capturing(CU_STREAM_LEGACY, &(CUresult){CUDA_SUCCESS}))
    return true;
  holders--;
  return false;
}

void captures_admit(void) {
  holders--;
}
