// Kernels' handles, attributes and occupancy.
#include "cpu/api/entry.h"
#include "cpu/device/binaries.h"
#include "cpu/device/h100.h"

ENTRY_WITH(SERVES_RUNTIME, cudaGetFuncBySymbol, (cudaFunction_t * function, const void *stub),
           (function, stub)) {
  struct symbol *kernel = kernel_find(stub);
  char problem[PROBLEM_BYTES];
  if (!kernel)
    return cudaErrorInvalidDeviceFunction;
  return kernel_load(kernel, problem) ? GIVE(function, (cudaFunction_t)kernel)
                                      : cudaErrorNoKernelImageForDevice;
}

QUERY_ENTRY(cudaGetKernel, (cudaKernel_t * handle, const void *stub), (handle, stub)) {
  struct symbol *kernel = kernel_find(stub);
  return kernel ? GIVE(handle, (cudaKernel_t)kernel) : cudaErrorInvalidDeviceFunction;
}

// nvcc's stubs keep the handle for good. The stub's own address stays right when the file that
// registered a template first is unloaded.
EXPORTED cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *stub) {
  *handle = (cudaKernel_t)stub;
  return cudaSuccess;
}

ENTRY(cudaFuncGetName, (const char **name, const void *key), (name, key)) {
  const struct symbol *kernel = kernel_find(key);
  return kernel ? GIVE(name, kernel->name) : cudaErrorInvalidDeviceFunction;
}

ENTRY(cudaFuncGetParamInfo, (const void *key, size_t index, size_t *offset, size_t *size),
      (key, index, offset, size)) {
  struct symbol *kernel = NULL;
  cudaError_t error = kernel_require(key, &kernel);
  if (error)
    return error;
  const struct program_facts *facts = program_facts(kernel->program);
  if (index >= facts->parameter_count)
    return cudaErrorInvalidValue;
  GIVE_IF_ASKED(size, facts->parameters[index].size);
  return GIVE(offset, facts->parameters[index].offset);
}

ENTRY(cudaFuncGetAttributes, (struct cudaFuncAttributes * attributes, const void *key),
      (attributes, key)) {
  struct symbol *kernel = NULL;
  cudaError_t error = kernel_require(key, &kernel);
  return error ? error : GIVE(attributes, kernel->attributes);
}

ENTRY(cudaFuncSetAttribute, (const void *key, enum cudaFuncAttribute attribute, int value),
      (key, attribute, value)) {
  struct symbol *kernel = NULL;
  cudaError_t error = kernel_require(key, &kernel);
  if (!error && attribute >= cudaFuncAttributeRequiredClusterWidth &&
      attribute <= cudaFuncAttributeRequiredClusterDepth)
    stop_unsupported("a launch in clusters");
  return error ? error : require(kernel_set_attribute(kernel, attribute, value));
}

ENTRY(cudaFuncSetCacheConfig, (const void *key, enum cudaFuncCache cache), (key, cache)) {
  return (unsigned)cache > cudaFuncCachePreferEqual ? cudaErrorInvalidValue
                                                    : require_handle(kernel_find(key));
}

ENTRY(cudaFuncSetSharedMemConfig, (const void *key, enum cudaSharedMemConfig banks), (key, banks)) {
  return (unsigned)banks > cudaSharedMemBankSizeEightByte ? cudaErrorInvalidValue
                                                          : require_handle(kernel_find(key));
}

ENTRY(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
      (int *blocks, const void *key, int threads, size_t shared_bytes, unsigned flags),
      (blocks, key, threads, shared_bytes, flags)) {
  struct symbol *kernel = NULL;
  cudaError_t error = threads > 0 && flags <= cudaOccupancyDisableCachingOverride
                          ? kernel_require(key, &kernel)
                          : cudaErrorInvalidValue;
  return error ? error : GIVE(blocks, h100_occupancy(&kernel->attributes, threads, shared_bytes));
}

ENTRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
      (int *blocks, const void *key, int threads, size_t shared_bytes),
      (blocks, key, threads, shared_bytes)) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags_body(
      blocks, key, threads, shared_bytes, cudaOccupancyDefault);
}

ENTRY(cudaOccupancyAvailableDynamicSMemPerBlock,
      (size_t *bytes, const void *key, int blocks, int threads), (bytes, key, blocks, threads)) {
  struct symbol *kernel = NULL;
  cudaError_t error =
      blocks > 0 && threads > 0 ? kernel_require(key, &kernel) : cudaErrorInvalidValue;
  if (error || h100_occupancy(&kernel->attributes, threads, 0) < blocks)
    return error ? error : cudaErrorInvalidValue;
  size_t most = 0;
  for (size_t step = 1 << 17; step; step /= 2)
    if (h100_occupancy(&kernel->attributes, threads, most + step) >= blocks)
      most += step;
  return GIVE(bytes, most);
}
