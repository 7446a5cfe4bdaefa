// Reads a twin's table from the device, and describes its code in the profile.
#ifndef WARPTALLY_LAUNCH_CODE_H
#define WARPTALLY_LAUNCH_CODE_H

#include "backend/context.h"
#include "launch/kernels.h"

// The first table becomes the kernel's, and those of other contexts must equal it. Call with the
// session locked.
enum skip code_load(struct kernel *kernel, const struct context *context, CUmodule module);

#endif
