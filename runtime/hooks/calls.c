// The hooks around the watched calls of abi/abi.h.
#include "backend/simulation.h"
#include "cupti/activity.h"
#include "graphs/executables.h"
#include "hardware/captures.h"
#include "hardware/hardware.h"
#include "hooks/arguments.h"
#include "hooks/graph_calls.h"
#include "hooks/memory_calls.h"
#include "launch/collector.h"
#include "launch/registry.h"
#include "memory/allocations.h"
#include "session/session.h"
#include "trace/labels.h"
#include <cuda_runtime_api.h>
#include <errno.h>

static void note_success(struct site *site, enum wt_call call, const uint64_t *arguments) {
  switch (call) {
  case WT_CALL_GET_KERNEL:
    registry_add_handle(pointer_in(arguments[1]), result_of(arguments));
    break;
  case WT_CALL_RESET:
    if (session_has_cuda())
      slots_release_lost();
    break;
  default:
    memory_call_succeeded(site, call, arguments);
    break;
  }
}

static void preload(const void *stub) {
  struct kernel *kernel = session_has_cuda() ? registry_find(stub) : NULL;
  if (!kernel)
    return;
  CUstreamCaptureMode mode = driver_relax_capture();
  twin_preload(kernel);
  session_lock();
  struct context *context = context_current();
  if (context)
    collector_load(context);
  session_unlock();
  driver_restore_capture(mode);
}

// Takes what the reset would lose. Other devices' kernels are not waited for.
static void prepare_for_reset(void) {
  if (simulator)
    simulator->run_queued(); // Untouched kernels have no slot to wait for, but may go wrong too.
  CUdevice device = driver_current_device();
  CUstreamCaptureMode mode = driver_relax_capture();
  executables_remove_on(device);
  session_lock();
  slots_drain_device(device);
  session_unlock();
  activity_flush(true);
  CUcontext context = simulator ? NULL : driver_current_context();
  if (context)
    hardware_stop(context);
  driver_restore_capture(mode);
}

// Frees are noted beforehand: afterwards another thread may already have been given the address.
static void note_beforehand(struct wt_call_site *site, enum wt_call call,
                            const uint64_t *arguments) {
  if (call == WT_CALL_RESET && session_has_cuda())
    prepare_for_reset();
  session_lock();
  if (call == WT_CALL_FREE)
    allocations_free(site_of_call(site), arguments[0]);
  else
    allocations_reset(site_of_call(site));
  session_unlock();
}

static bool is_copy(enum wt_call call) {
  return call >= WT_CALL_COPY && call <= WT_CALL_COPY_SYMBOL;
}

static bool is_unordered_allocation(enum wt_call call) {
  return call == WT_CALL_MALLOC || (call >= WT_CALL_MALLOC_MANAGED && call <= WT_CALL_MALLOC_HOST);
}

static void prepare_for_capture(void) {
  session_see_context();
  captures_add();
}

static bool leaves_no_capture(enum wt_call call, int status) {
  if (call == WT_CALL_BEGIN_CAPTURE)
    return status;
  return call == WT_CALL_END_CAPTURE && (!status || status == cudaErrorStreamCaptureInvalidated ||
                                         status == cudaErrorStreamCaptureUnjoined);
}

// Whether the runtime asks more of the driver around it than the answers to queries.
static bool needs_own_calls(enum wt_call call) {
  return is_graph_call(call) || call == WT_CALL_RESET || call == WT_CALL_PRELOAD ||
         call == WT_CALL_SET_UP_KERNEL;
}

void wt_before_call(struct wt_call_site *site, uint32_t number, const uint64_t *arguments) {
  if (!session_start())
    return;
  enum wt_call call = (enum wt_call)number;
  int program_errno = errno;
  uint64_t own_start = needs_own_calls(call) ? label_own() : 0;
  if (call == WT_CALL_CONFIGURE)
    site_configure_launch(site);
  else if (is_copy(call))
    label_site(site_of_call(site));
  else if (call == WT_CALL_FREE || call == WT_CALL_RESET)
    note_beforehand(site, call, arguments);
  else if (is_graph_call(call))
    graph_call_begin(call, arguments);
  else if (call == WT_CALL_PRIVATE_GRAPH)
    graph_call_expect_private();
  else if (call == WT_CALL_BEGIN_CAPTURE)
    prepare_for_capture();
  if (needs_own_calls(call))
    label_own_end(own_start);
  errno = program_errno;
}

void wt_after_call(struct wt_call_site *site, uint32_t number, const uint64_t *arguments,
                   int status) {
  if (!session_start())
    return;
  enum wt_call call = (enum wt_call)number;
  int program_errno = errno;
  if (is_copy(call))
    label_end();
  uint64_t own_start = needs_own_calls(call) ? label_own() : 0;
  if (is_graph_call(call)) {
    graph_call_end(site, call, arguments, status);
  } else if (leaves_no_capture(call, status)) {
    captures_remove();
  } else if (!status && call == WT_CALL_PRELOAD) {
    preload(pointer_in(arguments[1]));
  } else if (!status && call == WT_CALL_SET_UP_KERNEL) {
    preload(pointer_in(arguments[0]));
  } else if (!status) {
    session_lock();
    note_success(site_of_call(site), call, arguments);
    session_unlock();
  } else if (call == WT_CALL_FREE) {
    session_lock();
    allocations_note_refusal(site_of_call(site), arguments[0], status);
    session_unlock();
  }
  if (needs_own_calls(call))
    label_own_end(own_start);
  if (!status && is_unordered_allocation(call))
    session_see_context();
  session_after_call();
  errno = program_errno;
}
