#include "cupti/activity.h"

#include "cupti/times.h"
#include "profile/writer.h"
#include "support/cuda_libraries.h"
#include "support/function_table.h"
#include <cupti.h>
#include <pthread.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 1 << 20 };

#define CUPTI_FUNCTIONS(X)                                                                         \
  X(cuptiGetResultString)                                                                          \
  X(cuptiSubscribe)                                                                                \
  X(cuptiUnsubscribe)                                                                              \
  X(cuptiEnableCallback)                                                                           \
  X(cuptiActivityRegisterCallbacks)                                                                \
  X(cuptiActivityEnable)                                                                           \
  X(cuptiActivityGetNextRecord)                                                                    \
  X(cuptiActivityFlushAll)

static struct {
  CUPTI_FUNCTIONS(FUNCTION_MEMBER)
} cupti;

static CUpti_SubscriberHandle subscriber; // Null unless records are being taken.
static _Thread_local uint32_t tagged_kernel;

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
  *buffer = malloc(BUFFER_BYTES);
  *size = *buffer ? BUFFER_BYTES : 0;
  *most_records = 0;
}

// Later versions of the record only add fields at its end.
static void add_kernel_record(const CUpti_ActivityKernel10 *record) {
  struct wt_dim3 grid = {(unsigned)record->gridX, (unsigned)record->gridY, (unsigned)record->gridZ};
  struct wt_dim3 block = {(unsigned)record->blockX, (unsigned)record->blockY,
                          (unsigned)record->blockZ};
  times_add(&(struct kernel_run){
      .symbol = record->name ? record->name : "",
      .correlation = record->correlationId,
      .shape = shape_of(grid, block),
      .warps = warps_of(grid, block),
      .registers = record->registersPerThread,
      .time_ns = record->start && record->end > record->start ? record->end - record->start : 0});
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t filled) {
  (void)context;
  (void)stream;
  (void)size;
  CUpti_Activity *record = NULL;
  while (filled && cupti.cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS)
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      add_kernel_record((const CUpti_ActivityKernel10 *)record);
  free(buffer);
}

static void CUPTIAPI see_launch(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                const void *details) {
  (void)unused;
  (void)domain;
  (void)id;
  const CUpti_CallbackData *call = details;
  if (tagged_kernel && call->callbackSite == CUPTI_API_ENTER)
    times_tag(call->correlationId, tagged_kernel);
}

// Subscribing first finds out whether another tool has CUPTI, whose records would otherwise be
// taken.
static CUptiResult enable_records(void) {
  CUpti_SubscriberHandle handle = NULL;
  CUptiResult error = cupti.cuptiSubscribe(&handle, see_launch, NULL);
  if (error)
    return error;
  error = cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
  if (!error)
    error = cupti.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  if (error)
    cupti.cuptiUnsubscribe(handle);
  else
    subscriber = handle;
  return error;
}

void activity_start(void) {
#define SLOT(name) FUNCTION_SLOT(cupti, name)
  const struct function_slot slots[] = {CUPTI_FUNCTIONS(SLOT)};
  void *library = open_cupti(NULL);
  if (!library || fill_function_table(library, slots, sizeof slots / sizeof *slots)) {
    record_warning("no-cupti", "CUPTI was not found, so there are counts but no kernel times; set "
                               "WARPTALLY_CUPTI to the path of " CUPTI_LIBRARY);
    return;
  }
  CUptiResult error = enable_records();
  const char *cause = "an unknown error";
  if (error == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    record_warning("no-cupti",
                   "another tool is using CUPTI, so there are counts but no kernel times; "
                   "run the program without that tool to get them");
  } else if (error) {
    cupti.cuptiGetResultString(error, &cause);
    record_warning("no-cupti",
                   "CUPTI did not start (%s), so there are counts but no kernel times; see "
                   "`warptally doctor`",
                   cause);
  }
}

void activity_flush(bool force) {
  if (subscriber)
    cupti.cuptiActivityFlushAll(force ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
}

static void watch_launches(void) {
  cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                            CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel);
  cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                            CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz);
}

void activity_tag_launches(uint32_t kernel) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (subscriber)
    pthread_once(&once, watch_launches);
  tagged_kernel = kernel;
}
