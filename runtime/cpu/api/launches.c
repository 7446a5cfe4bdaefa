#include "cpu/api/launches.h"

#include "cpu/api/entry.h"
#include "cpu/device/collections.h"
#include <stdlib.h>

// A launch's arguments are evaluated after its <<<...>>>, and may launch kernels themselves.
static _Thread_local struct configuration {
  struct configuration *outer;
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
} *innermost;

EXPORTED unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                              cudaStream_t stream) {
  struct configuration *configuration = allocate(sizeof *configuration);
  *configuration = (struct configuration){innermost, grid, block, shared_bytes, stream};
  innermost = configuration;
  return 0;
}

EXPORTED cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                                cudaStream_t *stream) {
  struct configuration *configuration = innermost;
  if (!configuration) {
    *grid = *block = (dim3){0};
    call_enter(0);
    return call_leave(cudaErrorMissingConfiguration);
  }
  *grid = configuration->grid;
  *block = configuration->block;
  *shared_bytes = configuration->shared_bytes;
  *stream = configuration->stream;
  innermost = configuration->outer;
  free(configuration);
  return cudaSuccess;
}

struct launch launch_of(const void *kernel, dim3 grid, dim3 block, void **arguments,
                        size_t shared_bytes) {
  return (struct launch){.key = kernel,
                         .grid = {grid.x, grid.y, grid.z},
                         .block = {block.x, block.y, block.z},
                         .shared_bytes = shared_bytes,
                         .arguments = arguments};
}

STREAM_ENTRY(cudaLaunchKernel,
             (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
              cudaStream_t stream),
             (kernel, grid, block, arguments, shared_bytes, stream)) {
  return launch_submit(launch_of(kernel, grid, block, arguments, shared_bytes),
                       call_stream(stream));
}

// What nvcc's stubs call.
STREAM_ENTRY(__cudaLaunchKernel,
             (cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
              cudaStream_t stream),
             (kernel, grid, block, arguments, shared_bytes, stream)) {
  return cudaLaunchKernel_body(kernel, grid, block, arguments, shared_bytes, stream);
}

STREAM_ENTRY(cudaLaunchCooperativeKernel,
             (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
              cudaStream_t stream),
             (kernel, grid, block, arguments, shared_bytes, stream)) {
  struct launch launch = launch_of(kernel, grid, block, arguments, shared_bytes);
  launch.is_cooperative = true;
  return launch_submit(launch, call_stream(stream));
}

static void apply_attribute(struct launch *launch, const cudaLaunchAttribute *attribute) {
  const cudaLaunchAttributeValue *value = &attribute->val;
  switch (attribute->id) {
  case cudaLaunchAttributeCooperative:
    launch->is_cooperative = value->cooperative;
    break;
  case cudaLaunchAttributeClusterDimension:
    if (value->clusterDim.x > 1 || value->clusterDim.y > 1 || value->clusterDim.z > 1)
      stop_unsupported("a launch in clusters");
    break;
  // These only allow a GPU to be faster.
  case cudaLaunchAttributeIgnore:
  case cudaLaunchAttributeAccessPolicyWindow:
  case cudaLaunchAttributeClusterSchedulingPolicyPreference:
  case cudaLaunchAttributeProgrammaticStreamSerialization:
  case cudaLaunchAttributePriority:
  case cudaLaunchAttributeMemSyncDomainMap:
  case cudaLaunchAttributeMemSyncDomain:
  case cudaLaunchAttributePreferredSharedMemoryCarveout:
    break;
  default:
    stop_at_call("launch attribute %d is not supported on the CPU executor", attribute->id);
  }
}

struct launch launch_of_config(const cudaLaunchConfig_t *config, const void *kernel,
                               void **arguments) {
  struct launch launch =
      launch_of(kernel, config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes);
  for (unsigned i = 0; i < config->numAttrs; i++)
    apply_attribute(&launch, &config->attrs[i]);
  return launch;
}

STREAM_ENTRY(cudaLaunchKernelExC,
             (const cudaLaunchConfig_t *config, const void *kernel, void **arguments),
             (config, kernel, arguments)) {
  if (!config || (config->numAttrs && !config->attrs))
    return cudaErrorInvalidValue;
  return launch_submit(launch_of_config(config, kernel, arguments), call_stream(config->stream));
}
