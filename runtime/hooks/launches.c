// The hooks that stand in for cudart's calls that launch one kernel.
#include "launch/launch.h"
#include "session/session.h"
#include <assert.h>
#include <driver_types.h>

// Attributes go to the driver as they are.
static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute) &&
                  offsetof(cudaLaunchAttribute, val) == offsetof(CUlaunchAttribute, value) &&
                  +cudaLaunchAttributeCooperative == +CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
              "cudart's launch attributes are the driver's");

int wt_launch_kernel(const void *stub, struct wt_dim3 grid, struct wt_dim3 block, void **arguments,
                     uint64_t shared_bytes, void *stream, wt_launch_function *launch_untouched,
                     struct wt_call_site *site, int per_thread_stream) {
  if (!session_start())
    return launch_untouched(stub, grid, block, arguments, shared_bytes, stream);
  struct launch launch = {.key = stub,
                          .geometry = {.grid = grid, .block = block, .shared_bytes = shared_bytes},
                          .arguments = arguments,
                          .stream = driver_stream(stream, per_thread_stream),
                          .call = site,
                          .may_be_configured = true};
  if (launch_begin(&launch))
    return launch_end(&launch, 0);
  return launch_end(&launch, launch_untouched(stub, grid, block, arguments, shared_bytes, stream));
}

int wt_launch_cooperative(const void *stub, struct wt_dim3 grid, struct wt_dim3 block,
                          void **arguments, uint64_t shared_bytes, void *stream,
                          wt_launch_function *launch_untouched, struct wt_call_site *site,
                          int per_thread_stream) {
  if (!session_start())
    return launch_untouched(stub, grid, block, arguments, shared_bytes, stream);
  CUlaunchAttribute together = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
  struct launch launch = {.key = stub,
                          .geometry = {grid, block, shared_bytes, .is_cooperative = true},
                          .arguments = arguments,
                          .stream = driver_stream(stream, per_thread_stream),
                          .attributes = &together,
                          .attribute_count = 1,
                          .call = site};
  if (launch_begin(&launch))
    return launch_end(&launch, 0);
  return launch_end(&launch, launch_untouched(stub, grid, block, arguments, shared_bytes, stream));
}

static struct geometry geometry_of(const cudaLaunchConfig_t *config) {
  struct geometry geometry = {.grid = {config->gridDim.x, config->gridDim.y, config->gridDim.z},
                              .block = {config->blockDim.x, config->blockDim.y, config->blockDim.z},
                              .shared_bytes = config->dynamicSmemBytes};
  for (unsigned i = 0; i < config->numAttrs; i++) {
    if (config->attrs[i].id == cudaLaunchAttributeCooperative)
      geometry.is_cooperative = config->attrs[i].val.cooperative;
    geometry.has_clusters |= config->attrs[i].id == cudaLaunchAttributeClusterDimension;
  }
  return geometry;
}

int wt_launch_extended(const void *config, const void *stub, void **arguments,
                       wt_extended_launch_function *launch_untouched, struct wt_call_site *site,
                       int per_thread_stream) {
  const cudaLaunchConfig_t *asked = config;
  if (!session_start() || !asked || (asked->numAttrs && !asked->attrs))
    return launch_untouched(config, stub, arguments);
  struct launch launch = {.key = stub,
                          .geometry = geometry_of(asked),
                          .arguments = arguments,
                          .stream = driver_stream(asked->stream, per_thread_stream),
                          .attributes = (CUlaunchAttribute *)asked->attrs,
                          .attribute_count = asked->numAttrs,
                          .call = site};
  if (launch_begin(&launch))
    return launch_end(&launch, 0);
  return launch_end(&launch, launch_untouched(config, stub, arguments));
}
