// The hooks around the watched calls of abi/abi.h. Arguments are found by their position in
// cudart's prototypes.
#include "launch/launch.h"
#include "launch/registry.h"
#include "launch/twin.h"
#include "memory/allocations.h"
#include "session/session.h"
#include <cuda_runtime_api.h>
#include <errno.h>
#include <string.h>

static void *pointer_in(uint64_t argument) {
  void *pointer = NULL;
  memcpy((void *)&pointer, &argument, sizeof pointer);
  return pointer;
}

// What a call stored through its first argument.
static uint64_t result_of(const uint64_t *arguments) {
  return (uintptr_t)*(void **)pointer_in(arguments[0]);
}

// A dim3 is passed in two registers.
static struct wt_dim3 dim3_in(const uint64_t *arguments) {
  return (struct wt_dim3){(unsigned)arguments[0], (unsigned)(arguments[0] >> 32),
                          (unsigned)arguments[1]};
}

static struct wt_dim3 from_dim3(dim3 size) {
  return (struct wt_dim3){size.x, size.y, size.z};
}

// An array's unused dimensions are given as zero.
static uint64_t array_bytes(const struct cudaChannelFormatDesc *format, struct cudaExtent extent) {
  uint64_t bits =
      (uint64_t)format->x + (uint64_t)format->y + (uint64_t)format->z + (uint64_t)format->w;
  return bits / 8 * extent.width * (extent.height ? extent.height : 1) *
         (extent.depth ? extent.depth : 1);
}

static uint64_t extent_bytes(const struct cudaExtent *extent) {
  return extent->width * extent->height * extent->depth;
}

static void note_allocation(struct site *site, enum wt_call call, const uint64_t *arguments) {
  enum memory_kind kind = MEMORY_DEVICE;
  uint64_t bytes = arguments[1];
  switch (call) {
  case WT_CALL_MALLOC_MANAGED:
    kind = MEMORY_MANAGED;
    break;
  case WT_CALL_MALLOC_HOST:
    kind = MEMORY_PINNED;
    break;
  case WT_CALL_MALLOC_PITCH:
    bytes = arguments[2] * arguments[3];
    break;
  case WT_CALL_MALLOC_3D:
    bytes = extent_bytes(pointer_in(arguments[1]));
    break;
  case WT_CALL_MALLOC_ARRAY:
    kind = MEMORY_ARRAY;
    bytes =
        array_bytes(pointer_in(arguments[1]), (struct cudaExtent){arguments[2], arguments[3], 0});
    break;
  case WT_CALL_MALLOC_3D_ARRAY:
    kind = MEMORY_ARRAY;
    bytes = array_bytes(pointer_in(arguments[1]), *(struct cudaExtent *)pointer_in(arguments[2]));
    break;
  default:
    break;
  }
  if (bytes)
    allocations_add(site, kind, result_of(arguments), bytes);
}

// With an array on either side the width is in its elements, whose size the call does not give.
static void note_copy_3d(struct site *site, const struct cudaMemcpy3DParms *copy) {
  site_count(site, USE_COPY, copy->kind,
             copy->srcArray || copy->dstArray ? 0 : extent_bytes(&copy->extent));
}

static void note_extended_launch(struct site *site, const cudaLaunchConfig_t *config,
                                 const void *stub) {
  launch_note_uncounted(stub, from_dim3(config->gridDim), from_dim3(config->blockDim),
                        config->stream, site);
}

static void note_success(struct site *site, enum wt_call call, const uint64_t *arguments) {
  switch (call) {
  case WT_CALL_COOPERATIVE_LAUNCH:
    launch_note_uncounted(pointer_in(arguments[0]), dim3_in(arguments + 1), dim3_in(arguments + 3),
                          pointer_in(arguments[7]), site);
    break;
  case WT_CALL_EXTENDED_LAUNCH:
    note_extended_launch(site, pointer_in(arguments[0]), pointer_in(arguments[1]));
    break;
  case WT_CALL_GRAPH_LAUNCH:
    site_count(site, USE_GRAPH_LAUNCH, 0, 0);
    break;
  case WT_CALL_MALLOC:
  case WT_CALL_MALLOC_ASYNC:
  case WT_CALL_MALLOC_FROM_POOL:
  case WT_CALL_MALLOC_MANAGED:
  case WT_CALL_MALLOC_PITCH:
  case WT_CALL_MALLOC_3D:
  case WT_CALL_MALLOC_ARRAY:
  case WT_CALL_MALLOC_3D_ARRAY:
  case WT_CALL_MALLOC_HOST:
    note_allocation(site, call, arguments);
    break;
  case WT_CALL_COPY:
    site_count(site, USE_COPY, (uint32_t)arguments[3], arguments[2]);
    break;
  case WT_CALL_COPY_2D:
    site_count(site, USE_COPY, (uint32_t)arguments[6], arguments[4] * arguments[5]);
    break;
  case WT_CALL_COPY_3D:
    note_copy_3d(site, pointer_in(arguments[0]));
    break;
  case WT_CALL_COPY_PEER:
    site_count(site, USE_COPY, cudaMemcpyDeviceToDevice, arguments[4]);
    break;
  case WT_CALL_COPY_SYMBOL:
    site_count(site, USE_COPY, (uint32_t)arguments[4], arguments[2]);
    break;
  default:
    break;
  }
}

static void preload(const void *stub) {
  const struct kernel *kernel = session_has_cuda() ? registry_find(stub) : NULL;
  if (kernel)
    twin_preload(kernel);
}

// Frees are noted beforehand: afterwards another thread may already have been given the address.
void wt_before_call(struct wt_call_site *site, uint32_t call, const uint64_t *arguments) {
  if (!session_start() ||
      (call != WT_CALL_CONFIGURE && call != WT_CALL_FREE && call != WT_CALL_RESET))
    return;
  int program_errno = errno;
  if (call == WT_CALL_RESET && session_has_cuda())
    session_collect();
  session_lock();
  if (call == WT_CALL_CONFIGURE)
    site_configure_launch(site);
  else if (call == WT_CALL_FREE)
    allocations_free(site_of_call(site), arguments[0]);
  else
    allocations_reset();
  session_unlock();
  errno = program_errno;
}

void wt_after_call(struct wt_call_site *site, uint32_t call, const uint64_t *arguments,
                   int status) {
  if (!session_start())
    return;
  int program_errno = errno;
  if (!status && call == WT_CALL_PRELOAD) {
    preload(pointer_in(arguments[1]));
  } else if (!status) {
    session_lock();
    note_success(site_of_call(site), (enum wt_call)call, arguments);
    session_unlock();
  }
  session_after_call();
  errno = program_errno;
}
