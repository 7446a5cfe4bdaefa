#include "backend/context.h"

#include "abi/abi.h"
#include "backend/simulation.h"
#include "profile/writer.h"
#include <stdlib.h>

static struct context *contexts;
static bool is_described[MOST_DEVICES];

int device_attribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  return driver.cuDeviceGetAttribute(&value, attribute, device) ? 0 : value;
}

// What advice needs to know of the device's peaks. Those that the driver won't tell are left out.
static void describe_peaks(CUdevice device) {
  static const struct {
    const char *name;
    CUdevice_attribute attribute;
  } peaks[] = {{"clock_khz", CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
               {"memory_clock_khz", CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
               {"memory_bus_bits", CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
               {"l2_bytes", CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
               {"floats_per_double", CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO},
               {"max_blocks", CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR},
               {"registers", CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR},
               {"shared_bytes", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR}};
  for (size_t i = 0; i < sizeof peaks / sizeof *peaks; i++) {
    int value = device_attribute(device, peaks[i].attribute);
    if (value > 0)
      record_number(peaks[i].name, (uint64_t)value);
  }
}

void describe_device(CUdevice device) {
  char name[256];
  if (is_described[device % MOST_DEVICES] || driver.cuDeviceGetName(name, sizeof name, device))
    return;
  is_described[device % MOST_DEVICES] = true;
  int major = device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  int minor = device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  int multiprocessors = device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  record_begin("device");
  record_number("index", (uint64_t)device);
  record_string("name", name);
  record_number("architecture", (uint64_t)major * 10 + (uint64_t)minor);
  record_number("multiprocessors", (uint64_t)multiprocessors);
  describe_peaks(device);
  record_flag("simulated", simulator);
  record_end();
}

struct context *context_current(void) {
  CUcontext handle = driver_current_context();
  uint64_t id = driver_context_id(handle);
  if (!id)
    return NULL;
  for (struct context *known = contexts; known; known = known->next)
    if (known->id == id)
      return known;

  struct context *context = calloc(1, sizeof *context);
  if (!context || driver.cuStreamCreate(&context->stream, CU_STREAM_NON_BLOCKING)) {
    free(context);
    return NULL;
  }
  context->handle = handle;
  context->id = id;
  context->next = contexts;
  contexts = context;
  CUdevice device = context->device = driver_current_device();
  context->multiprocessors = device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  context->max_warps =
      device_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) /
      (int)WT_WARP_SIZE;
  describe_device(device);
  return context;
}

bool context_exists(const struct context *context) {
  return driver_context_id(context->handle) == context->id;
}

bool context_is_alive(const struct context *context) {
  if (!context_exists(context))
    return false;
  CUresult state = driver.cuStreamQuery(context->stream);
  return state == CUDA_SUCCESS || state == CUDA_ERROR_NOT_READY;
}

char *context_read_global(const struct context *context, CUmodule module, const char *prefix,
                          const char *name, size_t *size) {
  CUdeviceptr address = 0;
  char *bytes = driver_find_global(module, prefix, name, &address, size) ? malloc(*size) : NULL;
  if (bytes && !driver.cuMemcpyDtoHAsync(bytes, address, *size, context->stream) &&
      !driver.cuStreamSynchronize(context->stream))
    return bytes;
  free(bytes);
  return NULL;
}
