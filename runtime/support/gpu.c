#include "support/gpu.h"

#include "support/cuda_libraries.h"
#include "support/function_table.h"
#include <cuda.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define FUNCTIONS(X)                                                                               \
  X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuDeviceGetName) X(cuDeviceGetAttribute)

struct gpu find_gpu(void) {
  struct {
    FUNCTIONS(FUNCTION_MEMBER)
  } cuda = {0};
#define SLOT(name) FUNCTION_SLOT(cuda, name)
  const struct function_slot slots[] = {FUNCTIONS(SLOT)};
  struct gpu gpu = {.error = "no driver"};
  void *library = dlopen(CUDA_DRIVER_LIBRARY, RTLD_NOW);
  if (!library || fill_function_table(library, slots, sizeof slots / sizeof *slots))
    return gpu;

  gpu.has_driver = true;
  cuda.cuDriverGetVersion(&gpu.cuda_version);
  int major = 0;
  int minor = 0;
  CUresult error = cuda.cuInit(0);
  if (!error)
    error = cuda.cuDeviceGetName(gpu.name, sizeof gpu.name, 0);
  if (!error)
    error = cuda.cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
  if (!error)
    error = cuda.cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);
  gpu.architecture = 10 * major + minor;
  gpu.error = NULL;
  if (error && (cuda.cuGetErrorName(error, &gpu.error) || !gpu.error))
    gpu.error = "an unknown error";
  return gpu;
}

static bool find_gpu_or_reason(char reason[GPU_REASON_BYTES]) {
  struct gpu gpu = find_gpu();
  snprintf(reason, GPU_REASON_BYTES, "%s", gpu.error ? gpu.error : "");
  return !gpu.error;
}

bool probe_for_gpu(char reason[GPU_REASON_BYTES]) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return find_gpu_or_reason(reason);
  pid_t child = fork();
  if (!child) {
    find_gpu_or_reason(reason);
    _exit(write(ends[1], reason, strlen(reason) + 1) < 0);
  }
  close(ends[1]);
  if (TEMP_FAILURE_RETRY(read(ends[0], reason, GPU_REASON_BYTES)) <= 0)
    snprintf(reason, GPU_REASON_BYTES, "the driver crashed");
  close(ends[0]);
  if (child < 0)
    return find_gpu_or_reason(reason);
  waitpid(child, NULL, 0);
  return !*reason;
}
