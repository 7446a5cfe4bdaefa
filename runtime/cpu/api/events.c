// Events. Their times are those of the simulation, and say nothing about a GPU.
#include "cpu/api/entry.h"
#include "cpu/device/capture.h"

ENTRY(cudaEventCreateWithFlags, (cudaEvent_t * handle, unsigned flags), (handle, flags)) {
  if (flags & ~(unsigned)(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess) ||
      (flags & cudaEventInterprocess && !(flags & cudaEventDisableTiming)))
    return cudaErrorInvalidValue;
  return GIVE(handle, (cudaEvent_t)event_create(flags));
}

ENTRY(cudaEventCreate, (cudaEvent_t * handle), (handle)) {
  return cudaEventCreateWithFlags_body(handle, cudaEventDefault);
}

ENTRY(cudaEventDestroy, (cudaEvent_t handle), (handle)) {
  struct event *event = event_find(handle);
  if (!event)
    return cudaErrorInvalidResourceHandle;
  event_destroy(event);
  return cudaSuccess;
}

// Records and waits have one flag, which makes the event a node of the graph being captured.
static cudaError_t open_for_event(cudaStream_t handle, const struct event *event, unsigned flags,
                                  struct stream **stream) {
  if (!event)
    return cudaErrorInvalidResourceHandle;
  cudaError_t error = flags > cudaEventRecordExternal ? cudaErrorInvalidValue
                                                      : stream_open(call_stream(handle), stream);
  if (error || !flags)
    return error;
  if ((*stream)->capture)
    stop_unsupported("capturing an external event");
  return cudaErrorIllegalState;
}

STREAM_ENTRY(cudaEventRecordWithFlags,
             (cudaEvent_t handle, cudaStream_t stream_handle, unsigned flags),
             (handle, stream_handle, flags)) {
  struct event *event = event_find(handle);
  struct stream *stream = NULL;
  cudaError_t error = open_for_event(stream_handle, event, flags, &stream);
  if (error)
    return error;
  list_clear(&event->frontier);
  list_merge(&event->frontier, &stream->frontier);
  event->capture_id = stream->capture ? stream->capture->id : 0;
  event->was_polled = false;
  work_hold(&event->mark, stream->capture ? NULL : stream_append(stream, NULL, NULL));
  if (event->mark)
    queue_submit(event->mark);
  return cudaSuccess;
}

STREAM_ENTRY(cudaEventRecord, (cudaEvent_t handle, cudaStream_t stream), (handle, stream)) {
  return cudaEventRecordWithFlags_body(handle, stream, cudaEventRecordDefault);
}

STREAM_ENTRY(cudaStreamWaitEvent, (cudaStream_t stream_handle, cudaEvent_t handle, unsigned flags),
             (stream_handle, handle, flags)) {
  const struct event *event = event_find(handle);
  struct stream *stream = NULL;
  cudaError_t error = open_for_event(stream_handle, event, flags, &stream);
  if (error)
    return error;
  if (stream->capture || event->capture_id)
    return capture_wait(stream, event);
  queue_submit(stream_append(stream, NULL, event->mark));
  return cudaSuccess;
}

static cudaError_t check_for_host(const struct event *event) {
  return event ? captures_refuse_event(event) : cudaErrorInvalidResourceHandle;
}

ENTRY(cudaEventSynchronize, (cudaEvent_t handle), (handle)) {
  const struct event *event = event_find(handle);
  cudaError_t error = check_for_host(event);
  if (error)
    return error;
  queue_await(event->mark);
  return device_report();
}

ENTRY(cudaEventQuery, (cudaEvent_t handle), (handle)) {
  struct event *event = event_find(handle);
  cudaError_t error = check_for_host(event);
  if (error)
    return error;
  return queue_poll(event->mark, &event->was_polled) ? device_report() : cudaErrorNotReady;
}

// Gives the time at which the event happened, or zero if it has yet to.
static cudaError_t time_of(cudaEvent_t handle, uint64_t *time_ns) {
  struct event *event = event_find(handle);
  if (event && event->capture_id)
    return captures_refuse_event(event);
  if (!event || !event->mark || event->flags & cudaEventDisableTiming)
    return cudaErrorInvalidResourceHandle;
  struct work *mark = NULL;
  work_hold(&mark, event->mark);
  queue_poll(mark, &event->was_polled);
  *time_ns = work_end_ns(mark);
  work_release(mark);
  return cudaSuccess;
}

ENTRY(cudaEventElapsedTime, (float *milliseconds, cudaEvent_t start, cudaEvent_t end),
      (milliseconds, start, end)) {
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  cudaError_t error = time_of(start, &start_ns);
  if (!error)
    error = time_of(end, &end_ns);
  if (error || !start_ns || !end_ns)
    return error ? error : cudaErrorNotReady;
  return GIVE(milliseconds, (float)((double)(int64_t)(end_ns - start_ns) / 1e6));
}
