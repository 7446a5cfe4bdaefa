// The driver of fake_cuda.h.
#include "fake_cuda.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *host_pointer(CUdeviceptr address) {
  void *pointer = NULL;
  memcpy((void *)&pointer, &address, sizeof pointer);
  return pointer;
}

// Gives a result and succeeds.
#define GIVE(place, value) (*(place) = (value), CUDA_SUCCESS)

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
  static char context;
  return GIVE(pctx, (CUcontext)&context);
}

CUresult cuCtxGetId(CUcontext ctx, unsigned long long *ctxId) {
  return GIVE(ctxId, 1);
}

CUresult cuCtxGetDevice(CUdevice *device) {
  return GIVE(device, 0);
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
  snprintf(name, (size_t)len, "Fake GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
  if (attrib == CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR)
    return GIVE(pi, 2048);
  return GIVE(pi, attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0);
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc) {
  const struct fake_function *function = (const struct fake_function *)hfunc;
  switch (attrib) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return GIVE(pi, fake_is_twin(function) && fake_has("fat-twins") ? 32 : 1024);
  case CU_FUNC_ATTRIBUTE_NUM_REGS:
    return GIVE(pi, fake_is_twin(function) ? 64 : 24);
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    return GIVE(pi, function->max_dynamic_shared);
  default:
    return GIVE(pi, 0);
  }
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
  return GIVE(numBlocks, 16);
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra) {
  return !fake_has("refuse-twins") && fake_launch((const struct fake_function *)f,
                                                  (struct wt_dim3){gridDimX, gridDimY, gridDimZ},
                                                  (struct wt_dim3){blockDimX, blockDimY, blockDimZ},
                                                  sharedMemBytes, kernelParams)
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_VALUE;
}

// The memory is dirty, as a device's may be.
CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
  void *memory = fake_has("no-memory") ? NULL : malloc(bytesize);
  return memory ? GIVE(dptr, (CUdeviceptr)memset(memory, 0x5a, bytesize))
                : CUDA_ERROR_OUT_OF_MEMORY;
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

// After a fault, only the runtime's own stream has worked: the copies behind the kernel never
// happen.
CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
  if (hStream || !fake_has("fault"))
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

CUresult cuStreamIsCapturing(CUstream hStream, CUstreamCaptureStatus *captureStatus) {
  return GIVE(captureStatus, fake_is_capturing() ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                 : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  return GIVE(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
}
