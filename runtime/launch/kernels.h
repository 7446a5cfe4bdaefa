// The program's kernels, and what is known of their launches. Call with the session locked.
#ifndef WARPTALLY_LAUNCH_KERNELS_H
#define WARPTALLY_LAUNCH_KERNELS_H

#include "launch/shape.h"
#include "launch/table.h"

// Why a launch that should have been counted was not.
enum skip {
  SKIP_NONE,
  SKIP_FILTERED,
  SKIP_CAPTURED,
  SKIP_LAUNCH_CALL,
  SKIP_NO_TWIN,
  SKIP_OTHER_TABLE,
  SKIP_NO_ROOM,
  SKIP_REGISTERS,
  SKIP_REFUSED,
  SKIP_NO_SLOT,
  SKIP_UNFINISHED,
  SKIP_EXITING,
  SKIP_COUNT,
};

struct group {
  struct group *next;
  struct kernel *kernel;
  struct shape shape;
  uint64_t launches;
  uint64_t warps;
  // Of the launches whose counts have arrived; warps and values are weighted.
  uint64_t counted;
  uint64_t counted_warps;
  uint64_t *values;
  // Of the untouched kernel at its first launch in this shape; zero where unknown.
  int registers;
  int active_warps;
  int max_warps;
  bool is_described;
  bool has_changed;
};

struct kernel {
  const void *stub; // First, as the key that kernels are found by.
  struct kernel *next_launched;
  const struct wt_module *module;
  const struct wt_kernel_entry *entry; // Null, like `module`, once the code is unloaded.
  uint32_t id;                         // From 1, given at the first launch.
  bool is_selected;
  _Atomic bool shares_symbol; // With a static kernel of another file.
  struct table table;         // Its bytes are null until a twin has been found.
  bool *has_example;
  struct twin *twins;
  struct group *groups;
  uint64_t skipped[SKIP_COUNT];
  bool has_new_skips;
};

// Null for a kernel of a file that was built without the plugin. The first call for a kernel
// describes it in the profile.
struct kernel *kernel_for_launch(const void *stub);

// Null if memory has run out.
struct group *kernel_group(struct kernel *kernel, struct shape shape);

void kernel_skip(struct kernel *kernel, enum skip reason);

// Adds the slot of a finished launch that had `warps` warps and stands for `weight` launches.
void group_add_slot(struct group *group, void *slot, uint64_t weight, uint64_t warps);

// Writes what has changed since the last time.
void kernels_write(void);

#endif
