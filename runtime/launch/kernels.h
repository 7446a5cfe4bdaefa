// The program's kernels, and what is known of their launches. Call with the session locked.
#ifndef WARPTALLY_LAUNCH_KERNELS_H
#define WARPTALLY_LAUNCH_KERNELS_H

#include "launch/groups.h"
#include "launch/table.h"

// Why a launch that should have been counted was not.
enum skip {
  SKIP_NONE,
  SKIP_FILTERED,
  SKIP_UNHOOKED,
  SKIP_CAPTURED,
  SKIP_GRAPH_NODES,
  SKIP_GRAPH_ON_DEVICE,
  SKIP_GRAPH_REFUSED,
  SKIP_GRAPH_CHANGED,
  SKIP_GRAPH_UNWATCHED,
  SKIP_GRAPH_ELSEWHERE,
  SKIP_NO_TWIN,
  SKIP_OTHER_TABLE,
  SKIP_NO_ROOM,
  SKIP_REGISTERS,
  SKIP_STACK,
  SKIP_NOT_RESIDENT,
  SKIP_REFUSED,
  SKIP_NO_SLOT,
  SKIP_UNFINISHED,
  SKIP_INCONSISTENT,
  SKIP_EXITING,
  SKIP_COUNT,
};

struct kernel {
  const void *stub;   // First, as the key that kernels are found by.
  const void *handle; // Its cudaKernel_t, if the program has asked for that.
  struct kernel *next_launched;
  struct kernel *next_namesake; // Among the loaded kernels.
  const struct wt_module *module;
  const struct wt_kernel_entry *entry; // Null, like `module`, once the code is unloaded.
  uint32_t id;                         // From 1, given at the first launch.
  char *symbol;                        // From then on too.
  bool is_selected;
  _Atomic bool shares_symbol; // With a static kernel of another file, or with an unloaded one.
  bool owns_untagged_times;   // It ran before it had a namesake, and has one that ran.
  bool has_run_untagged;
  bool is_in_graph;
  bool is_in_executable;
  struct table table;     // Its bytes are null until a twin has been found.
  _Atomic bool has_table; // For those who read it without the lock.
  bool *has_example;      // For each of its examples, and then for each split.
  bool has_written_arguments;
  struct twin *twins;
  struct group *groups;
  struct group *latest_group;
  void *groups_by_shape;
  struct pace pace;
  _Atomic uint64_t skipped[SKIP_COUNT];
  _Atomic uint64_t all_skipped;
  uint64_t written_skipped;
};

// Takes a stub or a cudaKernel_t. Null for a kernel of a file that was built without the plugin.
// The first call for a kernel describes it in the profile.
struct kernel *kernel_for_launch(const void *key);

// Call for each launch. Returns whether its time must be tagged, to tell it from a namesake's.
static inline bool kernel_needs_tag(struct kernel *kernel) {
  bool shares_symbol = kernel->shares_symbol;
  kernel->has_run_untagged |= !shares_symbol;
  return shares_symbol;
}

// The id of the kernel that this symbol's untagged times belong to, if that needs saying; or 0.
uint32_t kernel_of_untagged_times(const char *symbol);

// Null if memory has run out.
struct group *kernel_group(struct kernel *kernel, struct shape shape);

// It needs no lock.
void kernel_skip(struct kernel *kernel, enum skip reason, uint64_t launches);

uint64_t kernels_count_launches(void);

// Writes what has changed since the last time.
void kernels_write(void);

#endif
