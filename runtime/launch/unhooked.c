#include "launch/unhooked.h"

#include "cupti/times.h"
#include "launch/registry.h"
#include "launch/sums.h"
#include "memory/uses.h"
#include "session/settings.h"
#include "support/twin_symbol.h"
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sums tallies; // Of known kernels, since the last harvest.
static _Thread_local bool is_expected;

void unhooked_expect(bool is_accounted_for) {
  is_expected = is_accounted_for;
}

// A kernel that the plugin never saw is listed by its symbol, as a run without a time.
static void add_unknown(const char *symbol, struct shape shape, uint64_t warps) {
  times_add(&(struct kernel_run){.symbol = symbol, .shape = shape, .warps = warps}, 1);
}

void unhooked_notice(const void *stub, const char *symbol, struct wt_dim3 grid,
                     struct wt_dim3 block) {
  if (!settings.enabled || untouched_symbol(symbol) != symbol)
    return;
  if (!is_expected)
    uses_note_unhooked_launch();
  if (!registry_find(stub)) {
    add_unknown(symbol, shape_of(grid, block), warps_of(grid, block));
    return;
  }
  if (is_expected)
    return;
  pthread_mutex_lock(&lock);
  struct sum *tally = sums_find(
      &tallies, (struct sum_key){symbol, shape_of(grid, block), .stub = stub}, sizeof *tally);
  if (tally)
    sum_add(tally, warps_of(grid, block));
  pthread_mutex_unlock(&lock);
}

// The kernel's library may have been unloaded since.
static void add_tally(const struct sum *tally) {
  struct kernel *kernel = kernel_for_launch(tally->key.stub);
  struct group *group = kernel && !strcmp(kernel->symbol, tally->key.symbol)
                            ? kernel_group(kernel, tally->key.shape)
                            : NULL;
  if (!group) {
    for (uint64_t i = 0; i < tally->launches; i++)
      add_unknown(tally->key.symbol, tally->key.shape, tally->warps / tally->launches);
    return;
  }
  group->launches += tally->launches;
  group->warps += tally->warps;
  group->has_changed = true;
  kernel_skip(kernel, SKIP_UNHOOKED, tally->launches);
}

void unhooked_harvest(void) {
  pthread_mutex_lock(&lock);
  for (struct sum *tally = tallies.newest; tally; tally = tally->next) {
    if (tally->launches)
      add_tally(tally);
    tally->launches = tally->warps = 0;
  }
  pthread_mutex_unlock(&lock);
}
