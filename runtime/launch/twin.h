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
  CUfunction probed; // Null until it is first needed.
  enum skip problem; // What rules out every launch in this context.
};

// Loads the untouched kernel in the calling thread's context, as its launch would. Null on failure.
struct twin *twin_find(struct kernel *kernel);

// Loading code may wait for running kernels, so programs whose kernels wait for one another load
// them beforehand. This does the same for the twin. It needs no lock.
void twin_preload(const struct kernel *kernel);

// Notes the untouched kernel's registers and occupancy in the group.
void twin_describe(const struct twin *twin, struct group *group, uint64_t shared_bytes);

// Readies `probed` to behave as the untouched kernel would with this block size, or says why not.
enum skip twin_prepare(struct twin *twin, struct kernel *kernel, uint32_t block_threads);

#endif
