#include "cupti/library.h"

#include "profile/writer.h"
#include "support/cuda_libraries.h"
#include <pthread.h>
#include <stdlib.h>

struct cupti cupti;

static bool is_loaded_by_another;
static CUptiResult subscription_error;

static void CUPTIAPI ignore_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *details) {
  (void)unused;
  (void)domain;
  (void)id;
  (void)details;
}

// A tool may take records without subscribing, now or later, and CUPTI has no way to ask for that.
static bool is_loaded(void) {
  const char *chosen = getenv("WARPTALLY_CUPTI");
  void *library = chosen && *chosen ? NULL : dlopen(CUPTI_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
  if (library)
    dlclose(library);
  return library;
}

// Subscribing finds out whether another tool has CUPTI, whose records would otherwise be taken.
// Records need no subscription, so it is left free for a tool that starts later. The first one must
// come before any records: after that it crashes other threads that are inside the driver.
static void open_library(void) {
  cupti.has_other_tool = is_loaded_by_another = is_loaded();
  if (is_loaded_by_another)
    return;
#define SLOT(name) FUNCTION_SLOT(cupti, name)
  const struct function_slot slots[] = {CUPTI_FUNCTIONS(SLOT)};
  cupti.library = open_cupti(NULL);
  if (!cupti.library || fill_function_table(cupti.library, slots, sizeof slots / sizeof *slots))
    return;
  CUpti_SubscriberHandle handle = NULL;
  subscription_error = cupti.cuptiSubscribe(&handle, ignore_call, NULL);
  cupti.has_other_tool = subscription_error == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  cupti.is_open = !subscription_error;
  if (cupti.is_open)
    cupti.cuptiUnsubscribe(handle);
}

bool cupti_open(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_library);
  return cupti.is_open;
}

const char *cupti_error_name(CUptiResult error) {
  const char *name = NULL;
  return cupti.cuptiGetResultString(error, &name) || !name ? "an unknown error" : name;
}

void cupti_warn_of_failure(CUptiResult error) {
  record_warning("no-cupti",
                 "CUPTI did not start (%s), so there are counts but no kernel times; see "
                 "`warptally doctor`",
                 cupti_error_name(error));
}

void cupti_warn_of_absence(void) {
  if (is_loaded_by_another)
    record_warning(
        "no-cupti",
        "the program or another tool has loaded CUPTI, so there are counts but no kernel "
        "times; if it does not use CUPTI, set WARPTALLY_CUPTI=" CUPTI_LIBRARY);
  else if (cupti.has_other_tool)
    record_warning("no-cupti",
                   "another tool is using CUPTI, so there are counts but no kernel times; "
                   "run the program without that tool to get them");
  else if (subscription_error)
    cupti_warn_of_failure(subscription_error);
  else
    record_warning("no-cupti", "CUPTI was not found, so there are counts but no kernel times; set "
                               "WARPTALLY_CUPTI to the path of " CUPTI_LIBRARY);
}
