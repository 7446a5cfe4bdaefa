// The driver of fake_cuda.h.
#include "fake_cuda.h"

#include "abi/abi.h"
#include "launch/collection.h"
#include <cuda.h>
#include <cupti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 1024 };

static struct {
  const char *start;
  size_t bytes;
  unsigned long long context;
} allocations[MOST];
static _Atomic size_t allocation_count;
static struct late_copy {
  void *to;
  void *from; // A copy of what was there.
  size_t bytes;
} late_copies[MOST];
static size_t late_count;

bool fake_is_driver_memory(const void *address) {
  for (size_t i = 0; i < allocation_count; i++)
    if ((uintptr_t)address - (uintptr_t)allocations[i].start < allocations[i].bytes)
      return allocations[i].context == fake_contexts[fake_device].id;
  return false;
}

void fake_make_late_copies(void) {
  for (size_t i = 0; i < late_count; i++) {
    memcpy(late_copies[i].to, late_copies[i].from, late_copies[i].bytes);
    free(late_copies[i].from);
  }
  late_count = 0;
}

static void *host_pointer(CUdeviceptr address) {
  void *pointer = NULL;
  memcpy((void *)&pointer, &address, sizeof pointer);
  return pointer;
}

CUresult cuInit(unsigned Flags) {
  return fake_has("no-device") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion) {
  return GIVE(driverVersion, fake_has("old-driver") ? 12040 : 13000);
}

CUresult cuGetErrorName(CUresult error, const char **pStr) {
  return GIVE(pStr, error == CUDA_ERROR_NO_DEVICE ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_UNKNOWN");
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
  return GIVE(pctx, (CUcontext)&fake_contexts[fake_device]);
}

CUresult cuCtxSetCurrent(CUcontext ctx) {
  return GIVE(&fake_device, (int)((struct fake_context *)ctx - fake_contexts));
}

CUresult cuCtxGetId(CUcontext ctx, unsigned long long *ctxId) {
  return GIVE(ctxId, ((struct fake_context *)ctx)->id);
}

CUresult cuCtxGetDevice(CUdevice *device) {
  return GIVE(device, fake_device);
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
  snprintf(name, (size_t)len, "Fake GPU");
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext ctx) {
  return GIVE(device, (CUdevice)((struct fake_context *)ctx - fake_contexts));
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
  fake_call_back(CUPTI_DRIVER_TRACE_CBID_cuDeviceGetAttribute, NULL);
  if (attrib == CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)
    return GIVE(pi, 2048);
  if (attrib == CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM)
    return GIVE(pi, 1);
  if (attrib == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
    return GIVE(pi, 2);
  return GIVE(pi, attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0);
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc) {
  const struct fake_function *function = (const struct fake_function *)hfunc;
  switch (attrib) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return GIVE(pi, fake_is_twin(function) && fake_has("fat-twins") ? 32 : 1024);
  case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
    return GIVE(pi, fake_is_twin(function) ? 16 : 0);
  case CU_FUNC_ATTRIBUTE_NUM_REGS:
    return GIVE(pi, fake_is_twin(function) ? 64 : 24);
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    return GIVE(pi, function->max_dynamic_shared);
  default:
    return GIVE(pi, 0);
  }
}

CUresult cuKernelGetAttribute(int *pi, CUfunction_attribute attrib, CUkernel kernel, CUdevice dev) {
  return cuFuncGetAttribute(pi, attrib, (CUfunction)kernel);
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value) {
  return GIVE(&((struct fake_function *)hfunc)->max_dynamic_shared, value);
}

CUresult cuFuncGetModule(CUmodule *hmod, CUfunction hfunc) {
  return GIVE(hmod, (CUmodule)((struct fake_function *)hfunc)->image);
}

CUresult cuModuleGetGlobal(CUdeviceptr *dptr, size_t *bytes, CUmodule hmod, const char *name) {
  *dptr = (CUdeviceptr)fake_find_global((const char *)hmod, name, bytes);
  return *dptr ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction func, int blockSize,
                                                     size_t dynamicSMemSize) {
  return GIVE(numBlocks, fake_is_twin((const struct fake_function *)func) ? 8 : 16);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return fake_has("new-gpu") ? CUDA_ERROR_NO_BINARY_FOR_GPU : GIVE(module, (CUmodule)image);
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
  return GIVE(hfunc, (CUfunction)&fake_contexts[fake_device]);
}

// The result goes to the host as a copy would, so it can be late or lost like one.
static CUresult collect(const struct collection *job, CUstream stream) {
  uint64_t *slot = host_pointer(job->slot);
  uint64_t *host = host_pointer(job->host);
  size_t kept = job->example_words + job->width;
  size_t all = job->example_words + (size_t)job->width * job->rows;
  uint64_t *result = calloc(kept + 1, sizeof *result);
  if (!result || !fake_is_driver_memory(slot))
    abort();
  for (size_t i = 0; i < all; i++) {
    size_t to = i < kept ? i : job->example_words + (i - kept) % job->width;
    result[to] =
        wt_fold(result[to], slot[i], (to - job->example_words) % job->shard_words < job->counters);
    slot[i] = 0;
  }
  cuMemcpyDtoHAsync(host, (CUdeviceptr)result, kept * sizeof *result, stream);
  cuMemcpyDtoHAsync(host + all, (CUdeviceptr)(result + kept), sizeof *result, stream);
  free(result);
  fake_record_activity(COLLECTOR_SYMBOL, (struct wt_dim3){1, 1, 1},
                       (struct wt_dim3){COLLECTOR_THREADS, 1, 1}, 1);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction f, void **kernelParams,
                          void **extra) {
  if (f == (CUfunction)&fake_contexts[fake_device])
    return fake_has("refuse-collector") ? CUDA_ERROR_INVALID_VALUE
                                        : collect(kernelParams[0], config->hStream);
  struct wt_dim3 grid = {config->gridDimX, config->gridDimY, config->gridDimZ};
  struct wt_dim3 block = {config->blockDimX, config->blockDimY, config->blockDimZ};
  return !fake_has("refuse-twins") && fake_launch((const struct fake_function *)f, grid, block,
                                                  config->sharedMemBytes, kernelParams)
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_VALUE;
}

// The memory is dirty, as a device's may be.
CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
  void *memory = fake_has("no-memory") ? NULL : malloc(bytesize);
  if (!memory)
    return CUDA_ERROR_OUT_OF_MEMORY;
  size_t index = allocation_count++;
  allocations[index].start = memory;
  allocations[index].bytes = bytesize;
  allocations[index].context = fake_contexts[fake_device].id;
  return GIVE(dptr, (CUdeviceptr)memset(memory, 0x5a, bytesize));
}

CUresult cuMemFree(CUdeviceptr dptr) {
  free(host_pointer(dptr));
  return CUDA_SUCCESS;
}

CUresult cuMemHostRegister(void *p, size_t bytesize, unsigned Flags) {
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream) {
  memset(host_pointer(dstDevice), uc, N);
  return CUDA_SUCCESS;
}

static void *copy_of(CUdeviceptr address, size_t bytes) {
  void *copy = bytes ? malloc(bytes) : NULL;
  if (!copy)
    abort();
  return memcpy(copy, host_pointer(address), bytes);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount,
                           CUstream hStream) {
  memcpy(host_pointer(dstDevice), srcHost, ByteCount);
  return CUDA_SUCCESS;
}

// After a fault, only the runtime's own stream has worked: the copies behind the kernel never
// happen.
CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
  if (!hStream && fake_device == FAKE_DEVICES - 1 && fake_has("late"))
    late_copies[late_count++] =
        (struct late_copy){dstHost, copy_of(srcDevice, ByteCount), ByteCount};
  else if (hStream || !fake_has("fault"))
    memcpy(dstHost, host_pointer(srcDevice), ByteCount);
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr ptr) {
  size_t id = fake_buffer_id(host_pointer(ptr));
  return id ? GIVE((unsigned long long *)data, id) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags) {
  static char stream;
  return GIVE(phStream, (CUstream)&stream);
}

CUresult cuStreamQuery(CUstream hStream) {
  return fake_has("fault") ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream hStream) {
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
  return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream hStream, CUstreamCaptureStatus *captureStatus) {
  bool is_hidden = hStream == CU_STREAM_LEGACY && fake_has("non-blocking");
  return GIVE(captureStatus, fake_is_capturing() && !is_hidden ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                               : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  return GIVE(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
}
