// Device, managed and host memory.
#include "cpu/api/entry.h"
#include "cpu/device/allocations.h"
#include "cpu/device/binaries.h"
#include "cpu/device/capture.h"
#include "cpu/device/h100.h"

static cudaError_t add(enum region_kind kind, size_t size, unsigned flags, void **pointer) {
  cudaError_t error = captures_refuse_unsafe();
  return error ? error
               : allocation_add((struct allocation){.size = size, .kind = kind, .flags = flags},
                                pointer);
}

static cudaError_t free_checked(struct allocation *allocation) {
  cudaError_t error = captures_refuse_unsafe();
  return error ? error : allocation_free(allocation);
}

static bool find_live(const void *pointer, struct region *region) {
  return memory_find((uintptr_t)pointer, region) && !region->is_freed;
}

static bool is_on_host(enum region_kind kind) {
  return kind == REGION_PINNED || kind == REGION_REGISTERED;
}

static bool is_managed(const struct region *region) {
  return region->kind == REGION_MANAGED || variable_is_managed(region->address);
}

ENTRY(cudaMalloc, (void **pointer, size_t size), (pointer, size)) {
  return add(REGION_DEVICE, size, 0, pointer);
}

ENTRY(cudaMalloc3D, (struct cudaPitchedPtr * box, struct cudaExtent extent), (box, extent)) {
  if (!box || extent.width > INT64_MAX)
    return cudaErrorInvalidValue;
  size_t pitch =
      (extent.width + H100_PITCH_ALIGNMENT - 1) / H100_PITCH_ALIGNMENT * H100_PITCH_ALIGNMENT;
  size_t size = 0;
  if (__builtin_mul_overflow(pitch, extent.height, &size) ||
      __builtin_mul_overflow(size, extent.depth, &size))
    return cudaErrorMemoryAllocation;
  *box = (struct cudaPitchedPtr){NULL, size ? pitch : 0, extent.width, extent.height};
  return add(REGION_DEVICE, size, 0, &box->ptr);
}

ENTRY(cudaMallocPitch, (void **pointer, size_t *pitch, size_t width, size_t height),
      (pointer, pitch, width, height)) {
  if (!pointer || !pitch)
    return cudaErrorInvalidValue;
  struct cudaPitchedPtr box = {0};
  cudaError_t error = cudaMalloc3D_body(&box, (struct cudaExtent){width, height, 1});
  *pointer = box.ptr;
  *pitch = box.pitch;
  return error;
}

ENTRY(cudaMallocManaged, (void **pointer, size_t size, unsigned flags), (pointer, size, flags)) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
    return cudaErrorInvalidValue;
  return add(REGION_MANAGED, size, 0, pointer);
}

ENTRY(cudaFree, (void *pointer), (pointer)) {
  struct allocation *allocation = allocation_at(pointer);
  if (!allocation || is_on_host(allocation->kind))
    return pointer ? cudaErrorInvalidValue : captures_refuse_unsafe();
  if (!allocation->pool)
    return free_checked(allocation);
  allocation_end(allocation->address); // CUDA does not wait before it frees a pool's memory.
  return cudaSuccess;
}

ENTRY(cudaHostAlloc, (void **pointer, size_t size, unsigned flags), (pointer, size, flags)) {
  if (flags & ~(unsigned)(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
    return cudaErrorInvalidValue;
  return add(REGION_PINNED, size, flags, pointer);
}

ENTRY(cudaMallocHost, (void **pointer, size_t size), (pointer, size)) {
  return add(REGION_PINNED, size, 0, pointer);
}

ENTRY(cudaFreeHost, (void *pointer), (pointer)) {
  struct allocation *allocation = allocation_at(pointer);
  return allocation && allocation->kind == REGION_PINNED ? free_checked(allocation)
                                                         : require(!pointer);
}

ENTRY(cudaHostRegister, (void *pointer, size_t size, unsigned flags), (pointer, size, flags)) {
  const unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped |
                         cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
  uint64_t address = (uintptr_t)pointer;
  struct region region;
  if (!pointer || !size || address + size < address || flags & ~known ||
      (memory_find(address, &region) && region.kind != REGION_REGISTERED))
    return cudaErrorInvalidValue;
  if (flags & cudaHostRegisterIoMemory)
    stop_unsupported("cudaHostRegisterIoMemory");
  cudaError_t error = captures_refuse_unsafe();
  if (error)
    return error;
  if (!memory_register(address, size))
    return cudaErrorHostMemoryAlreadyRegistered;
  return allocation_add(
      (struct allocation){
          .address = address, .size = size, .kind = REGION_REGISTERED, .flags = flags},
      &pointer);
}

ENTRY(cudaHostUnregister, (void *pointer), (pointer)) {
  struct allocation *allocation = allocation_at(pointer);
  struct region region;
  if (allocation && allocation->kind == REGION_REGISTERED)
    return free_checked(allocation);
  return !pointer || find_live(pointer, &region) ? cudaErrorInvalidValue
                                                 : cudaErrorHostMemoryNotRegistered;
}

ENTRY(cudaHostGetDevicePointer, (void **mapped, void *pointer, unsigned flags),
      (mapped, pointer, flags)) {
  struct region region;
  if (flags || !find_live(pointer, &region) || !(is_on_host(region.kind) || is_managed(&region)))
    return cudaErrorInvalidValue;
  return GIVE(mapped, pointer);
}

ENTRY(cudaHostGetFlags, (unsigned *flags, void *pointer), (flags, pointer)) {
  struct region region;
  const struct allocation *allocation = find_live(pointer, &region) && is_on_host(region.kind)
                                            ? allocation_at(memory_pointer(region.address))
                                            : NULL;
  return allocation ? GIVE(flags, allocation->flags | cudaHostAllocMapped) : cudaErrorInvalidValue;
}

ENTRY(cudaPointerGetAttributes, (struct cudaPointerAttributes * attributes, const void *pointer),
      (attributes, pointer)) {
  struct cudaPointerAttributes found = {.devicePointer = (void *)pointer,
                                        .hostPointer = (void *)pointer};
  struct region region;
  if (!find_live(pointer, &region)) {
    found.device = cudaInvalidDeviceId;
    found.devicePointer = NULL;
  } else if (is_on_host(region.kind)) {
    found.type = cudaMemoryTypeHost;
  } else if (is_managed(&region)) {
    found.type = cudaMemoryTypeManaged;
  } else {
    found.type = cudaMemoryTypeDevice;
    found.hostPointer = NULL;
  }
  return GIVE(attributes, found);
}

// Managed memory never moves here, so hints about it are only checked.
static cudaError_t check_hint(const void *pointer, size_t size, struct cudaMemLocation location) {
  struct region region;
  if (!size || !find_live(pointer, &region) || !is_managed(&region) ||
      size > region.address + region.size - (uintptr_t)pointer ||
      location.type < cudaMemLocationTypeDevice ||
      location.type > cudaMemLocationTypeHostNumaCurrent)
    return cudaErrorInvalidValue;
  return location.type == cudaMemLocationTypeDevice ? require_device(location.id) : cudaSuccess;
}

ENTRY(cudaMemAdvise,
      (const void *pointer, size_t size, enum cudaMemoryAdvise advice,
       struct cudaMemLocation location),
      (pointer, size, advice, location)) {
  if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
    return cudaErrorInvalidValue;
  if (advice <= cudaMemAdviseUnsetReadMostly || advice == cudaMemAdviseUnsetPreferredLocation)
    location.type = cudaMemLocationTypeHost; // It is ignored.
  return check_hint(pointer, size, location);
}

STREAM_ENTRY(cudaMemPrefetchAsync,
             (const void *pointer, size_t size, struct cudaMemLocation location, unsigned flags,
              cudaStream_t stream),
             (pointer, size, location, flags, stream)) {
  cudaError_t error = flags ? cudaErrorInvalidValue : check_hint(pointer, size, location);
  return error ? error : stream_submit(call_stream(stream), NULL, false);
}

STREAM_ENTRY(cudaStreamAttachMemAsync,
             (cudaStream_t stream, void *pointer, size_t size, unsigned flags),
             (stream, pointer, size, flags)) {
  struct region region;
  if (!find_live(pointer, &region) || !is_managed(&region) ||
      region.address != (uintptr_t)pointer || (size && size != region.size) ||
      (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle))
    return cudaErrorInvalidValue;
  return stream_submit(call_stream(stream), NULL, false);
}
