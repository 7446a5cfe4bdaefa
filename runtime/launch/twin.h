// A kernel and its twin as the driver knows them. Call with the session locked.
#ifndef WARPTALLY_LAUNCH_TWIN_H
#define WARPTALLY_LAUNCH_TWIN_H

#include "backend/context.h"
#include "launch/kernels.h"

// One for each context that the kernel has run in.
struct twin {
  struct twin *next;
  struct context *context;
  CUfunction untouched;
  CUfunction probed;  // Null until it is first needed.
  CUfunction tracker; // Null without --lifetimes, and if none could be made.
  bool has_tried_tracker;
  bool has_refused_tracker; // For some launch.
  enum skip problem;        // What rules out every launch in this context.
};

// Loads the untouched kernel in the calling thread's context, as its launch would. Null on failure.
struct twin *twin_find(struct kernel *kernel);

// Loading code may wait for running kernels, so programs whose kernels wait for one another load
// them beforehand. This does the same for the twin. Call without the lock.
void twin_preload(struct kernel *kernel);

// The kernel that is this function in the calling thread's context, as kernel_for_launch gives it.
struct kernel *kernel_of_function(CUfunction function);

// Notes the untouched kernel's registers and occupancy in the group, the first time.
void twin_describe(const struct twin *twin, struct group *group, const struct geometry *geometry);

// For a kernel that is not to be counted: its table still says which buffers a launch uses.
void twin_load_table(const struct twin *twin, struct kernel *kernel);

// Loads `probed`, its table and its tracker, or says why not.
enum skip twin_load(struct twin *twin, struct kernel *kernel);
// Also readies it to behave as the untouched kernel would in such a launch.
enum skip twin_prepare(struct twin *twin, struct kernel *kernel, const struct geometry *geometry);

// What to launch once that has succeeded: the tracker if there is one that fits, or else `probed`.
CUfunction twin_choose(struct twin *twin, const struct kernel *kernel,
                       const struct geometry *geometry);

// A loaded twin's arguments: the kernel's, and then the slot. The caller frees them. Null on
// failure. It needs no lock.
void **twin_arguments(const struct kernel *kernel, void *const *arguments, CUdeviceptr *slot);

#endif
