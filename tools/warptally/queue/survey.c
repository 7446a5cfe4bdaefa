#include "queue/survey.h"

#include "support/compare.h"
#include "support/cuda_libraries.h"
#include "support/function_table.h"
#include "support/gpu.h"
#include <cuda.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

_Static_assert(sizeof(struct gpu_survey) <= PIPE_BUF, "a child process hands it over");

#define FUNCTIONS(X)                                                                               \
  X(cuInit)                                                                                        \
  X(cuGetErrorName)                                                                                \
  X(cuDeviceGetCount)                                                                              \
  X(cuDeviceGetUuid)                                                                               \
  X(cuDeviceGetAttribute) X(cuCtxCreate) X(cuCtxDestroy) X(cuMemGetInfo)

static struct {
  FUNCTIONS(FUNCTION_MEMBER)
} cuda;

static const char *name_of_error(CUresult error) {
  const char *name = NULL;
  return cuda.cuGetErrorName(error, &name) || !name ? "an unknown error" : name;
}

static uint64_t own_bytes_by_nvml(const unsigned char *uuid) {
  struct gpu_process processes[MOST_GPU_PROCESSES];
  size_t count = nvml_list(nvml_find(uuid), processes);
  for (size_t i = 0; i < count; i++)
    if (processes[i].pid == (unsigned)getpid())
      return processes[i].bytes;
  return 0;
}

// What another program allocates or frees meanwhile spoils this, so NVML is asked first.
static uint64_t bytes_of_second_context(CUdevice device, size_t free_before) {
  CUcontext context = NULL;
  size_t free_after = 0;
  size_t total = 0;
  if (cuda.cuCtxCreate(&context, NULL, 0, device))
    return 0;
  CUresult error = cuda.cuMemGetInfo(&free_after, &total);
  cuda.cuCtxDestroy(context);
  return error ? 0 : left_of(free_before, free_after);
}

static CUresult measure(CUdevice device, struct surveyed_gpu *gpu) {
  int mode = CU_COMPUTEMODE_DEFAULT;
  cuda.cuDeviceGetAttribute(&mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, device);
  gpu->is_exclusive = mode == CU_COMPUTEMODE_EXCLUSIVE_PROCESS;
  CUuuid uuid = {0};
  cuda.cuDeviceGetUuid(&uuid, device);
  memcpy(gpu->uuid, uuid.bytes, sizeof gpu->uuid);
  CUcontext context = NULL;
  CUresult error = cuda.cuCtxCreate(&context, NULL, 0, device);
  if (error)
    return error;
  size_t free_bytes = 0;
  size_t total = 0;
  error = cuda.cuMemGetInfo(&free_bytes, &total);
  uint64_t listed = own_bytes_by_nvml(gpu->uuid);
  gpu->lists_our_ids = listed;
  gpu->context_bytes =
      listed ? listed + UNLISTED_CONTEXT_BYTES : bytes_of_second_context(device, free_bytes);
  gpu->free_bytes = smaller(free_bytes + gpu->context_bytes, total);
  cuda.cuCtxDestroy(context);
  return error;
}

static const char *open_driver(struct gpu_survey *survey) {
#define SLOT(name) FUNCTION_SLOT(cuda, name)
  const struct function_slot slots[] = {FUNCTIONS(SLOT)};
  void *library = dlopen(CUDA_DRIVER_LIBRARY, RTLD_NOW);
  if (!library)
    return "no driver";
  if (fill_function_table(library, slots, sizeof slots / sizeof *slots))
    return "the driver is too old for CUDA 13";
  Dl_info place;
  char path[PATH_MAX];
  if (!dladdr((void *)cuda.cuInit, &place) || !realpath(place.dli_fname, path) ||
      strlen(path) >= sizeof survey->driver_path)
    return "the driver's file can't be named";
  memcpy(survey->driver_path, path, strlen(path) + 1);
  int count = 0;
  CUresult error = cuda.cuInit(0);
  if (!error)
    error = cuda.cuDeviceGetCount(&count);
  survey->count = smaller((size_t)count, MOST_CARDS);
  return count ? NULL : name_of_error(error ? error : CUDA_ERROR_NO_DEVICE);
}

static void ask(void *answer) {
  struct gpu_survey *survey = answer;
  const char *problem = open_driver(survey);
  snprintf(survey->error, sizeof survey->error, "%s", problem ? problem : "");
  for (size_t i = 0; i < survey->count; i++) {
    CUresult error = measure((CUdevice)i, &survey->gpus[i]);
    if (error)
      snprintf(survey->gpus[i].error, sizeof survey->gpus[i].error, "%s", name_of_error(error));
  }
}

void survey_gpus(struct gpu_survey *survey) {
  *survey = (struct gpu_survey){0};
  if (!ask_driver_in_child(ask, survey, sizeof *survey))
    *survey = (struct gpu_survey){.error = DRIVER_CRASHED};
}
