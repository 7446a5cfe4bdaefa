#include "queue/nvml.h"

#include "support/function_table.h"
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

// The toolkit's parts that the project is built with have no nvml.h. Zero is success.
int nvmlInit_v2(void);
int nvmlDeviceGetHandleByUUID(const char *uuid, void **device);
int nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, struct gpu_process *all);

#define FUNCTIONS(X)                                                                               \
  X(nvmlInit_v2) X(nvmlDeviceGetHandleByUUID) X(nvmlDeviceGetComputeRunningProcesses_v3)

static struct {
  FUNCTIONS(FUNCTION_MEMBER)
} nvml;

static bool open_nvml(void) {
#define SLOT(name) FUNCTION_SLOT(nvml, name)
  const struct function_slot slots[] = {FUNCTIONS(SLOT)};
  void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  return library && !fill_function_table(library, slots, sizeof slots / sizeof *slots) &&
         !nvml.nvmlInit_v2();
}

void *nvml_find(const unsigned char uuid[UUID_BYTES]) {
  if (!open_nvml())
    return NULL;
  char name[64] = "GPU";
  for (size_t i = 0; i < UUID_BYTES; i++) {
    bool starts_group = !i || (i >= 4 && i <= 10 && i % 2 == 0);
    snprintf(name + strlen(name), sizeof name - strlen(name), "%s%02x", starts_group ? "-" : "",
             uuid[i]);
  }
  void *gpu = NULL;
  return nvml.nvmlDeviceGetHandleByUUID(name, &gpu) ? NULL : gpu;
}

size_t nvml_list(void *gpu, struct gpu_process processes[MOST_GPU_PROCESSES]) {
  unsigned count = MOST_GPU_PROCESSES;
  if (!gpu || nvml.nvmlDeviceGetComputeRunningProcesses_v3(gpu, &count, processes))
    return 0;
  size_t known = 0;
  for (unsigned i = 0; i < count; i++)
    if (processes[i].bytes != ULLONG_MAX)
      processes[known++] = processes[i];
  return known;
}
