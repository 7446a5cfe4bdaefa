// CUPTI's callbacks, for fake_cuda.h.
#include "fake_counters.h"

#include "launch/shape.h"
#include <cupti.h>
#include <dlfcn.h>
#include <elf.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static _Atomic CUpti_CallbackFunc subscribed;
static _Thread_local bool is_telling;
static _Atomic bool is_enabled[CUPTI_DRIVER_TRACE_CBID_SIZE];
static bool hears_of_resources;
static _Atomic uint32_t last_correlation;

uint32_t fake_call_back(uint32_t id, const void *parameters) {
  uint32_t correlation = ++last_correlation;
  CUpti_CallbackFunc callback = subscribed;
  if (!callback || !is_enabled[id])
    return correlation;
  callback(NULL, CUPTI_CB_DOMAIN_DRIVER_API, id,
           &(CUpti_CallbackData){.callbackSite = CUPTI_API_ENTER,
                                 .functionParams = parameters,
                                 .correlationId = correlation});
  if (subscribed != callback)
    abort(); // CUPTI has freed the subscriber under this thread.
  return correlation;
}

static void inject(void) {
  const char *path = fake_has("injecting") ? getenv("CUDA_INJECTION64_PATH") : NULL;
  void *library = path ? dlopen(path, RTLD_NOW) : NULL;
  int (*initialize)(void) = library ? (int (*)(void))dlsym(library, "InitializeInjection") : NULL;
  if (initialize)
    initialize();
}

static void tell(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *details) {
  is_telling = true;
  if (subscribed)
    subscribed(NULL, domain, id, details);
  is_telling = false;
}

static void announce_resources(const struct fake_function *function, CUcontext context) {
  const Elf64_Ehdr *elf = (const Elf64_Ehdr *)function->image;
  CUpti_ModuleResourceData module = {.pCubin = function->image,
                                     .cubinSize =
                                         elf->e_shoff + (size_t)elf->e_shnum * elf->e_shentsize};
  const CUpti_ResourceData resource = {.context = context, .resourceDescriptor = &module};
  tell(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED, &resource);
  tell(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, &resource);
}

static void add_to_logs(const struct fake_function *function, uint64_t warps) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  struct fake_log *logs[] = {&fake_sampled, &fake_profiled,
                             fake_runs_patched(function) ? &fake_patched[fake_device] : NULL};
  for (size_t i = 0; i < sizeof logs / sizeof *logs; i++) {
    if (logs[i] && logs[i]->is_on && logs[i]->count < FAKE_LAUNCHES) {
      logs[i]->runs[logs[i]->count] =
          (struct fake_run){strdup(function->symbol), fake_checksum(function->image), warps};
      logs[i]->count++;
    }
  }
  pthread_mutex_unlock(&lock);
}

void fake_measure_launch(const struct fake_function *function, struct wt_dim3 grid,
                         struct wt_dim3 block) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, inject);
  const cuLaunchKernel_params parameters = {.f = (CUfunction)function,
                                            .gridDimX = grid.x,
                                            .gridDimY = grid.y,
                                            .gridDimZ = grid.z,
                                            .blockDimX = block.x,
                                            .blockDimY = block.y,
                                            .blockDimZ = block.z};
  CUpti_CallbackData call = {.callbackSite = CUPTI_API_ENTER,
                             .functionParams = &parameters,
                             .functionReturnValue = &(CUresult){CUDA_SUCCESS},
                             .symbolName = function->symbol,
                             .context = (CUcontext)&fake_contexts[fake_device]};
  if (hears_of_resources) {
    announce_resources(function, call.context);
    tell(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &call);
    fake_give_work((uint64_t)grid.x * grid.y * grid.z);
  }
  add_to_logs(function, warps_of(grid, block));
  call.callbackSite = CUPTI_API_EXIT;
  if (hears_of_resources)
    tell(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &call);
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           void *userdata) {
  static char handle;
  if (subscribed || fake_has("busy-cupti"))
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  if (is_telling)
    abort(); // CUPTI 13.0 crashes once that callback returns.
  subscribed = callback;
  *subscriber = (CUpti_SubscriberHandle)&handle;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber) {
  subscribed = NULL;
  hears_of_resources = false;
  for (size_t i = 0; i < CUPTI_DRIVER_TRACE_CBID_SIZE; i++)
    is_enabled[i] = false;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiFinalize(void) {
  return cuptiUnsubscribe(NULL);
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE)
    hears_of_resources = enable;
  else
    is_enabled[cbid] = enable;
  return CUPTI_SUCCESS;
}
