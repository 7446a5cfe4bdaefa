// What NVIDIA's driver says of this machine.
#ifndef WARPTALLY_SUPPORT_GPU_H
#define WARPTALLY_SUPPORT_GPU_H

#include <stdbool.h>

struct gpu {
  bool has_driver;
  int cuda_version;  // The newest that the driver supports, as 13000 for 13.0.
  const char *error; // The driver's name for why there is no GPU; null if there is one.
  char name[256];    // Of the first GPU.
  int architecture;  // As 90 for sm_90.
};

struct gpu find_gpu(void);

enum { GPU_REASON_BYTES = 96 };

// Whether find_gpu finds one, or else why not. It asks in a child process, because the driver
// starts threads and does not survive a fork.
bool probe_for_gpu(char reason[GPU_REASON_BYTES]);

#endif
