#include "cupti/callbacks.h"

#include "backend/driver.h"
#include "cupti/pauses.h"
#include "cupti/subscription.h"
#include <cupti.h>
#include <errno.h>
#include <pthread.h>

#define CALL(name) CUPTI_DRIVER_TRACE_CBID_##name

static const CUpti_CallbackId launches[] = {CALL(cuLaunchKernel),
                                            CALL(cuLaunchKernel_ptsz),
                                            CALL(cuLaunchKernelEx),
                                            CALL(cuLaunchKernelEx_ptsz),
                                            CALL(cuLaunchCooperativeKernel),
                                            CALL(cuLaunchCooperativeKernel_ptsz),
                                            CALL(cuLaunchCooperativeKernelMultiDevice),
                                            CALL(cuLaunch),
                                            CALL(cuLaunchGrid),
                                            CALL(cuLaunchGridAsync),
                                            CALL(cuGraphLaunch),
                                            CALL(cuGraphLaunch_ptsz),
                                            0};

// The first parameter of each is the executable graph.
static const CUpti_CallbackId graph_changes[] = {
    CALL(cuGraphExecDestroy),
    CALL(cuGraphExecUpdate),
    CALL(cuGraphExecUpdate_v2),
    CALL(cuGraphNodeSetEnabled),
    CALL(cuGraphExecNodeSetParams),
    CALL(cuGraphExecKernelNodeSetParams),
    CALL(cuGraphExecKernelNodeSetParams_v2),
    CALL(cuGraphExecMemcpyNodeSetParams),
    CALL(cuGraphExecMemsetNodeSetParams),
    CALL(cuGraphExecHostNodeSetParams),
    CALL(cuGraphExecChildGraphNodeSetParams),
    CALL(cuGraphExecEventRecordNodeSetEvent),
    CALL(cuGraphExecEventWaitNodeSetEvent),
    CALL(cuGraphExecExternalSemaphoresSignalNodeSetParams),
    CALL(cuGraphExecExternalSemaphoresWaitNodeSetParams),
    CALL(cuGraphExecBatchMemOpNodeSetParams),
    0};

// A harmless call, made to see that callbacks still come.
static const CUpti_CallbackId echoes[] = {CALL(cuDeviceGetAttribute), 0};

static const CUpti_CallbackId context_calls[] = {CALL(cuDevicePrimaryCtxRetain),
                                                 CALL(cuCtxCreate_v2), CALL(cuCtxCreate_v3),
                                                 CALL(cuCtxCreate_v4), 0};

static const CUpti_CallbackId resources[] = {CUPTI_CBID_RESOURCE_CONTEXT_CREATED,
                                             CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
                                             CUPTI_CBID_RESOURCE_MODULE_LOADED, 0};

static const struct cupti_listener *_Atomic listener;
static void (*notice_change)(const void *executable, bool is_destroyed);
static void (*_Atomic hold_work)(void);
static _Thread_local const struct namesake *tags;
static _Thread_local size_t tag_count;
static _Thread_local bool are_tags_held;
static _Thread_local bool has_echoed;
static _Thread_local unsigned depth;
static bool are_launches_watched;

static bool is_among(CUpti_CallbackId id, const CUpti_CallbackId *ids) {
  while (*ids && *ids != id)
    ids++;
  return *ids;
}

static void see_launch(uint32_t correlation) {
  pauses_notice_launch();
  for (size_t i = 0; !are_tags_held && i < tag_count; i++)
    tags_add(correlation, &tags[i]);
}

static void see_resource(CUpti_CallbackId id, const CUpti_ResourceData *resource) {
  const CUpti_ModuleResourceData *module = resource->resourceDescriptor;
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED)
    listener->after_new_context(resource->context);
  else if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
    listener->before_end_of_context(resource->context);
  else if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED)
    listener->after_new_module(module->pCubin, module->cubinSize);
}

static void see_entry(CUpti_CallbackId id, const CUpti_CallbackData *call) {
  if (subscription_is_work(id)) {
    subscription_keep();
    hold_work();
  }
  if (is_among(id, echoes))
    has_echoed = true;
  else if (is_among(id, graph_changes))
    notice_change(*(const CUgraphExec *)call->functionParams, id == CALL(cuGraphExecDestroy));
  else if (is_among(id, context_calls))
    listener->before_new_context();
  else if (is_among(id, launches))
    see_launch(call->correlationId);
}

static void CUPTIAPI see_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                              const void *details) {
  (void)unused;
  int program_errno = errno;
  const CUpti_CallbackData *call = details;
  depth++;
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    see_resource(id, details);
  } else if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    if (call->callbackSite == CUPTI_API_ENTER)
      see_entry(id, call);
    if (listener && is_among(id, launches))
      listener->around_launch(id, call);
  }
  depth--;
  errno = program_errno;
}

bool callbacks_is_within(void) {
  return depth;
}

static bool enable(const CUpti_CallbackId *ids) {
  return subscription_enable(see_call, CUPTI_CB_DOMAIN_DRIVER_API, ids);
}

static void watch_launches(void) {
  are_launches_watched = enable(launches) && enable(echoes);
}

bool callbacks_watch_launches(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_launches);
  return are_launches_watched;
}

void callbacks_tag_launches(const struct namesake *namesakes, size_t count) {
  callbacks_watch_launches();
  tags = namesakes;
  tag_count = count;
}

void callbacks_hold_tags(bool are_held) {
  are_tags_held = are_held;
}

bool callbacks_watch_graphs(void (*notice)(const void *executable, bool is_destroyed)) {
  notice_change = notice;
  return enable(graph_changes) && enable(echoes);
}

bool callbacks_listen(const struct cupti_listener *chosen) {
  listener = chosen;
  return subscription_enable(see_call, CUPTI_CB_DOMAIN_RESOURCE, resources) &&
         enable(context_calls) && callbacks_watch_launches();
}

void callbacks_watch_work(void (*hold)(void)) {
  hold_work = hold;
  subscription_borrow(see_call);
}

void callbacks_unwatch_work(void) {
  subscription_give_back();
}

void callbacks_resume(void) {
  if (!subscription_renew(see_call))
    return;
  if (listener)
    callbacks_listen(listener);
  if (are_launches_watched)
    watch_launches();
  if (notice_change)
    callbacks_watch_graphs(notice_change);
}

bool callbacks_still_come(void) {
  has_echoed = false;
  driver.cuDeviceGetAttribute(&(int){0}, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0);
  return has_echoed;
}
