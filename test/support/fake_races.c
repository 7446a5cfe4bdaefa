// Where CUPTI would deadlock, for fake_counters.h.
#include "fake_counters.h"

#include "support/clock.h"
#include <stdatomic.h>
#include <stdlib.h>

#define NS_PER_MS 1000000ULL

static _Atomic unsigned workers[FAKE_DEVICES];
static _Atomic unsigned switchers[FAKE_DEVICES];

static void exclude(_Atomic unsigned *own, const _Atomic unsigned *other, uint64_t ns) {
  if (!fake_has("racing"))
    return;
  own[fake_device]++;
  if (other[fake_device])
    abort();
  if (ns)
    nap(ns);
  own[fake_device]--;
}

void fake_give_work(uint64_t blocks) {
  exclude(workers, switchers, blocks * NS_PER_MS / 10);
}

void fake_switch_sampling(void) {
  exclude(switchers, workers, 20 * NS_PER_MS);
}
