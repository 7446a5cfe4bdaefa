// What the driver says of each GPU that CUDA_VISIBLE_DEVICES leaves, and what a context takes
// there.
#ifndef WARPTALLY_QUEUE_SURVEY_H
#define WARPTALLY_QUEUE_SURVEY_H

#include "queue/nvml.h"
#include <stdbool.h>

enum { MOST_CARDS = 32 };

struct surveyed_gpu {
  char error[48]; // The driver's name for why it gave no context; empty if it did.
  unsigned char uuid[UUID_BYTES];
  uint64_t free_bytes; // With no context of ours.
  uint64_t context_bytes;
  bool is_exclusive;  // It takes one process at a time.
  bool lists_our_ids; // In a container, NVML may have the host's process ids.
};

struct gpu_survey {
  char error[48]; // Why there is no GPU; empty if there is one.
  char driver_path[1024];
  size_t count;
  struct surveyed_gpu gpus[MOST_CARDS];
};

void survey_gpus(struct gpu_survey *survey);

#endif
