#include "launch/launch.h"

#include "backend/simulation.h"
#include "cupti/callbacks.h"
#include "graphs/lines.h"
#include "launch/sampling.h"
#include "launch/twin.h"
#include "launch/unhooked.h"
#include "session/session.h"
#include "session/settings.h"
#include <errno.h>
#include <stdlib.h>

static uint64_t warps_in(const struct launch *launch) {
  return warps_of(launch->geometry.grid, launch->geometry.block);
}

// The CPU executor checks launches that are not counted too, and its findings quote the source that
// comes with a twin.
static void load_source(struct kernel *kernel) {
  CUstreamCaptureMode mode = driver_relax_capture();
  struct twin *twin = twin_find(kernel);
  if (twin)
    twin_load(twin, kernel);
  driver_restore_capture(mode);
}

static bool is_captured(const struct launch *launch) {
  CUresult error = CUDA_SUCCESS;
  bool is_capturing = session_has_cuda() && driver_is_capturing(launch->stream, &error);
  if (error != CUDA_ERROR_INVALID_CONTEXT || !launch->kernel)
    return is_capturing;
  // This is the thread's first CUDA call, and finding a kernel gives it its context.
  CUstreamCaptureMode mode = driver_relax_capture();
  twin_find(launch->kernel);
  driver_restore_capture(mode);
  return driver_is_capturing(launch->stream, &error);
}

// Gives the launch its kernel, and its place in a group.
static void enrol(struct launch *launch) {
  struct kernel *kernel = launch->kernel = kernel_for_launch(launch->key);
  if (kernel && simulator && !kernel->twins && session_has_cuda())
    load_source(kernel);
  launch->is_captured = is_captured(launch);
  if (!kernel || launch->is_captured)
    return;
  struct group *group = launch->group =
      kernel_group(kernel, shape_of(launch->geometry.grid, launch->geometry.block));
  if (!group)
    return;
  group->calls++;
  group->launches++;
  group->warps += warps_in(launch);
  // On the CPU the call lasts as long as the kernel, and the program may end meanwhile.
  group->has_changed |= simulator != NULL;
  if (kernel_needs_tag(kernel))
    launch->tag = (struct namesake){kernel->symbol, group->shape, kernel->id, 1};
}

// How many launches this one stands for, or 0 if it is not to be counted.
static uint64_t weigh(struct launch *launch) {
  const struct group *group = launch->group;
  if (!launch->kernel->is_selected) {
    launch->skip = SKIP_FILTERED;
    return 0;
  }
  uint64_t seed = sampling_seed(settings.seed) + ((uint64_t)launch->kernel->id << 40);
  return settings.exact ? 1 : sampling_weight(seed + shape_key(group->shape), group->calls);
}

static enum skip reserve_twin(struct launch *launch, struct twin *twin, uint64_t weight) {
  enum skip problem = twin ? twin_prepare(twin, launch->kernel, &launch->geometry) : SKIP_REFUSED;
  if (problem)
    return problem;
  launch->twin = twin->probed;
  launch->slot =
      slot_acquire(twin->context, launch->group, (struct sample){1, warps_in(launch), weight});
  return launch->slot ? SKIP_NONE : SKIP_NO_SLOT;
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
  if (twin)
    twin_describe(twin, group, &launch->geometry);
  group->is_described = true;
  if (weight)
    launch->skip = reserve_twin(launch, twin, weight);
  driver_restore_capture(mode);
}

static enum skip queue_twin(const struct launch *launch) {
  void **arguments = twin_arguments(launch->kernel, launch->arguments, &launch->slot->device);
  if (!arguments)
    return SKIP_REFUSED;
  const struct geometry *geometry = &launch->geometry;
  const CUlaunchConfig config = {.gridDimX = geometry->grid.x,
                                 .gridDimY = geometry->grid.y,
                                 .gridDimZ = geometry->grid.z,
                                 .blockDimX = geometry->block.x,
                                 .blockDimY = geometry->block.y,
                                 .blockDimZ = geometry->block.z,
                                 .sharedMemBytes = (unsigned)geometry->shared_bytes,
                                 .hStream = launch->stream,
                                 .attrs = launch->attributes,
                                 .numAttrs = launch->attribute_count};
  CUresult error = driver.cuLaunchKernelEx(&config, launch->twin, arguments, NULL);
  free((void *)arguments);
  if (error == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE)
    return SKIP_NOT_RESIDENT;
  return error ? SKIP_REFUSED : SKIP_NONE;
}

static bool launch_twin(struct launch *launch) {
  struct slot *slot = launch->slot;
  if (slot_clear(slot, launch->stream)) {
    launch->skip = SKIP_REFUSED;
    slot_cancel(slot);
    return false;
  }
  launch->skip = queue_twin(launch);
  if (launch->skip) // The slot is being cleared, so it comes back the usual way.
    slot->sample.weight = 0;
  slot_copy_back(slot, launch->stream);
  return !launch->skip;
}

bool launch_begin(struct launch *launch) {
  launch->program_errno = errno;
  session_lock();
  launch->site =
      launch->may_be_configured ? site_of_launch(launch->call) : site_of_call(launch->call);
  enrol(launch);
  if (launch->group)
    choose(launch);
  session_unlock();
  if (launch->tag.runs)
    callbacks_tag_launches(&launch->tag, 1);
  if (simulator)
    unhooked_expect(true);
  return launch->slot && launch_twin(launch);
}

static void conclude(const struct launch *launch, int status) {
  struct group *group = launch->group;
  uint32_t id = launch->kernel ? launch->kernel->id : 0;
  if (launch->slot)
    slot_await(launch->slot);
  if (group) {
    group->has_changed = true;
    if (status) {
      group->calls--;
      group->launches--;
      group->warps -= warps_in(launch);
    }
  }
  if (status) {
    site_count(launch->site, USE_FAILED_LAUNCH, id, 0);
  } else if (launch->is_captured) {
    lines_note_capture(launch->stream, launch->kernel, launch->site);
  } else {
    if (launch->skip)
      kernel_skip(launch->kernel, launch->skip, 1);
    site_count(launch->site, USE_LAUNCH, id, 0);
  }
}

int launch_end(struct launch *launch, int status) {
  if (simulator)
    unhooked_expect(false);
  if (launch->tag.runs)
    callbacks_tag_launches(NULL, 0);
  session_lock();
  conclude(launch, status);
  session_unlock();
  session_after_call();
  errno = launch->program_errno;
  return status;
}
