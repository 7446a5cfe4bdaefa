// CUPTI's records, for fake_cuda.h. A buffer is delivered when it is full or flushed, to whoever
// has registered last.
#include "fake_counters.h"

#include <cupti.h>
#include <pthread.h>
#include <string.h>

enum { RECORD_BYTES = sizeof(CUpti_ActivityKernel10) }; // The largest.

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;
static _Atomic bool is_paused;
static uint8_t *held;
static size_t held_bytes;
static size_t filled;
static _Thread_local bool is_delivering;

bool fake_is_delivering(void) {
  return is_delivering;
}

static void deliver(void) {
  is_delivering = true;
  if (held)
    complete_buffer(NULL, 0, held, held_bytes, filled);
  is_delivering = false;
  held = NULL;
  filled = 0;
}

void fake_add_record(const void *record, size_t bytes) {
  pthread_mutex_lock(&lock);
  if (filled + RECORD_BYTES > held_bytes)
    deliver();
  if (!held && request_buffer)
    request_buffer(&held, &held_bytes, &(size_t){0});
  if (held) {
    memcpy(held + filled, record, bytes);
    filled += RECORD_BYTES;
  }
  pthread_mutex_unlock(&lock);
}

void fake_record_activity(const char *symbol, struct wt_dim3 grid, struct wt_dim3 block,
                          unsigned ns) {
  uint32_t correlation = fake_call_back(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, NULL);
  fake_give_work((uint64_t)grid.x * grid.y * grid.z);
  uint64_t time = fake_has("slow") ? ns * 1000000000ULL : ns;
  uint64_t start = fake_record_launch(symbol, correlation, time);
  if (is_paused)
    return;
  const CUpti_ActivityKernel10 record = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                         .name = symbol,
                                         .correlationId = correlation,
                                         .start = start,
                                         .end = start + time,
                                         .gridX = (int)grid.x,
                                         .gridY = (int)grid.y,
                                         .gridZ = (int)grid.z,
                                         .blockX = (int)block.x,
                                         .blockY = (int)block.y,
                                         .blockZ = (int)block.z};
  fake_add_record(&record, sizeof record);
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity **record) {
  uint8_t *next = *record ? (uint8_t *)*record + RECORD_BYTES : buffer;
  if (next >= buffer + validBufferSizeBytes)
    return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = (CUpti_Activity *)next;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted) {
  if (!funcBufferRequested)
    cuptiActivityFlushAll(0);
  request_buffer = funcBufferRequested;
  complete_buffer = funcBufferCompleted;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **str) {
  *str = "CUPTI_ERROR_UNKNOWN";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute attr, size_t *valueSize,
                                      void *value) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  is_paused = true;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
    return kind == CUPTI_ACTIVITY_KIND_MEMCPY && fake_has("no-copies") ? CUPTI_ERROR_NOT_COMPATIBLE
                                                                       : CUPTI_SUCCESS;
  if (is_paused && (fake_sampled.is_on || fake_has("stay-paused")))
    return CUPTI_ERROR_UNKNOWN;
  is_paused = false;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  pthread_mutex_lock(&lock);
  deliver();
  pthread_mutex_unlock(&lock);
  return CUPTI_SUCCESS;
}
