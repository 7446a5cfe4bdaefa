// The driver functions that warptally's runtime needs for its own memory, and for early frees.
#include "cpu/api/driver.h"
#include "cpu/api/entry.h"
#include "cpu/device/allocations.h"

// The runtime's memory does not count against the device's, so the program has the same with it.
static CUresult own_cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  void *pointer = NULL;
  device_lock();
  cudaError_t error =
      allocation_add((struct allocation){.size = bytes, .kind = REGION_MANAGED}, &pointer);
  device_unlock();
  *address = (uintptr_t)pointer;
  return (CUresult)error;
}

// Only the program's own memory waits for the device.
static CUresult own_cuMemFree(CUdeviceptr address) {
  device_lock();
  struct allocation *allocation = allocation_at(memory_pointer(address));
  cudaError_t error = allocation ? cudaSuccess : cudaErrorInvalidValue;
  if (allocation && allocation->kind == REGION_DEVICE)
    error = allocation_free(allocation);
  else if (allocation)
    allocation_end(address);
  device_unlock();
  return (CUresult)error;
}

static CUresult own_cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return FOR_RUNTIME(cudaFreeAsync(memory_pointer(address), stream));
}

static CUresult own_cuMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
  return FOR_RUNTIME(cudaMemGetInfo(free_bytes, total_bytes));
}

static CUresult own_cuEventQuery(CUevent event) {
  return FOR_RUNTIME(cudaEventQuery(event));
}

static CUresult own_cuStreamGetId(CUstream stream, unsigned long long *id) {
  return FOR_RUNTIME(cudaStreamGetId(stream, id));
}

static void *pool_at(uint64_t address) {
  device_lock();
  const struct allocation *allocation = allocation_at(memory_pointer(address));
  void *pool = allocation ? allocation->pool : NULL;
  device_unlock();
  return pool;
}

static CUresult own_cuPointerGetAttribute(void *value, CUpointer_attribute attribute,
                                          CUdeviceptr address) {
  struct region region;
  if (!memory_find(address, &region) || region.is_freed)
    return CUDA_ERROR_INVALID_VALUE;
  switch (attribute) {
  case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    *(unsigned long long *)value = region.id;
    break;
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    *(CUdeviceptr *)value = region.address;
    break;
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    *(size_t *)value = region.size;
    break;
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    *(unsigned *)value = region.kind == REGION_DEVICE ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    break;
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    *(unsigned *)value = region.kind == REGION_MANAGED;
    break;
  case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
    *(void **)value = pool_at(region.address);
    break;
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    *(void **)value = &device;
    break;
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
  return CUDA_SUCCESS;
}

void *find_memory_function(const char *symbol) {
  const struct function_slot functions[] = {DRIVER_MEMORY_FUNCTIONS(OWN_FUNCTION)
                                                DRIVER_RELEASE_FUNCTIONS(OWN_FUNCTION)};
  return find_among(functions, sizeof functions / sizeof *functions, symbol);
}
