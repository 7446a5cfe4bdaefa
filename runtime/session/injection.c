#include "session/injection.h"

#include "backend/context.h"
#include "cupti/callbacks.h"
#include "cupti/library.h"
#include "hardware/cubins.h"
#include "hardware/hardware.h"
#include "hardware/notices.h"
#include "launch/registry.h"
#include "session/guest.h"
#include "session/lock.h"
#include "session/session.h"
#include "session/settings.h"
#include "support/cuda_libraries.h"
#include <errno.h>
#include <stdatomic.h>

// The runtime's own calls to the driver are heard too.
static bool is_programs_call(void) {
  return lock_holder() != pthread_self() && session_start() && session_has_cuda();
}

// A process that only asks about devices makes no context, and needs no profile.
static void before_new_context(void) {
  is_programs_call();
}

static void after_new_context(CUcontext context) {
  if (!is_programs_call())
    return;
  hardware_see_new_context(context);
  session_guard_exit();
}

static void before_end_of_context(CUcontext context) {
  if (is_programs_call())
    hardware_stop(context);
}

static void around_launch(CUpti_CallbackId id, const CUpti_CallbackData *call) {
  static _Thread_local CUcontext latest;
  static atomic_bool has_launched[MOST_DEVICES];
  // A launch that began before the process's exit has a lock to give back.
  static _Thread_local bool is_followed;
  if (call->callbackSite == CUPTI_API_ENTER)
    is_followed = is_programs_call();
  if (!is_followed)
    return;
  hardware_see_launch(id, call);
  if (call->callbackSite == CUPTI_API_ENTER || call->context == latest || !session_has_cuda())
    return;
  latest = call->context;
  CUdevice device = driver_current_device();
  if (atomic_exchange(&has_launched[device % MOST_DEVICES], true))
    return;
  session_lock();
  describe_device(device);
  session_unlock();
  session_guard_exit(); // Now cudart has registered all its own handlers.
}

static const struct cupti_listener listener = {before_new_context, after_new_context,
                                               before_end_of_context, cubins_add, around_launch};

static void listen_once(void) {
  if (!callbacks_listen(&listener))
    notice_absence("CUPTI refused its callbacks; run the program without any other tool");
}

void injection_listen(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, listen_once);
}

// A program may be linked with the runtime of another installation.
static bool is_first_runtime(void) {
  Dl_info own;
  Dl_info first;
  void *library = dlopen("libwarptally.so", RTLD_LAZY | RTLD_NOLOAD);
  void *symbol = library ? dlsym(library, "wt_register_module") : NULL;
  bool is_first = !symbol || !dladdr(symbol, &first) || !dladdr(&listener, &own) ||
                  own.dli_fbase == first.dli_fbase;
  if (library)
    dlclose(library);
  return is_first;
}

static void follow_program(void) {
  if (cupti_open())
    injection_listen();
  else if (registry_is_empty())
    guest_say("warning: a program that was built without the plugin is measured by CUPTI alone, %s",
              cupti.has_other_tool ? "which it or another tool has loaded; if it does not use "
                                     "CUPTI, set WARPTALLY_CUPTI=" CUPTI_LIBRARY
                                   : "which did not start; see `warptally doctor`");
}

// The driver calls this from cuInit, in the library that CUDA_INJECTION64_PATH names.
// NOLINTNEXTLINE(misc-use-internal-linkage): it is found by its name.
__attribute__((visibility("default"))) int InitializeInjection(void) {
  if (!settings.enabled || lock_holder() == pthread_self())
    return 1;
  int program_errno = errno;
  session_expect_nothing();
  if ((registry_is_empty() || settings.further.kind) && is_first_runtime())
    follow_program();
  dlerror();
  errno = program_errno;
  return 1;
}
