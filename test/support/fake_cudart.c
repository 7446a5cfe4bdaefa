// The cudart of fake_cuda.h.
#include "fake_cuda.h"

#include <cuda_runtime_api.h>
#include <cupti_driver_cbid.h>
#include <cupti_runtime_cbid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 256 };

static struct fake_function functions[MOST * FAKE_DEVICES];
static size_t function_count;
static void *buffers[MOST];
static int buffer_devices[MOST];
static _Atomic size_t buffer_count;
static bool is_capturing;
static _Thread_local cudaError_t last_error;
static _Thread_local struct configuration {
  dim3 grid, block;
  size_t shared_bytes;
  void *stream;
} configured[MOST];
static _Thread_local size_t configured_count;

static cudaError_t fail(cudaError_t error) {
  return last_error = error;
}

static struct fake_function *find_function(const void *handle) {
  for (size_t i = 0; i < function_count; i++)
    if (functions[i].handle == handle && functions[i].device == fake_device)
      return &functions[i];
  return NULL;
}

size_t fake_buffer_id(const void *address) {
  for (size_t i = 0; i < buffer_count; i++)
    if (buffers[i] == address)
      return i + 1;
  return 0;
}

bool fake_is_capturing(void) {
  return is_capturing;
}

// A module's handle is its cubin, which follows the headers of the fat binary.
void *__cudaRegisterFatBinary(const char *const *wrapper) {
  return memmem(wrapper[1], 4096, "\177ELF", 4);
}

void __cudaRegisterFatBinaryEnd(void) {}
void __cudaRegisterVar(void) {}

void __cudaUnregisterFatBinary(const char *image) {
  for (size_t i = 0; i < function_count; i++)
    if (functions[i].image == image)
      functions[i].handle = NULL;
}

void __cudaRegisterFunction(const char *image, const void *handle, const char *symbol) {
  symbol = strdup(symbol); // CUPTI's records outlive a library.
  for (int device = 0; device < FAKE_DEVICES; device++)
    functions[function_count++] = (struct fake_function){handle, symbol, image, 48 << 10, device};
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void *stream) {
  configured[configured_count++] = (struct configuration){grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       void **stream) {
  const struct configuration *top = &configured[--configured_count];
  *grid = top->grid;
  *block = top->block;
  *shared_bytes = top->shared_bytes;
  *stream = top->stream;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream) {
  if (fake_has("no-device"))
    return fail(cudaErrorNoDevice);
  return fake_launch(find_function(func), (struct wt_dim3){gridDim.x, gridDim.y, gridDim.z},
                     (struct wt_dim3){blockDim.x, blockDim.y, blockDim.z}, sharedMem, args)
             ? cudaSuccess
             : fail(cudaErrorInvalidConfiguration);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream) {
  return cudaLaunchKernel(func, gridDim, blockDim, args, sharedMem, stream);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *functionPtr, const void *symbolPtr) {
  struct fake_function *function = find_function(symbolPtr);
  if (fake_is_twin(function) && fake_has("no-twins"))
    return fail(cudaErrorSymbolNotFound);
  if (fake_is_twin(function) && fake_has("loads"))
    printf("load %s\n", function->symbol);
  *functionPtr = (cudaFunction_t)function;
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value) {
  find_function(func)->max_dynamic_shared = value;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags) {
  *numBlocks = 16;
  return cudaSuccess;
}

cudaError_t cudaPeekAtLastError(void) {
  return last_error;
}

cudaError_t cudaGetLastError(void) {
  cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
  if (fake_has("no-device") || size > 1U << 30)
    return fail(cudaErrorMemoryAllocation);
  size_t index = buffer_count++;
  buffer_devices[index] = fake_device;
  *devPtr = buffers[index] = malloc(size);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
  return cudaMalloc(ptr, size);
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return cudaMalloc(devPtr, *pitch * height);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent) {
  return cudaMallocPitch(&pitchedDevPtr->ptr, &pitchedDevPtr->pitch, extent.width,
                         extent.height * extent.depth);
}

cudaError_t cudaFree(void *devPtr) {
  size_t id = fake_buffer_id(devPtr);
  if (id)
    buffers[id - 1] = NULL;
  free(devPtr);
  fake_record_waiting_call(CUPTI_RUNTIME_TRACE_CBID_cudaFree_v3020, 0);
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  fake_device = device;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
  if (fake_device == FAKE_DEVICES - 1)
    fake_make_late_copies();
  return cudaSuccess;
}

cudaError_t cudaDeviceReset(void) {
  for (size_t i = 0; i < buffer_count; i++)
    if (buffers[i] && buffer_devices[i] == fake_device)
      cudaFree(buffers[i]);
  fake_contexts[fake_device].id += FAKE_DEVICES;
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
  memcpy(dst, src, count);
  fake_record_waiting_call(CUPTI_RUNTIME_TRACE_CBID_cudaMemcpy_v3020, count);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
  fake_call_back(CUPTI_DRIVER_TRACE_CBID_cuMemsetD8Async, NULL);
  fake_give_work(0);
  memset(devPtr, value, count);
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
  is_capturing = true;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph) {
  is_capturing = false;
  return cudaSuccess;
}
