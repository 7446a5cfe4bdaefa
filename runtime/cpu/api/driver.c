#include "cpu/api/driver.h"

#include "cpu/api/entry.h"
#include "cpu/api/generated.h"
#include "cpu/api/launches.h"
#include "cpu/device/binaries.h"
#include "cpu/device/capture.h"
#include "cpu/device/device.h"
#include "cpu/device/h100.h"
#include "cpu/device/memory.h"
#include "cpu/device/transfer.h"
#include <stdio.h>

// The errors that arise here have the same numbers in the driver as in cudart.
static CUresult unlock_with(cudaError_t error) {
  device_unlock();
  return (CUresult)error;
}

static CUresult result_of(bool has_succeeded) {
  return has_succeeded ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult own_cuInit(unsigned flags) {
  (void)flags;
  device_lock();
  device_start();
  return unlock_with(device.is_forked ? cudaErrorInitializationError : cudaSuccess);
}

static CUresult own_cuGetErrorName(CUresult error, const char **name) {
  *name = error_text((int)error)->name;
  return CUDA_SUCCESS;
}

static CUresult own_cuCtxGetCurrent(CUcontext *context) {
  *context = (CUcontext)&device;
  return CUDA_SUCCESS;
}

static CUresult own_cuCtxGetId(CUcontext context, unsigned long long *id) {
  (void)context;
  device_lock();
  *id = device.resets + 1;
  return unlock_with(cudaSuccess);
}

static CUresult own_cuCtxGetDevice(CUdevice *number) {
  *number = 0;
  return CUDA_SUCCESS;
}

static CUresult own_cuDeviceGetName(char *name, int room, CUdevice number) {
  return result_of(!number && snprintf(name, (size_t)room, H100_NAME) > 0);
}

static CUresult own_cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
                                         CUdevice number) {
  return result_of(!number && h100_attribute(attribute, value));
}

// Locks the device. A handle from before a reset is not loaded, and gives null.
static struct symbol *lock_kernel(CUfunction function) {
  device_lock();
  struct symbol *kernel = kernel_find(function);
  return kernel && kernel->program ? kernel : NULL;
}

static CUresult own_cuFuncGetAttribute(int *value, CUfunction_attribute attribute,
                                       CUfunction function) {
  const struct symbol *kernel = lock_kernel(function);
  if (!kernel || (unsigned)attribute >= CU_FUNC_ATTRIBUTE_MAX)
    return unlock_with(cudaErrorInvalidValue);
  const struct cudaFuncAttributes *own = &kernel->attributes;
  const int values[CU_FUNC_ATTRIBUTE_MAX] = {
      [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = own->maxThreadsPerBlock,
      [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)own->sharedSizeBytes,
      [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)own->constSizeBytes,
      [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)own->localSizeBytes,
      [CU_FUNC_ATTRIBUTE_NUM_REGS] = own->numRegs,
      [CU_FUNC_ATTRIBUTE_PTX_VERSION] = own->ptxVersion,
      [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = own->binaryVersion,
      [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = own->maxDynamicSharedSizeBytes,
      [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = own->preferredShmemCarveout,
      [CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET] = own->clusterDimMustBeSet,
      [CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED] = own->nonPortableClusterSizeAllowed,
      [CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE] =
          own->clusterSchedulingPolicyPreference};
  *value = values[attribute];
  return unlock_with(cudaSuccess);
}

static CUresult own_cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
                                       int value) {
  struct symbol *kernel = lock_kernel(function);
  bool is_set = kernel && kernel_set_attribute(kernel, attribute, value);
  return unlock_with(is_set ? cudaSuccess : cudaErrorInvalidValue);
}

static CUresult own_cuFuncGetModule(CUmodule *module, CUfunction function) {
  const struct symbol *kernel = lock_kernel(function);
  *module = kernel ? (CUmodule)kernel->binary->module : NULL;
  return unlock_with(kernel ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

// The image must be PTX.
static CUresult own_cuModuleLoadData(CUmodule *module, const void *image) {
  device_lock();
  *module = (CUmodule)binary_load_text(image);
  return unlock_with(*module ? cudaSuccess : cudaErrorInvalidPtx);
}

static CUresult own_cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  device_lock();
  *function = (CUfunction)kernel_of_module((struct module *)module, name);
  return unlock_with(*function ? cudaSuccess : cudaErrorSymbolNotFound);
}

static CUresult own_cuModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule module,
                                      const char *name) {
  uint64_t found = 0;
  if (!module_find_variable((struct module *)module, name, &found, size))
    return CUDA_ERROR_NOT_FOUND;
  *address = found;
  return CUDA_SUCCESS;
}

static CUresult own_cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                                int threads, size_t shared_bytes) {
  const struct symbol *kernel = lock_kernel(function);
  *blocks = kernel ? h100_occupancy(&kernel->attributes, threads, shared_bytes) : 0;
  return unlock_with(kernel ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

// Locks the device, and says why it takes no work.
static cudaError_t lock_for_work(void) {
  device_lock();
  return queue_is_calling_host() ? cudaErrorNotPermitted : device.sticky;
}

static CUresult own_cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function,
                                     void **arguments, void **extra) {
  const cudaLaunchConfig_t same = {
      .gridDim = {config->gridDimX, config->gridDimY, config->gridDimZ},
      .blockDim = {config->blockDimX, config->blockDimY, config->blockDimZ},
      .dynamicSmemBytes = config->sharedMemBytes,
      .attrs = (cudaLaunchAttribute *)config->attrs,
      .numAttrs = config->numAttrs};
  if (extra)
    return CUDA_ERROR_NOT_SUPPORTED;
  cudaError_t error = lock_for_work();
  CUresult result = unlock_with(
      error ? error : launch_submit(launch_of_config(&same, function, arguments), config->hStream));
  stop_if_stopping();
  return result;
}

static CUresult own_cuMemHostRegister(void *pointer, size_t bytes, unsigned flags) {
  return result_of(!flags && memory_register((uintptr_t)pointer, bytes));
}

static CUresult own_cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes,
                                    CUstream stream) {
  struct transfer fill = transfer_of_bytes(memory_pointer(to), NULL, bytes);
  cudaError_t error = lock_for_work();
  return unlock_with(error ? error : fill_submit(fill, value, stream, true));
}

// Unlike the program's, these copies never wait.
static CUresult queue_copy(struct transfer transfer, enum cudaMemcpyKind kind, CUstream stream) {
  struct operation *copy = NULL;
  cudaError_t error = lock_for_work();
  if (!error)
    error = copy_describe(transfer, kind, &copy);
  return unlock_with(error ? error : stream_submit(stream, copy, false));
}

static CUresult own_cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes,
                                      CUstream stream) {
  return queue_copy(transfer_of_bytes(memory_pointer(to), from, bytes), cudaMemcpyHostToDevice,
                    stream);
}

static CUresult own_cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return queue_copy(transfer_of_bytes(to, memory_pointer(from), bytes), cudaMemcpyDeviceToHost,
                    stream);
}

static CUresult own_cuStreamCreate(CUstream *stream, unsigned flags) {
  device_lock();
  *stream = (CUstream)stream_create(flags, 0);
  return unlock_with(cudaSuccess);
}

// Only a wait for the legacy stream, as before an early free, makes deferred work run.
static CUresult own_cuStreamQuery(CUstream handle) {
  if (handle == CU_STREAM_LEGACY)
    return FOR_RUNTIME(cudaStreamQuery(handle));
  device_lock();
  const struct stream *stream = stream_find(handle);
  if (!stream)
    return unlock_with(cudaErrorInvalidResourceHandle);
  return unlock_with(!device.fault && stream_unfinished(stream) ? cudaErrorNotReady : device.fault);
}

static CUresult own_cuStreamSynchronize(CUstream handle) {
  device_lock();
  struct stream *stream = stream_find(handle);
  if (stream)
    stream_await(stream);
  return unlock_with(stream ? device.fault : cudaErrorInvalidResourceHandle);
}

static CUresult own_cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  enum cudaStreamCaptureStatus found = cudaStreamCaptureStatusNone;
  device_lock();
  cudaError_t error = capture_status(stream, &found);
  *status = (CUstreamCaptureStatus)found;
  return unlock_with(error);
}

static CUresult own_cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  enum cudaStreamCaptureMode exchanged = (enum cudaStreamCaptureMode) * mode;
  cudaError_t error = capture_exchange_mode(&exchanged);
  *mode = (CUstreamCaptureMode)exchanged;
  return (CUresult)error;
}

void *find_driver_function(const char *symbol) {
  const struct function_slot functions[] = {DRIVER_BASIC_FUNCTIONS(OWN_FUNCTION)};
  void *found = find_among(functions, sizeof functions / sizeof *functions, symbol);
  found = found ? found : find_memory_function(symbol);
  return found ? found : find_graph_function(symbol);
}
