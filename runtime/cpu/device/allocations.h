// What the program has allocated, beyond what the regions say: flags, pools and arrays.
#ifndef WARPTALLY_CPU_DEVICE_ALLOCATIONS_H
#define WARPTALLY_CPU_DEVICE_ALLOCATIONS_H

#include "cpu/device/memory.h"
#include <driver_types.h>

struct pool {
  size_t references;  // Its handle and its allocations.
  uint64_t max_bytes; // Zero if there is no limit.
  uint64_t used_bytes;
  uint64_t peak_bytes;
  uint64_t release_threshold;
  bool forbids_reuse[cudaMemPoolReuseAllowInternalDependencies + 1];
};

struct allocation {
  uint64_t address;
  uint64_t size;
  enum region_kind kind;
  unsigned flags;
  struct pool *pool;
  struct operation *keeper; // If a graph allocates it.
  bool is_leaving;          // It has been freed, but work that came before is not done.
};

struct array {
  uint64_t address;
  struct cudaChannelFormatDesc format;
  struct cudaExtent extent; // In elements. Unused dimensions are zero.
  size_t element_bytes;
  unsigned flags;
};

// As memory_allocate and memory_free, but within the process's share under `warptally queue`.
uint64_t device_memory_take(uint64_t size);
void device_memory_free(uint64_t address);

// Copies the model. It gets memory unless it has an address. A size of zero gives null.
cudaError_t allocation_add(struct allocation model, void **pointer);
// The one that starts there, unless it is leaving.
struct allocation *allocation_at(const void *pointer);
void allocation_mark_leaving(struct allocation *allocation);
void allocation_end(uint64_t address);
// Waits for the device, as most frees do, and then ends it.
cudaError_t allocation_free(struct allocation *allocation);

struct pool *pool_default(void);
struct pool *pool_current(void);
void pool_make_current(struct pool *pool);
struct pool *pool_create(uint64_t max_bytes);
struct pool *pool_find(cudaMemPool_t handle);
void pool_destroy(struct pool *pool);

struct array *array_add(struct array model);
struct array *array_find(cudaArray_const_t handle);
// Its size with the width in bytes, and no dimension zero.
struct cudaExtent array_bytes(const struct array *array);
void array_remove(struct array *array);

void allocations_reset(void);

#endif
