// What each process holds of a GPU, by NVIDIA's management library, which comes with the driver.
// It sees what no allocation asks for: contexts, code and kernels' stacks.
#ifndef WARPTALLY_QUEUE_NVML_H
#define WARPTALLY_QUEUE_NVML_H

#include <stddef.h>
#include <stdint.h>

enum { UUID_BYTES = 16, MOST_GPU_PROCESSES = 1024 };

// A context takes this much more of the GPU than the library puts down to its process.
#define UNLISTED_CONTEXT_BYTES (8ULL << 20)

// As nvmlProcessInfo_t.
struct gpu_process {
  unsigned pid;
  unsigned long long bytes;
  unsigned instances[2];
};

// Null if the library is missing or does not know the GPU. It may start threads.
void *nvml_find(const unsigned char uuid[UUID_BYTES]);
// Those whose memory is known.
size_t nvml_list(void *gpu, struct gpu_process processes[MOST_GPU_PROCESSES]);

#endif
