#include "backend/driver.h"

#include "backend/simulation.h"
#include "support/cuda_libraries.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct driver driver;
static void *library;
static const char *table_problem;

static void *find_simulated(void *unused, const char *symbol) {
  (void)unused;
  return simulator->find_driver_function(symbol);
}

static const char *fill_table(void) {
#define SLOT(name) FUNCTION_SLOT(driver, name)
  const struct function_slot slots[] = {DRIVER_FUNCTIONS(SLOT)};
  size_t count = sizeof slots / sizeof *slots;
  if (simulator)
    return fill_function_table_with(find_simulated, NULL, slots, count) ? SIMULATOR_LIBRARY
               " lacks a function of the driver"
                                                                        : NULL;
  library = dlopen(CUDA_DRIVER_LIBRARY, RTLD_NOW);
  if (!library)
    return "NVIDIA's driver, " CUDA_DRIVER_LIBRARY ", is not installed";
  const struct function_slot more[] = {DRIVER_GPU_FUNCTIONS(SLOT)};
  bool lacks_some = fill_function_table(library, slots, count) ||
                    fill_function_table(library, more, sizeof more / sizeof *more);
  return lacks_some ? "the driver is too old for CUDA 13" : NULL;
}

static void fill_table_once(void) {
  table_problem = fill_table();
}

const char *driver_open(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, fill_table_once);
  if (table_problem)
    return table_problem;
  CUresult error = driver.cuInit(0);
  return error ? driver_error_name(error) : NULL;
}

bool driver_open_for_releases(void) {
  const struct function_slot slots[] = {DRIVER_RELEASE_FUNCTIONS(SLOT)};
  return !driver_open() && !fill_function_table_with(simulator ? find_simulated : dlsym, library,
                                                     slots, sizeof slots / sizeof *slots);
}

const char *driver_error_name(CUresult error) {
  const char *name = NULL;
  return driver.cuGetErrorName(error, &name) || !name ? "an unknown error of the driver" : name;
}

uint64_t driver_context_id(CUcontext context) {
  unsigned long long id = 0;
  return !context || driver.cuCtxGetId(context, &id) ? 0 : id + 1;
}

CUcontext driver_current_context(void) {
  CUcontext context = NULL;
  return driver.cuCtxGetCurrent(&context) ? NULL : context;
}

CUdevice driver_current_device(void) {
  CUdevice device = 0;
  return driver.cuCtxGetDevice(&device) ? 0 : device;
}

uint64_t driver_allocation_id(uint64_t address) {
  unsigned long long id = 0;
  return driver.cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, address) ? 0 : id + 1;
}

bool driver_is_capturing(CUstream stream, CUresult *error) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  *error = driver.cuStreamIsCapturing(stream, &status);
  return *error == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT ||
         (!*error && status != CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult driver_stream_state(CUstream stream) {
  CUresult error = CUDA_SUCCESS;
  if (driver_is_capturing(stream, &error))
    return CUDA_ERROR_NOT_READY;
  return error ? error : driver.cuStreamQuery(stream);
}

bool driver_find_global(CUmodule module, const char *prefix, const char *name, CUdeviceptr *address,
                        size_t *size) {
  char *symbol = NULL;
  if (asprintf(&symbol, "%s%s", prefix, name) < 0)
    return false;
  CUresult error = driver.cuModuleGetGlobal(address, size, module, symbol);
  free(symbol);
  return !error;
}

CUstreamCaptureMode driver_relax_capture(void) {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  driver.cuThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

void driver_restore_capture(CUstreamCaptureMode mode) {
  driver.cuThreadExchangeStreamCaptureMode(&mode);
}
