#include "cpu/device/launch.h"

#include "cpu/device/binaries.h"
#include "cpu/device/capture.h"
#include "cpu/device/device.h"
#include "cpu/device/h100.h"
#include "cpu/device/incidents.h"
#include "cpu/device/memory.h"
#include "cpu/device/options.h"
#include "cpu/device/output.h"
#include "cpu/device/progress.h"
#include "cpu/device/stopping.h"
#include "launch/shape.h"
#include "support/clock.h"
#include <string.h>

#define LONG_LAUNCH_NS 500000000ULL

struct run {
  const char *kernel;
  uint64_t number;
  uint64_t start_ns;
  bool is_long;
  bool is_stalled;
  void (*stall)(void *context, bool is_stalled);
  void *context;
};

static bool is_within(struct wt_dim3 size, unsigned x, unsigned y, unsigned z) {
  return size.x - 1 < x && size.y - 1 < y && size.z - 1 < z;
}

static bool fits(const struct launch *launch, const struct program_facts *facts) {
  const struct cudaFuncAttributes *limits = &launch->kernel->attributes;
  return is_within(launch->grid, INT32_MAX, H100_GRID_HEIGHT, H100_GRID_HEIGHT) &&
         is_within(launch->block, H100_BLOCK_THREADS, H100_BLOCK_THREADS, H100_BLOCK_DEPTH) &&
         launch->shared_bytes <= (size_t)limits->maxDynamicSharedSizeBytes &&
         volume_of(launch->block) <=
             (facts->max_threads ? facts->max_threads : H100_BLOCK_THREADS) &&
         (!facts->required_block.x ||
          !memcmp(&facts->required_block, &launch->block, sizeof launch->block));
}

static bool has_arguments(const struct launch *launch, const struct program_facts *facts) {
  for (uint32_t i = 0; i < facts->parameter_count; i++)
    if (!launch->arguments || !launch->arguments[i])
      return false;
  return true;
}

// Returns the storage: the packed parameters, and then a pointer to each.
static void *pack_arguments(struct launch *launch, const struct program_facts *facts) {
  size_t packed_bytes = ((size_t)facts->parameter_bytes + 15) / 16 * 16;
  char *packed = allocate(packed_bytes + facts->parameter_count * sizeof(void *));
  void **copies = (void **)(packed + packed_bytes);
  for (uint32_t i = 0; i < facts->parameter_count; i++)
    copies[i] = memcpy(packed + facts->parameters[i].offset, launch->arguments[i],
                       facts->parameters[i].size);
  launch->arguments = copies;
  launch->parameters = packed;
  return packed;
}

cudaError_t launch_describe(struct launch launch, struct operation **operation) {
  cudaError_t error = kernel_require(launch.key, &launch.kernel);
  if (error)
    return error;
  const struct program_facts *facts = program_facts(launch.kernel->program);
  if (facts->needs_cluster)
    stop_unsupported("a launch in clusters");
  if (!fits(&launch, facts) || !has_arguments(&launch, facts))
    return cudaErrorInvalidValue;
  int threads = (int)volume_of(launch.block);
  int blocks = h100_occupancy(&launch.kernel->attributes, threads, launch.shared_bytes);
  if (threads > launch.kernel->attributes.maxThreadsPerBlock || !blocks)
    return cudaErrorLaunchOutOfResources;
  launch.resident_blocks = (uint32_t)blocks * H100_MULTIPROCESSORS;
  if (launch.is_cooperative && volume_of(launch.grid) > launch.resident_blocks)
    return cudaErrorCooperativeLaunchTooLarge;
  void *storage = pack_arguments(&launch, facts);
  *operation = operation_new(
      (struct operation){.kind = OPERATION_LAUNCH, .storage = storage, .launch = launch});
  return cudaSuccess;
}

cudaError_t launch_submit(struct launch launch, cudaStream_t stream) {
  device_unlock();
  output_flush_if_any();
  device_lock();
  struct operation *operation = NULL;
  cudaError_t error = launch_describe(launch, &operation);
  if (!error)
    return stream_submit(stream, operation, false);
  const struct stream *spoilt = stream_find(stream);
  return spoilt && spoilt->capture ? capture_refuse(spoilt->capture, error) : error;
}

static void on_print(void *context, const char *text, size_t length, bool is_error) {
  (void)context;
  output_add(text, length, is_error);
}

static void on_incident(void *context, const struct incident *incident) {
  (void)context;
  incident_report(incident);
}

static void on_progress(void *context, uint64_t blocks_done, uint64_t blocks) {
  struct run *run = context;
  if (!run->is_long && monotonic_ns() - run->start_ns >= LONG_LAUNCH_NS) {
    run->is_long = true;
    incidents_tell_of_long_launch();
  }
  if (!run->is_stalled)
    progress_show(run->kernel, run->number, blocks_done, blocks);
}

static void on_stall(void *context, bool is_stalled) {
  struct run *run = context;
  run->is_stalled = is_stalled;
  progress_erase();
  run->stall(run->context, is_stalled);
}

enum incident_kind launch_run(const struct launch *launch,
                              void (*stall)(void *context, bool is_stalled), void *context) {
  static _Atomic uint64_t launches;
  struct run run = {.kernel = launch->kernel->name,
                    .number = ++launches,
                    .start_ns = monotonic_ns(),
                    .stall = stall,
                    .context = context};
  const struct grid_request request = {
      .program = launch->kernel->program,
      .grid = launch->grid,
      .block = launch->block,
      .parameters = launch->parameters,
      .dynamic_shared_bytes = (uint32_t)launch->shared_bytes,
      .resident_blocks = launch->resident_blocks,
      .multiprocessors = H100_MULTIPROCESSORS,
      .threads = options.threads,
      .workspace = launch->is_cooperative ? memory_allocate(REGION_VARIABLE, sizeof(uint64_t)) : 0,
      .is_cancelled = &device.cancels_grids,
      .listener = {&run, on_print, on_incident, on_progress, on_stall}};
  if (launch->is_cooperative && !request.workspace)
    stop_for_memory();
  progress_begin(run.kernel, run.number);
  enum incident_kind ending = grid_run(&request);
  progress_end(run.number, monotonic_ns() - run.start_ns);
  if (request.workspace)
    memory_free(request.workspace);
  return ending;
}
