#include "launch/kernels.h"

#include "launch/registry.h"
#include "profile/writer.h"
#include "session/settings.h"
#include <stdlib.h>

static const char *const skip_reasons[SKIP_COUNT] = {
    [SKIP_FILTERED] = "left out by --kernel",
    [SKIP_CAPTURED] = "captured into a graph",
    [SKIP_LAUNCH_CALL] = "launched cooperatively or through cudaLaunchKernelEx",
    [SKIP_NO_TWIN] = "its device code was built without the plugin",
    [SKIP_OTHER_TABLE] = "its code differs between devices, or is of another version of warptally",
    [SKIP_NO_ROOM] = "its parameters leave no room for the counters' address",
    [SKIP_REGISTERS] = "the probes need too many registers for this block; add __launch_bounds__",
    [SKIP_REFUSED] = "the driver refused to launch its twin",
    [SKIP_NO_SLOT] = "no memory was free for its counters",
    [SKIP_UNFINISHED] = "it never finished: a kernel faulted, or the program ended first",
    [SKIP_EXITING] = "launched while the program was exiting",
};

static struct kernel *launched;

struct kernel *kernel_for_launch(const void *stub) {
  struct kernel *kernel = registry_find(stub);
  if (!kernel || kernel->id)
    return kernel;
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
  return kernel;
}

struct group *kernel_group(struct kernel *kernel, struct shape shape) {
  for (struct group *known = kernel->groups; known; known = known->next)
    if (shape_key(known->shape) == shape_key(shape))
      return known;
  struct group *group = calloc(1, sizeof *group);
  if (group) {
    *group = (struct group){.next = kernel->groups, .kernel = kernel, .shape = shape};
    kernel->groups = group;
  }
  return group;
}

void kernel_skip(struct kernel *kernel, enum skip reason) {
  kernel->skipped[reason]++;
  kernel->has_new_skips = true;
}

static void write_new_examples(struct kernel *kernel, const struct wt_example *examples) {
  for (uint32_t i = 0; i < kernel->table.header.examples; i++) {
    if (!examples[i].mask || kernel->has_example[i])
      continue;
    kernel->has_example[i] = true;
    uint64_t addresses[WT_WARP_SIZE] = {0};
    for (unsigned lane = 0; lane < WT_WARP_SIZE; lane++)
      if (examples[i].mask >> lane & 1)
        addresses[lane] = wt_example_address(examples[i].address[lane]);
    record_begin("example");
    record_number("kernel", kernel->id);
    record_number("index", i);
    record_number("mask", examples[i].mask);
    record_numbers("addresses", addresses, WT_WARP_SIZE);
    record_end();
  }
}

void group_add_slot(struct group *group, void *slot, uint64_t weight, uint64_t warps) {
  struct kernel *kernel = group->kernel;
  if (!group->values)
    group->values = calloc(kernel->table.header.values + 1, sizeof *group->values);
  if (!group->values) {
    kernel_skip(kernel, SKIP_NO_SLOT);
    return;
  }
  table_add_slot(&kernel->table, slot, weight, group->values);
  group->counted++;
  group->counted_warps += weight * warps;
  group->has_changed = true;
  write_new_examples(kernel, slot);
}

static void write_group(const struct group *group) {
  record_begin("launches");
  record_number("kernel", group->kernel->id);
  record_number("grid_log2", group->shape.grid_log2);
  record_number("block_threads", group->shape.block_threads);
  record_number("launches", group->launches);
  record_number("warps", group->warps);
  if (group->registers)
    record_number("registers", (uint64_t)group->registers);
  if (group->active_warps && group->max_warps) {
    record_number("active_warps", (uint64_t)group->active_warps);
    record_number("max_warps", (uint64_t)group->max_warps);
  }
  if (group->counted) {
    record_number("counted", group->counted);
    record_number("counted_warps", group->counted_warps);
    record_numbers("values", group->values, group->kernel->table.header.values);
  }
  record_end();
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

void kernels_write(void) {
  for (struct kernel *kernel = launched; kernel; kernel = kernel->next_launched) {
    for (struct group *group = kernel->groups; group; group = group->next) {
      if (group->has_changed && group->launches)
        write_group(group);
      group->has_changed = false;
    }
    if (kernel->has_new_skips)
      write_skips(kernel);
    kernel->has_new_skips = false;
  }
}
