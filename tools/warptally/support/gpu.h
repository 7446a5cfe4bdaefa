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

#endif
