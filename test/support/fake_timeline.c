// CUPTI's records of calls and copies, for fake_cuda.h. All work is in one queue, and a call that
// waits for it moves CUPTI's clock ahead.
#include "fake_cuda.h"

#include "launch/collection.h"
#include "support/clock.h"
#include <cupti.h>
#include <string.h>

#define CUDART(name) CUPTI_RUNTIME_TRACE_CBID_##name
#define DRIVER(name) CUPTI_DRIVER_TRACE_CBID_##name

static const char *const cudart_names[CUPTI_RUNTIME_TRACE_CBID_SIZE] = {
    [CUDART(cudaFree_v3020)] = "cudaFree_v3020",
    [CUDART(cudaMemcpy_v3020)] = "cudaMemcpy_v3020",
    [CUDART(cudaLaunchKernel_v7000)] = "cudaLaunchKernel_v7000"};
static const char *const driver_names[CUPTI_DRIVER_TRACE_CBID_SIZE] = {
    [DRIVER(cuLaunchKernel)] = "cuLaunchKernel",
    [DRIVER(cuMemsetD8Async)] = "cuMemsetD8Async",
    [DRIVER(cuLaunchKernelEx)] = "cuLaunchKernelEx",
    [DRIVER(cuCtxSynchronize)] = "cuCtxSynchronize"};

static _Atomic bool is_cudart_enabled[CUPTI_RUNTIME_TRACE_CBID_SIZE];
static _Atomic bool is_driver_enabled[CUPTI_DRIVER_TRACE_CBID_SIZE];
static _Atomic uint64_t waited_ns;
static _Atomic uint64_t busy_until;
static _Thread_local uint64_t external_ids[8];
static _Thread_local size_t external_count;

static uint64_t now(void) {
  return monotonic_ns() + waited_ns;
}

static void record_call(CUpti_ActivityKind kind, uint32_t id, uint32_t correlation,
                        uint64_t start) {
  if (!(kind == CUPTI_ACTIVITY_KIND_RUNTIME ? is_cudart_enabled : is_driver_enabled)[id])
    return;
  if (external_count) {
    const CUpti_ActivityExternalCorrelation label = {
        CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION, CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM2,
        external_ids[external_count - 1], .correlationId = correlation};
    fake_add_record(&label, sizeof label);
  }
  const CUpti_ActivityAPI call = {
      kind, id, start, now(), .threadId = (uint32_t)gettid(), .correlationId = correlation};
  fake_add_record(&call, sizeof call);
}

uint64_t fake_record_launch(const char *symbol, uint32_t correlation, uint64_t ns) {
  if (!strcmp(symbol, COLLECTOR_SYMBOL) || !strncmp(symbol, WT_TWIN_PREFIX, strlen(WT_TWIN_PREFIX)))
    record_call(CUPTI_ACTIVITY_KIND_DRIVER, DRIVER(cuLaunchKernelEx), correlation, now());
  else
    record_call(CUPTI_ACTIVITY_KIND_RUNTIME, CUDART(cudaLaunchKernel_v7000), correlation, now());
  uint64_t start = now();
  start = start > busy_until ? start : busy_until;
  busy_until = start + ns;
  return start;
}

// A copy moves a byte a nanosecond, and its record comes before its call's.
void fake_record_waiting_call(uint32_t id, size_t copied_bytes) {
  uint32_t correlation = fake_call_back(0, NULL);
  uint64_t start = now();
  waited_ns += busy_until > start ? busy_until - start : 0;
  record_call(CUPTI_ACTIVITY_KIND_DRIVER, DRIVER(cuCtxSynchronize), correlation, start);
  if (copied_bytes) {
    CUpti_ActivityMemcpy6 copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                                  .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_HTOD,
                                  .srcKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE,
                                  .dstKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
                                  .bytes = copied_bytes,
                                  .start = now(),
                                  .correlationId = correlation};
    copy.end = copy.start + copied_bytes;
    waited_ns += copied_bytes;
    fake_add_record(&copy, sizeof copy);
  }
  record_call(CUPTI_ACTIVITY_KIND_RUNTIME, id, correlation, start);
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t cbid, const char **name) {
  if (domain == CUPTI_CB_DOMAIN_RUNTIME_API)
    *name = cbid < CUPTI_RUNTIME_TRACE_CBID_SIZE ? cudart_names[cbid] : NULL;
  else
    *name = cbid < CUPTI_DRIVER_TRACE_CBID_SIZE ? driver_names[cbid] : NULL;
  return *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityEnableRuntimeApi(CUpti_CallbackId cbid, uint8_t enable) {
  is_cudart_enabled[cbid] = enable;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnableDriverApi(CUpti_CallbackId cbid, uint8_t enable) {
  is_driver_enabled[cbid] = enable;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityPushExternalCorrelationId(CUpti_ExternalCorrelationKind kind,
                                                   uint64_t id) {
  external_ids[external_count++] = id;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityPopExternalCorrelationId(CUpti_ExternalCorrelationKind kind,
                                                  uint64_t *lastId) {
  *lastId = external_ids[--external_count];
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(uint64_t *timestamp) {
  *timestamp = now();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetStreamIdEx(CUcontext context, CUstream stream, uint8_t perThreadStream,
                               uint32_t *streamId) {
  *streamId = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSetThreadIdType(CUpti_ActivityThreadIdType type) {
  return CUPTI_SUCCESS;
}

CUptiResult
cuptiActivityConfigureUnifiedMemoryCounter(CUpti_ActivityUnifiedMemoryCounterConfig *config,
                                           uint32_t count) {
  return CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED;
}
