#include "launch/unhooked.h"

#include "cupti/times.h"
#include "launch/registry.h"
#include "session/settings.h"
#include "support/twin_symbol.h"
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

// Launches of a known kernel since the last harvest.
struct tally {
  const void *stub;
  struct shape shape;
  char *symbol;
  struct tally *next;
  uint64_t launches;
  uint64_t warps;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tallies_by_key;
static struct tally *tallies;
static _Thread_local bool is_expected;

void unhooked_expect(bool is_accounted_for) {
  is_expected = is_accounted_for;
}

static int compare_tallies(const void *a, const void *b) {
  const struct tally *left = a;
  const struct tally *right = b;
  if (left->stub != right->stub)
    return (uintptr_t)left->stub < (uintptr_t)right->stub ? -1 : 1;
  if (shape_key(left->shape) != shape_key(right->shape))
    return shape_key(left->shape) < shape_key(right->shape) ? -1 : 1;
  return strcmp(left->symbol, right->symbol);
}

static struct tally *tally_for(const struct tally *key) {
  struct tally **known = (struct tally **)tfind(key, &tallies_by_key, compare_tallies);
  if (known)
    return *known;
  size_t symbol_bytes = strlen(key->symbol) + 1;
  struct tally *tally = malloc(sizeof *tally + symbol_bytes);
  if (!tally)
    return NULL;
  *tally = (struct tally){.stub = key->stub,
                          .shape = key->shape,
                          .symbol = memcpy(tally + 1, key->symbol, symbol_bytes),
                          .next = tallies};
  if (tsearch(tally, &tallies_by_key, compare_tallies))
    return tallies = tally;
  free(tally);
  return NULL;
}

// A kernel that the plugin never saw is listed by its symbol, as a run without a time.
static void add_unknown(const char *symbol, struct shape shape, uint64_t warps) {
  times_add(&(struct kernel_run){.symbol = symbol, .shape = shape, .warps = warps});
}

void unhooked_notice(const void *stub, const char *symbol, struct wt_dim3 grid,
                     struct wt_dim3 block) {
  if (!settings.enabled || untouched_symbol(symbol) != symbol)
    return;
  if (!registry_find(stub)) {
    add_unknown(symbol, shape_of(grid, block), warps_of(grid, block));
    return;
  }
  if (is_expected)
    return;
  pthread_mutex_lock(&lock);
  struct tally *tally = tally_for(
      &(struct tally){.stub = stub, .shape = shape_of(grid, block), .symbol = (char *)symbol});
  if (tally) {
    tally->launches++;
    tally->warps += warps_of(grid, block);
  }
  pthread_mutex_unlock(&lock);
}

// The kernel's library may have been unloaded since.
static void add_tally(const struct tally *tally) {
  struct kernel *kernel = kernel_for_launch(tally->stub);
  struct group *group =
      kernel && !strcmp(kernel->symbol, tally->symbol) ? kernel_group(kernel, tally->shape) : NULL;
  if (!group) {
    for (uint64_t i = 0; i < tally->launches; i++)
      add_unknown(tally->symbol, tally->shape, tally->warps / tally->launches);
    return;
  }
  group->launches += tally->launches;
  group->warps += tally->warps;
  group->has_changed = true;
  kernel_skip(kernel, SKIP_UNHOOKED, tally->launches);
}

void unhooked_harvest(void) {
  pthread_mutex_lock(&lock);
  for (struct tally *tally = tallies; tally; tally = tally->next) {
    if (tally->launches)
      add_tally(tally);
    tally->launches = tally->warps = 0;
  }
  pthread_mutex_unlock(&lock);
}
