#include "launch/launch.h"

#include "backend/simulation.h"
#include "cupti/activity.h"
#include "launch/sampling.h"
#include "launch/slots.h"
#include "launch/twin.h"
#include "session/session.h"
#include "session/settings.h"
#include <errno.h>
#include <stdlib.h>

struct launch {
  // What the program asked for.
  const void *stub;
  struct wt_dim3 grid;
  struct wt_dim3 block;
  void **arguments;
  uint64_t shared_bytes;
  CUstream stream;
  struct site *site;
  // What the runtime made of it.
  struct kernel *kernel;
  struct group *group; // Null if the launch is only being captured.
  enum skip skip;
  CUfunction twin;
  struct slot *slot; // Set if the twin is to run.
};

static bool is_capturing(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  CUresult error = session_has_cuda() ? driver.cuStreamIsCapturing(stream, &status) : CUDA_SUCCESS;
  return error == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT ||
         (!error && status != CU_STREAM_CAPTURE_STATUS_NONE);
}

// The CPU executor checks launches that are not counted too, and its findings quote the source that
// comes with a twin.
static void load_source(struct kernel *kernel) {
  CUstreamCaptureMode mode = driver_relax_capture();
  struct twin *twin = twin_find(kernel);
  if (twin)
    twin_prepare(twin, kernel, 0);
  driver_restore_capture(mode);
}

// Gives the launch its kernel, and its place in a group.
static void enrol(struct launch *launch) {
  launch->kernel = kernel_for_launch(launch->stub);
  if (!launch->kernel)
    return;
  if (simulator && !launch->kernel->twins && session_has_cuda())
    load_source(launch->kernel);
  if (is_capturing(launch->stream)) {
    launch->skip = SKIP_CAPTURED;
    return;
  }
  launch->group = kernel_group(launch->kernel, shape_of(launch->grid, launch->block));
  if (launch->group) {
    launch->group->launches++;
    launch->group->warps += warps_of(launch->grid, launch->block);
    // On the CPU the call lasts as long as the kernel, and the program may end meanwhile.
    launch->group->has_changed |= simulator != NULL;
  }
}

// How many launches this one stands for, or 0 if it is not to be counted.
static uint64_t weigh(struct launch *launch) {
  const struct group *group = launch->group;
  if (!launch->kernel->is_selected) {
    launch->skip = SKIP_FILTERED;
    return 0;
  }
  uint64_t seed = settings.seed * 0x9e3779b97f4a7c15U + ((uint64_t)launch->kernel->id << 40);
  return settings.exact ? 1 : sampling_weight(seed + shape_key(group->shape), group->launches);
}

static enum skip reserve_twin(struct launch *launch, struct twin *twin, uint64_t weight) {
  // The driver takes the size in 32 bits.
  if (!twin || launch->shared_bytes > INT32_MAX)
    return SKIP_REFUSED;
  enum skip problem = twin_prepare(twin, launch->kernel, launch->group->shape.block_threads);
  if (problem)
    return problem;
  launch->slot = slot_acquire(twin->context, launch->group);
  if (!launch->slot)
    return SKIP_NO_SLOT;
  launch->slot->weight = weight;
  launch->slot->warps = warps_of(launch->grid, launch->block);
  launch->twin = twin->probed;
  return SKIP_NONE;
}

static void choose(struct launch *launch) {
  struct group *group = launch->group;
  uint64_t weight = weigh(launch);
  if (!weight && group->is_described)
    return;
  if (!session_has_cuda()) {
    launch->skip = SKIP_EXITING;
    return;
  }
  CUstreamCaptureMode mode = driver_relax_capture();
  struct twin *twin = twin_find(launch->kernel);
  if (twin && !group->is_described)
    twin_describe(twin, group, launch->shared_bytes);
  group->is_described = true;
  if (weight)
    launch->skip = reserve_twin(launch, twin, weight);
  driver_restore_capture(mode);
}

static bool queue_twin(const struct launch *launch) {
  uint32_t count = launch->kernel->table.header.parameters;
  void **arguments =
      count && !launch->arguments ? NULL : (void **)calloc(count + 1, sizeof(void *));
  if (!arguments)
    return false;
  for (uint32_t i = 0; i < count; i++)
    arguments[i] = launch->arguments[i];
  arguments[count] = &launch->slot->device;
  CUresult error =
      driver.cuLaunchKernel(launch->twin, launch->grid.x, launch->grid.y, launch->grid.z,
                            launch->block.x, launch->block.y, launch->block.z,
                            (unsigned)launch->shared_bytes, launch->stream, arguments, NULL);
  free((void *)arguments);
  return !error;
}

// Returns whether the twin is on its way. If not, nothing has happened that the program can see.
static bool launch_twin(struct launch *launch) {
  struct slot *slot = launch->slot;
  if (slot_clear(slot, launch->stream)) {
    launch->skip = SKIP_REFUSED;
    slot_cancel(slot);
    return false;
  }
  bool launched = queue_twin(launch);
  if (!launched) {
    // The slot is being cleared, so it comes back the usual way, and counts for nothing.
    launch->skip = SKIP_REFUSED;
    slot->weight = 0;
  }
  slot_copy_back(slot, launch->stream);
  return launched;
}

static void conclude(const struct launch *launch, int status) {
  if (launch->slot)
    slot_await(launch->slot);
  if (launch->group) {
    launch->group->has_changed = true;
    if (status) {
      launch->group->launches--;
      launch->group->warps -= warps_of(launch->grid, launch->block);
    }
  }
  if (status) {
    site_count(launch->site, USE_FAILED_LAUNCH, launch->kernel ? launch->kernel->id : 0, 0);
    return;
  }
  if (launch->skip)
    kernel_skip(launch->kernel, launch->skip);
  if (launch->skip != SKIP_CAPTURED)
    site_count(launch->site, USE_LAUNCH, launch->kernel ? launch->kernel->id : 0, 0);
}

void launch_note_uncounted(const void *stub, struct wt_dim3 grid, struct wt_dim3 block,
                           void *stream, struct site *site) {
  struct launch launch = {
      .stub = stub, .grid = grid, .block = block, .stream = stream, .site = site};
  enrol(&launch);
  if (launch.group)
    launch.skip = SKIP_LAUNCH_CALL;
  conclude(&launch, 0);
}

int wt_launch_kernel(const void *stub, struct wt_dim3 grid, struct wt_dim3 block, void **arguments,
                     uint64_t shared_bytes, void *stream, wt_launch_function *launch_untouched,
                     struct wt_call_site *site, int per_thread_stream) {
  if (!session_start())
    return launch_untouched(stub, grid, block, arguments, shared_bytes, stream);
  int program_errno = errno;
  struct launch launch = {.stub = stub,
                          .grid = grid,
                          .block = block,
                          .arguments = arguments,
                          .shared_bytes = shared_bytes,
                          .stream = !stream && per_thread_stream ? CU_STREAM_PER_THREAD : stream};
  session_lock();
  launch.site = site_of_launch(site);
  enrol(&launch);
  if (launch.group)
    choose(&launch);
  bool needs_tag = launch.group && launch.kernel->shares_symbol;
  session_unlock();

  if (needs_tag)
    activity_tag_launches(launch.kernel->id);
  int status = 0;
  if (!launch.slot || !launch_twin(&launch))
    status = launch_untouched(stub, grid, block, arguments, shared_bytes, stream);
  if (needs_tag)
    activity_tag_launches(0);

  session_lock();
  conclude(&launch, status);
  session_unlock();
  session_after_call();
  errno = program_errno;
  return status;
}
