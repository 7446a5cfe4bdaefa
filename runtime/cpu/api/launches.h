// Launches, for calls and graph nodes alike.
#ifndef WARPTALLY_CPU_API_LAUNCHES_H
#define WARPTALLY_CPU_API_LAUNCHES_H

#include "cpu/device/launch.h"

struct launch launch_of(const void *kernel, dim3 grid, dim3 block, void **arguments,
                        size_t shared_bytes);

// The same with attributes. The configuration is valid.
struct launch launch_of_config(const cudaLaunchConfig_t *config, const void *kernel,
                               void **arguments);

#endif
