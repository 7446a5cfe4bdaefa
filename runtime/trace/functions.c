#include "trace/functions.h"

#include "cupti/library.h"
#include "session/settings.h"
#include "trace/events.h"
#include "trace/state.h"
#include <fnmatch.h>
#include <stdatomic.h>
#include <stdio.h>

enum { RECORDED_LAUNCHES = 256 };

static struct function of_cudart[CUPTI_RUNTIME_TRACE_CBID_SIZE];
static struct function of_driver[CUPTI_DRIVER_TRACE_CBID_SIZE];
static _Atomic bool are_launches_wanted;
static _Atomic uint64_t launches_until = NEVER;

// The runtime makes many of these itself, wherever it is.
static const char never_recorded[] =
    "@(_*|cuCtxGet*|cuCtx*Current|cuDeviceGet*|cuFuncGet*|cuKernelGet*|cuPointerGet*|cuOccupancy*|"
    "cuGetProcAddress|cuGetExportTable|cuThreadExchange*|cuStreamIsCapturing|cuStreamQuery|"
    "cuStreamGetCaptureInfo)";
// Programs make these around every launch.
static const char cheap[] =
    "@(cudaGetLastError|cudaPeekAtLastError|cudaGetDevice|cudaGetError*|cudaStreamIsCapturing|"
    "cudaStreamGetCaptureInfo|cudaDeviceGetAttribute)";

static bool matches(const char *name, const char *pattern) {
  return !fnmatch(pattern, name, FNM_EXTMATCH);
}

static enum call_role role_of(const char *name) {
  static const struct {
    const char *pattern;
    enum call_role role;
  } roles[] = {
      {"cu?(da)@(Launch|LaunchGrid*|Launch*Kernel*|GraphLaunch)", ROLE_LAUNCH},
      {"*Synchronize", ROLE_SYNC},
      {"cu?(da)@(Stream|Event)Query", ROLE_POLL},
      {"cu?(da)@(Memcpy*|Memset*|?(Mem)Free?(Host|*Array)|?(Mem)HostUnregister|*ArrayDestroy|"
       "*Reset|CtxDestroy|*CtxRelease|*Unload|*SetLimit|MemUnmap|IpcCloseMemHandle)",
       ROLE_BLOCKING},
  };
  for (size_t i = 0; i < sizeof roles / sizeof *roles; i++)
    if (matches(name, roles[i].pattern))
      return roles[i].role;
  return ROLE_PLAIN;
}

// CUPTI's names go on with a version, as in cudaMemcpy_ptds_v7000.
static bool describe(struct function *function, CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  const char *name = NULL;
  if (cupti.cuptiGetCallbackName(domain, id, &name) || !name || !*name)
    return false;
  char *own = function->name;
  snprintf(own, sizeof function->name, "%.*s", (int)strcspn(name + 1, "_") + 1, name);
  if (matches(own, never_recorded) || (!settings.trace && matches(own, cheap)))
    *own = '\0';
  function->role = role_of(own);
  return *own;
}

bool functions_start(void) {
  bool has_some = false;
  for (CUpti_CallbackId id = 1; id < CUPTI_RUNTIME_TRACE_CBID_SIZE; id++)
    if (describe(&of_cudart[id], CUPTI_CB_DOMAIN_RUNTIME_API, id))
      has_some |= !tracing.cuptiActivityEnableRuntimeApi(id, 1);
  for (CUpti_CallbackId id = 1; id < CUPTI_DRIVER_TRACE_CBID_SIZE; id++)
    if (describe(&of_driver[id], CUPTI_CB_DOMAIN_DRIVER_API, id))
      has_some |= !tracing.cuptiActivityEnableDriverApi(id, 1);
  return has_some;
}

struct function *function_of(const CUpti_ActivityAPI *record) {
  bool is_cudart = record->kind == CUPTI_ACTIVITY_KIND_RUNTIME;
  if (record->cbid >= (is_cudart ? +CUPTI_RUNTIME_TRACE_CBID_SIZE : +CUPTI_DRIVER_TRACE_CBID_SIZE))
    return NULL;
  struct function *function = &(is_cudart ? of_cudart : of_driver)[record->cbid];
  return *function->name ? function : NULL;
}

static void stop_recording_launches(void) {
  if (!atomic_compare_exchange_strong(&launches_until, &(uint64_t){NEVER}, trace_now()))
    return;
  for (CUpti_CallbackId id = 1; id < CUPTI_DRIVER_TRACE_CBID_SIZE; id++)
    if (of_driver[id].role == ROLE_LAUNCH)
      tracing.cuptiActivityEnableDriverApi(id, 0);
  for (CUpti_CallbackId id = 1; id < CUPTI_RUNTIME_TRACE_CBID_SIZE; id++)
    if (of_cudart[id].role == ROLE_LAUNCH)
      tracing.cuptiActivityEnableRuntimeApi(id, 0);
}

static void count_launch(_Atomic uint64_t *count) {
  if (launches_until == NEVER && tracing.is_on && !settings.trace && ++*count > RECORDED_LAUNCHES &&
      (!are_launches_wanted || events_until() != NEVER))
    stop_recording_launches();
}

void functions_see_launch(void) {
  static _Atomic uint64_t count;
  count_launch(&count);
}

void functions_see_launch_record(void) {
  static _Atomic uint64_t count;
  count_launch(&count);
}

void functions_want_launches(void) {
  are_launches_wanted = true;
}

uint64_t functions_launches_until(void) {
  return launches_until;
}
