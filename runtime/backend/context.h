// The CUDA contexts that kernels were counted in. Call with the session locked.
#ifndef WARPTALLY_BACKEND_CONTEXT_H
#define WARPTALLY_BACKEND_CONTEXT_H

#include "backend/driver.h"
#include <stddef.h>

enum { MOST_DEVICES = 256 }; // More than a driver shows to one process.

struct context {
  struct context *next;
  CUcontext handle;
  uint64_t id;
  CUdevice device;
  int multiprocessors;
  CUstream stream; // The runtime's own; it waits for no other.
  int max_warps;   // On one SM.
  struct slot_pool *slots;
  CUfunction collector; // Null if there is none.
  bool has_tried_collector;
};

// Zero if it is not known.
int device_attribute(CUdevice device, CUdevice_attribute attribute);

// Writes its record in the profile, the first time.
void describe_device(CUdevice device);

// The calling thread's context, or null. Describes its device in the profile when it is new.
struct context *context_current(void);

// False after a reset: the handles of its objects may have been given to others.
bool context_exists(const struct context *context);
// False after a reset or a kernel fault: nothing that is still queued will finish.
bool context_is_alive(const struct context *context);

// Reads a variable of a device module into memory that the caller frees. Null if it is not there.
char *context_read_global(const struct context *context, CUmodule module, const char *prefix,
                          const char *name, size_t *size);

#endif
