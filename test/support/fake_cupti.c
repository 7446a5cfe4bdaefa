// The CUPTI of fake_cuda.h. Each record is delivered at once, from inside its launch.
#include "fake_cuda.h"

#include <cupti.h>

static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;

void fake_record_activity(const char *symbol, struct wt_dim3 grid, struct wt_dim3 block,
                          unsigned ns) {
  uint8_t *buffer = NULL;
  size_t size = 0;
  size_t most_records = 0;
  if (request_buffer)
    request_buffer(&buffer, &size, &most_records);
  if (!buffer)
    return;
  *(CUpti_ActivityKernel10 *)buffer =
      (CUpti_ActivityKernel10){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                               .name = symbol,
                               .start = 1,
                               .end = 1 + ns,
                               .gridX = (int)grid.x,
                               .gridY = (int)grid.y,
                               .gridZ = (int)grid.z,
                               .blockX = (int)block.x,
                               .blockY = (int)block.y,
                               .blockZ = (int)block.z};
  complete_buffer(NULL, 0, buffer, size, sizeof(CUpti_ActivityKernel10));
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity **record) {
  if (*record)
    return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = (CUpti_Activity *)buffer;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           void *userdata) {
  static char handle;
  *subscriber = (CUpti_SubscriberHandle)&handle;
  return fake_has("busy-cupti") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted) {
  request_buffer = funcBufferRequested;
  complete_buffer = funcBufferCompleted;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **str) {
  *str = "CUPTI_ERROR_UNKNOWN";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  return CUPTI_SUCCESS;
}
