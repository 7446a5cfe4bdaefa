#include "launch/kernels.h"

#include "launch/registry.h"
#include "profile/writer.h"
#include "session/session.h"
#include "session/settings.h"
#include "support/compare.h"
#include <search.h>
#include <stdlib.h>
#include <string.h>

static const char *const skip_reasons[SKIP_COUNT] = {
    [SKIP_FILTERED] = "left out by --kernel",
    [SKIP_UNHOOKED] =
        "launched by code built without the plugin, or by a graph that was not followed",
    [SKIP_CAPTURED] =
        "put in a conditional node, or in a graph that was not seen to be instantiated",
    [SKIP_GRAPH_NODES] = "its graph has allocation or conditional nodes, so it cannot be copied",
    [SKIP_GRAPH_ON_DEVICE] = "its graph can be launched or updated from the device",
    [SKIP_GRAPH_REFUSED] = "the driver refused a copy of its graph",
    [SKIP_GRAPH_CHANGED] = "its graph was changed in a way that the copy with twins cannot follow",
    [SKIP_GRAPH_UNWATCHED] = "it is in a graph, and without CUPTI a change to that could go unseen",
    [SKIP_GRAPH_ELSEWHERE] = "its graph was instantiated on one device and launched on another",
    [SKIP_NO_TWIN] = "its device code was built without the plugin",
    [SKIP_OTHER_TABLE] = "its code differs between devices, or is of another version of warptally",
    [SKIP_NO_ROOM] = "its parameters leave no room for the counters' address",
    [SKIP_REGISTERS] = "the probes need too many registers for this block; add __launch_bounds__",
    [SKIP_STACK] = "it may recurse, and its probes need more stack",
    [SKIP_NOT_RESIDENT] =
        "its blocks may wait for one another, and with probes fewer of them would fit at once",
    [SKIP_REFUSED] = "the driver refused to launch its twin",
    [SKIP_NO_SLOT] = "no memory was free for its counters",
    [SKIP_UNFINISHED] = "it never finished: a kernel faulted, or the program ended first",
    [SKIP_INCONSISTENT] = "its lanes did not meet where expected; build it with --probe-all",
    [SKIP_EXITING] = "launched while the program was exiting",
};

static struct kernel *launched;
static void *first_by_symbol; // Of the launched kernels, loaded or not.

static int compare_symbols(const void *a, const void *b) {
  return strcmp(((const struct kernel *)a)->symbol, ((const struct kernel *)b)->symbol);
}

static void meet_namesakes(struct kernel *kernel) {
  struct kernel **first = (struct kernel **)tsearch(kernel, &first_by_symbol, compare_symbols);
  if (!first || *first == kernel)
    return;
  kernel->shares_symbol = (*first)->shares_symbol = true;
  (*first)->owns_untagged_times = (*first)->has_run_untagged;
}

uint32_t kernel_of_untagged_times(const char *symbol) {
  const struct kernel key = {.symbol = (char *)symbol};
  struct kernel **first = (struct kernel **)tfind(&key, &first_by_symbol, compare_symbols);
  return first && (*first)->owns_untagged_times ? (*first)->id : 0;
}

static bool introduce(struct kernel *kernel) {
  if (kernel->id)
    return true;
  kernel->symbol = strdup(kernel->entry->symbol);
  if (!kernel->symbol)
    return false;
  meet_namesakes(kernel);
  kernel->id = launched ? launched->id + 1 : 1;
  kernel->is_selected = settings_select_kernel(kernel->entry->name);
  kernel->next_launched = launched;
  launched = kernel;
  record_begin("kernel");
  record_number("id", kernel->id);
  record_string("symbol", kernel->entry->symbol);
  record_string("name", kernel->entry->name);
  record_string("signature", kernel->entry->signature);
  record_end();
  return true;
}

// Unhooked launches are harvested later, when another thread may be unloading their library.
struct kernel *kernel_for_launch(const void *key) {
  return registry_find_and(key, introduce);
}

static int compare_shapes(const void *a, const void *b) {
  return compare_numbers(shape_key(*(const struct shape *)a), shape_key(*(const struct shape *)b));
}

struct group *kernel_group(struct kernel *kernel, struct shape shape) {
  if (kernel->latest_group && !compare_shapes(kernel->latest_group, &shape))
    return kernel->latest_group;
  struct group **known = (struct group **)tfind(&shape, &kernel->groups_by_shape, compare_shapes);
  if (known)
    return kernel->latest_group = *known;
  struct group *group = malloc(sizeof *group);
  if (!group)
    return NULL;
  *group = (struct group){.shape = shape, .next = kernel->groups, .kernel = kernel};
  if (tsearch(group, &kernel->groups_by_shape, compare_shapes))
    return kernel->latest_group = kernel->groups = group;
  free(group);
  return NULL;
}

void kernel_skip(struct kernel *kernel, enum skip reason, uint64_t launches) {
  kernel->skipped[reason] += launches;
  kernel->all_skipped += launches;
}

static void write_skips(const struct kernel *kernel) {
  for (enum skip reason = SKIP_NONE + 1; reason < SKIP_COUNT; reason++) {
    if (!kernel->skipped[reason])
      continue;
    record_begin("skipped");
    record_number("kernel", kernel->id);
    record_string("reason", skip_reasons[reason]);
    record_number("launches", kernel->skipped[reason]);
    record_end();
  }
}

uint64_t kernels_count_launches(void) {
  uint64_t launches = 0;
  for (const struct kernel *kernel = launched; kernel; kernel = kernel->next_launched)
    for (const struct group *group = kernel->groups; group; group = group->next)
      launches += group->launches;
  return launches;
}

void kernels_write(void) {
  for (struct kernel *kernel = launched; kernel; kernel = kernel->next_launched) {
    for (struct group *group = kernel->groups; group; group = group->next)
      group_write(group);
    // Until the program ends, the graph may yet be instantiated.
    if (kernel->is_in_graph && !kernel->is_in_executable && !kernel->skipped[SKIP_CAPTURED] &&
        !session_has_cuda())
      kernel_skip(kernel, SKIP_CAPTURED, 1);
    uint64_t skipped = kernel->all_skipped;
    if (skipped != kernel->written_skipped)
      write_skips(kernel);
    kernel->written_skipped = skipped;
  }
}
