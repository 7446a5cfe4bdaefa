#include "launch/launch.h"

#include "backend/simulation.h"
#include "cupti/callbacks.h"
#include "cupti/pauses.h"
#include "cupti/times.h"
#include "graphs/lines.h"
#include "hardware/gate.h"
#include "launch/collector.h"
#include "launch/examples.h"
#include "launch/shortcuts.h"
#include "launch/twin.h"
#include "launch/unhooked.h"
#include "memory/uses.h"
#include "session/session.h"
#include "session/settings.h"
#include "trace/functions.h"
#include "trace/labels.h"
#include <errno.h>
#include <stdlib.h>

static uint64_t warps_in(const struct launch *launch) {
  return warps_of(launch->geometry.grid, launch->geometry.block);
}

static struct sample sample_of(const struct launch *launch) {
  return (struct sample){.origin = BY_CALL, .launches = 1, .warps = warps_in(launch)};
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

static void choose_timing(struct launch *launch, uint64_t number) {
  uint32_t weight = group_time_weight(launch->group, number, warps_in(launch));
  if (weight == 1 || settings.trace || pauses_are_over() || !callbacks_watch_launches() ||
      !callbacks_still_come())
    return;
  if (weight)
    launch->tag = (struct namesake){launch->kernel->symbol, launch->group->shape, 0, 1, weight - 1};
  else
    launch->is_untimed = pause_begin();
  if (launch->is_untimed)
    label_untimed_launch(launch->stream);
}

// CUPTI's total of launches is what tells of those that no hook saw.
static void end_untimed(const struct launch *launch, int status) {
  const struct kernel_run run = {
      .symbol = launch->kernel->symbol, .shape = launch->group->shape, .warps = warps_in(launch)};
  if (pause_end() && !status)
    times_add(&run, 1);
}

// A launch that passes is rarely in a new context, and asking takes two calls to the driver.
static void see_context_now_and_then(void) {
  enum { PASSES_FOR_A_LOOK = 16 };
  static _Thread_local unsigned passes;
  if (passes++ % PASSES_FOR_A_LOOK == 0)
    session_see_context();
}

// Most launches repeat an earlier one and are not to be counted. Those take no lock, and ask the
// driver only whether their stream is being captured, which any code may have begun.
static bool pass(struct launch *launch) {
  const struct shortcut *shortcut = shortcut_find(
      launch->key, launch->site, shape_of(launch->geometry.grid, launch->geometry.block));
  CUresult error = CUDA_SUCCESS;
  if (!shortcut || shortcut->group->kernel->shares_symbol || !session_has_cuda() ||
      driver_is_capturing(launch->stream, &error) || error)
    return false;
  uint64_t number = group_pass(shortcut->group, warps_in(launch));
  if (!number)
    return false;
  launch->group = shortcut->group;
  launch->kernel = shortcut->group->kernel;
  launch->passed_at = shortcut->use;
  see_context_now_and_then(); // Sampling must not start while timing is paused.
  choose_timing(launch, number);
  return true;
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
  group_enrol(group, sample_of(launch));
  // On the CPU the call lasts as long as the kernel, and the program may end meanwhile.
  group->has_changed |= simulator != NULL;
  if (kernel_needs_tag(kernel))
    launch->tag = (struct namesake){kernel->symbol, group->shape, kernel->id, 1, 0};
}

static struct draw draw_for(struct launch *launch) {
  if (launch->kernel->is_selected)
    return group_draw_call(launch->group, warps_in(launch), launch->arguments);
  launch->skip = SKIP_FILTERED;
  return (struct draw){0};
}

static enum skip reserve_twin(struct launch *launch, struct twin *twin, struct draw draw) {
  enum skip problem = twin ? twin_prepare(twin, launch->kernel, &launch->geometry) : SKIP_REFUSED;
  if (problem)
    return problem;
  launch->twin = twin_choose(twin, launch->kernel, &launch->geometry);
  struct sample sample = sample_of(launch);
  sample.draw = draw;
  examples_write_arguments(launch->kernel, launch->arguments);
  launch->account = account_open(launch->site);
  launch->slot = slot_acquire(twin->context, launch->group, sample, launch->account);
  if (!launch->slot)
    return SKIP_NO_SLOT;
  launch->slot->is_tracked = launch->twin == twin->tracker;
  return SKIP_NONE;
}

static void choose(struct launch *launch) {
  struct group *group = launch->group;
  struct draw draw = draw_for(launch);
  if (!draw.weight && group->is_described)
    return;
  if (!session_has_cuda()) {
    launch->skip = SKIP_EXITING;
    return;
  }
  CUstreamCaptureMode mode = driver_relax_capture();
  struct twin *twin = twin_find(launch->kernel);
  bool is_first = !group->is_described;
  if (twin) {
    collector_load(twin->context); // Now, since loading may wait for the kernels that run.
    twin_describe(twin, group, &launch->geometry);
    if (!draw.weight)
      twin_load_table(twin, launch->kernel);
  }
  group->is_described = true;
  if (draw.weight)
    launch->skip = reserve_twin(launch, twin, draw);
  if (is_first)
    group->given_bytes = uses_given_bytes(launch->kernel, launch->arguments);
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
  label_counted();
  CUresult error = driver.cuLaunchKernelEx(&config, launch->twin, arguments, NULL);
  label_end();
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
    slot->sample.draw.weight = 0;
  slot_copy_back(slot, launch->stream);
  return !launch->skip;
}

bool launch_begin(struct launch *launch) {
  launch->program_errno = errno;
  gate_enter();
  launch->site =
      launch->may_be_configured ? site_of_launch(launch->call) : site_of_call(launch->call);
  functions_see_launch();
  bool passes = pass(launch);
  uint64_t own_start = passes ? 0 : label_own();
  if (!passes) {
    session_lock();
    enrol(launch);
    if (launch->group)
      choose(launch);
    session_unlock();
    if (!launch->is_captured)
      session_see_context();
  }
  if (launch->tag.runs)
    callbacks_tag_launches(&launch->tag, 1);
  if (simulator)
    unhooked_expect(true);
  bool is_counted = launch->slot && launch_twin(launch);
  if (!passes)
    label_own_end(own_start);
  return is_counted;
}

static void conclude(const struct launch *launch, int status) {
  struct group *group = launch->group;
  uint32_t id = launch->kernel ? launch->kernel->id : 0;
  if (launch->slot)
    slot_await(launch->slot);
  account_let_go(launch->account, !status && !launch->skip);
  if (group) {
    group->has_changed = true;
    if (status)
      group_withdraw(group, sample_of(launch));
  }
  if (status) {
    site_count(launch->site, USE_FAILED_LAUNCH, id, 0);
  } else if (launch->is_captured) {
    lines_note_capture(launch->stream, launch->kernel, launch->site);
  } else {
    if (launch->skip)
      kernel_skip(launch->kernel, launch->skip, 1);
    struct use *use = site_count(launch->site, USE_LAUNCH, id, 0);
    if (use && group && group_allow_passing(group))
      shortcut_add(launch->key, use, group);
  }
}

static void conclude_passed(const struct launch *launch) {
  launch->passed_at->count++;
  if (!launch->kernel->is_selected)
    kernel_skip(launch->kernel, SKIP_FILTERED, 1);
}

int launch_end(struct launch *launch, int status) {
  if (simulator)
    unhooked_expect(false);
  if (launch->tag.runs)
    callbacks_tag_launches(NULL, 0);
  if (launch->is_untimed)
    end_untimed(launch, status);
  uses_note_launch(launch->site, launch->kernel, launch->arguments, launch->stream,
                   !status && !launch->is_captured);
  if (launch->passed_at && !status) {
    conclude_passed(launch);
  } else {
    session_lock();
    conclude(launch, status);
    session_unlock();
  }
  gate_leave();
  session_after_call();
  errno = launch->program_errno;
  return status;
}
