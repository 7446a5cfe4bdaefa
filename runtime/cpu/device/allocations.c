#include "cpu/device/allocations.h"

#include "cpu/device/device.h"
#include "cpu/device/queue.h"
#include "cpu/device/stopping.h"
#include "share/share.h"
#include <stdlib.h>

static struct map allocations; // By address.
static size_t leaving_count;
static struct map pools;
static struct pool default_pool = {.references = 1};
static struct pool *current_pool = &default_pool;
static struct map arrays;

// Other threads go on, and may free memory, while this one waits for a queue.
uint64_t device_memory_take(uint64_t size) {
  if (share_is_wanted()) {
    device_unlock();
    bool is_granted = share_take(size);
    device_lock();
    if (!is_granted)
      return 0;
  }
  uint64_t address = memory_allocate(REGION_DEVICE, size);
  share_settle(size, address ? size : 0, address ? size : 0);
  return address;
}

void device_memory_free(uint64_t address) {
  struct region region;
  if (memory_find(address, &region) && memory_free(address) && region.kind == REGION_DEVICE)
    share_return(region.size);
}

static uint64_t take_memory(const struct allocation *model) {
  const struct pool *pool = model->pool;
  if (pool && pool->max_bytes && model->size > pool->max_bytes - pool->used_bytes)
    return 0;
  return model->kind == REGION_DEVICE ? device_memory_take(model->size)
                                      : memory_allocate(model->kind, model->size);
}

cudaError_t allocation_add(struct allocation model, void **pointer) {
  if (!pointer)
    return cudaErrorInvalidValue;
  *pointer = NULL;
  if (!model.size)
    return cudaSuccess;
  // A job's profile takes that memory to be free already.
  if (leaving_count && model.kind == REGION_DEVICE && share_is_wanted())
    queue_run_all();
  if (!model.address)
    model.address = take_memory(&model);
  if (!model.address && leaving_count) {
    queue_run_all();
    model.address = take_memory(&model);
  }
  if (!model.address)
    return cudaErrorMemoryAllocation;
  struct pool *pool = model.pool;
  if (pool) {
    pool->references++;
    pool->used_bytes += model.size;
    if (pool->used_bytes > pool->peak_bytes)
      pool->peak_bytes = pool->used_bytes;
  }
  struct allocation *allocation = allocate(sizeof *allocation);
  *allocation = model;
  *pointer = memory_pointer(model.address);
  map_put(&allocations, *pointer, allocation);
  return cudaSuccess;
}

struct allocation *allocation_at(const void *pointer) {
  struct allocation *allocation = map_get(&allocations, pointer);
  return allocation && !allocation->is_leaving ? allocation : NULL;
}

void allocation_mark_leaving(struct allocation *allocation) {
  if (allocation->keeper)
    stop_unsupported("freeing a graph's allocation outside a capture");
  allocation->is_leaving = true;
  leaving_count++;
}

static void release_pool(struct pool *pool) {
  if (!--pool->references && pool != &default_pool)
    free(pool);
}

void allocation_end(uint64_t address) {
  struct allocation *allocation = map_get(&allocations, memory_pointer(address));
  if (!allocation)
    return;
  map_remove(&allocations, memory_pointer(address));
  device_memory_free(address);
  leaving_count -= allocation->is_leaving;
  if (allocation->pool) {
    allocation->pool->used_bytes -= allocation->size;
    release_pool(allocation->pool);
  }
  free(allocation);
}

cudaError_t allocation_free(struct allocation *allocation) {
  uint64_t address = allocation->address;
  allocation_mark_leaving(allocation);
  queue_await_all();
  allocation_end(address);
  return device_report();
}

struct pool *pool_default(void) {
  return &default_pool;
}

struct pool *pool_current(void) {
  return current_pool;
}

void pool_make_current(struct pool *pool) {
  current_pool = pool;
}

struct pool *pool_create(uint64_t max_bytes) {
  struct pool *pool = allocate(sizeof *pool);
  *pool = (struct pool){.references = 1, .max_bytes = max_bytes};
  map_put(&pools, pool, pool);
  return pool;
}

struct pool *pool_find(cudaMemPool_t handle) {
  return (struct pool *)handle == &default_pool ? &default_pool : map_get(&pools, handle);
}

void pool_destroy(struct pool *pool) {
  if (current_pool == pool)
    current_pool = &default_pool;
  map_remove(&pools, pool);
  release_pool(pool);
}

struct array *array_add(struct array model) {
  struct array *array = allocate(sizeof *array);
  *array = model;
  map_put(&arrays, array, array);
  return array;
}

struct array *array_find(cudaArray_const_t handle) {
  return map_get(&arrays, handle);
}

struct cudaExtent array_bytes(const struct array *array) {
  struct cudaExtent size = array->extent;
  return (struct cudaExtent){size.width * array->element_bytes, size.height ? size.height : 1,
                             size.depth ? size.depth : 1};
}

void array_remove(struct array *array) {
  map_remove(&arrays, array);
  free(array);
}

void allocations_reset(void) {
  for (struct array *array; (array = map_any(&arrays));) {
    device_memory_free(array->address);
    array_remove(array);
  }
  for (const struct allocation *allocation; (allocation = map_any(&allocations));)
    allocation_end(allocation->address);
}
