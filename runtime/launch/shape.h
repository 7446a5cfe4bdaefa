// Launches of one kernel are sampled, timed and summed in groups of like shape.
#ifndef WARPTALLY_LAUNCH_SHAPE_H
#define WARPTALLY_LAUNCH_SHAPE_H

#include "abi/abi.h"
#include <stdbool.h>

// What one launch asks of the device.
struct geometry {
  struct wt_dim3 grid;
  struct wt_dim3 block;
  uint64_t shared_bytes;
  bool is_cooperative;
  bool has_clusters; // By the launch's attributes. The kernel may ask for them too.
};

struct shape {
  uint32_t grid_log2; // Of the number of blocks, rounded down.
  uint32_t block_threads;
};

static inline uint64_t volume_of(struct wt_dim3 size) {
  return (uint64_t)size.x * size.y * size.z;
}

static inline struct shape shape_of(struct wt_dim3 grid, struct wt_dim3 block) {
  return (struct shape){63U - (uint32_t)__builtin_clzll(volume_of(grid) | 1),
                        (uint32_t)volume_of(block)};
}

static inline uint64_t shape_key(struct shape shape) {
  return (uint64_t)shape.grid_log2 << 32 | shape.block_threads;
}

static inline uint64_t warps_of(struct wt_dim3 grid, struct wt_dim3 block) {
  return volume_of(grid) * ((volume_of(block) + WT_WARP_SIZE - 1) / WT_WARP_SIZE);
}

#endif
