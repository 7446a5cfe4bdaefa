#include "support/gpu.h"

#include "support/cuda_libraries.h"
#include "support/function_table.h"
#include <cuda.h>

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
