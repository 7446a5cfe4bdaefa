// Streams and their captures.
#include "cpu/api/entry.h"
#include "cpu/device/capture.h"
#include "cpu/device/h100.h"

static struct stream *find(cudaStream_t handle) {
  return stream_find(call_stream(handle));
}

ENTRY(cudaStreamCreateWithPriority, (cudaStream_t * handle, unsigned flags, int priority),
      (handle, flags, priority)) {
  if (flags > cudaStreamNonBlocking)
    return cudaErrorInvalidValue;
  if (priority < H100_GREATEST_PRIORITY)
    priority = H100_GREATEST_PRIORITY;
  return GIVE(handle, (cudaStream_t)stream_create(flags, priority < 0 ? priority : 0));
}

ENTRY(cudaStreamCreateWithFlags, (cudaStream_t * handle, unsigned flags), (handle, flags)) {
  return cudaStreamCreateWithPriority_body(handle, flags, 0);
}

ENTRY(cudaStreamCreate, (cudaStream_t * handle), (handle)) {
  return cudaStreamCreateWithPriority_body(handle, cudaStreamDefault, 0);
}

ENTRY(cudaStreamDestroy, (cudaStream_t handle), (handle)) {
  struct stream *stream = find(handle);
  if (!stream || stream_is_legacy(stream) || handle == cudaStreamPerThread)
    return cudaErrorInvalidResourceHandle;
  stream_destroy(stream);
  return cudaSuccess;
}

STREAM_ENTRY(cudaStreamGetFlags, (cudaStream_t handle, unsigned *flags), (handle, flags)) {
  return find(handle) ? GIVE(flags, find(handle)->flags) : cudaErrorInvalidResourceHandle;
}

STREAM_ENTRY(cudaStreamGetPriority, (cudaStream_t handle, int *priority), (handle, priority)) {
  return find(handle) ? GIVE(priority, find(handle)->priority) : cudaErrorInvalidResourceHandle;
}

STREAM_ENTRY(cudaStreamGetId, (cudaStream_t handle, unsigned long long *id), (handle, id)) {
  return find(handle) ? GIVE(id, find(handle)->id) : cudaErrorInvalidResourceHandle;
}

STREAM_ENTRY(cudaStreamGetDevice, (cudaStream_t handle, int *number), (handle, number)) {
  return find(handle) ? GIVE(number, 0) : cudaErrorInvalidResourceHandle;
}

// For what no capture can hold.
static cudaError_t open_uncaptured(cudaStream_t handle, struct stream **stream) {
  cudaError_t error = stream_open(call_stream(handle), stream);
  return error || !(*stream)->capture
             ? error
             : capture_refuse((*stream)->capture, cudaErrorStreamCaptureUnsupported);
}

static cudaError_t open_for_wait(cudaStream_t handle, struct stream **stream) {
  cudaError_t error = open_uncaptured(handle, stream);
  return error ? error : captures_refuse_unsafe();
}

STREAM_ENTRY(cudaStreamSynchronize, (cudaStream_t handle), (handle)) {
  struct stream *stream = NULL;
  cudaError_t error = open_for_wait(handle, &stream);
  if (error)
    return error;
  stream_await(stream);
  return device_report();
}

STREAM_ENTRY(cudaStreamQuery, (cudaStream_t handle), (handle)) {
  struct stream *stream = NULL;
  cudaError_t error = open_for_wait(handle, &stream);
  if (error)
    return error;
  queue_poll(stream_unfinished(stream), &stream->was_polled);
  stream = find(handle);
  return stream && stream_unfinished(stream) ? cudaErrorNotReady : device_report();
}

STREAM_ENTRY(cudaLaunchHostFunc, (cudaStream_t handle, cudaHostFn_t function, void *data),
             (handle, function, data)) {
  const struct operation call = {.kind = OPERATION_HOST_FUNCTION,
                                 .host = {.function = function, .data = data}};
  return function ? stream_submit(call_stream(handle), operation_new(call), false)
                  : cudaErrorInvalidValue;
}

STREAM_ENTRY(cudaStreamAddCallback,
             (cudaStream_t handle, cudaStreamCallback_t callback, void *data, unsigned flags),
             (handle, callback, data, flags)) {
  const struct operation call = {.kind = OPERATION_CALLBACK,
                                 .host = {.callback = callback, .stream = handle, .data = data}};
  struct stream *stream = NULL;
  cudaError_t error = callback && !flags ? open_uncaptured(handle, &stream) : cudaErrorInvalidValue;
  return error ? error : stream_submit(call_stream(handle), operation_new(call), false);
}

STREAM_ENTRY(cudaStreamBeginCapture, (cudaStream_t handle, enum cudaStreamCaptureMode mode),
             (handle, mode)) {
  return find(handle) ? capture_begin(find(handle), mode) : cudaErrorInvalidResourceHandle;
}

STREAM_ENTRY(cudaStreamEndCapture, (cudaStream_t handle, cudaGraph_t *graph), (handle, graph)) {
  if (!find(handle))
    return cudaErrorInvalidResourceHandle;
  struct graph *captured = NULL;
  cudaError_t error = capture_end(find(handle), &captured);
  if (graph)
    *graph = (cudaGraph_t)captured;
  else if (captured)
    graph_destroy(captured);
  return error;
}

STREAM_ENTRY(cudaStreamIsCapturing, (cudaStream_t handle, enum cudaStreamCaptureStatus *status),
             (handle, status)) {
  return capture_status(call_stream(handle), status);
}

STREAM_ENTRY(cudaStreamGetCaptureInfo,
             (cudaStream_t handle, enum cudaStreamCaptureStatus *status, unsigned long long *id,
              cudaGraph_t *graph, const cudaGraphNode_t **needs, const cudaGraphEdgeData **edges,
              size_t *count),
             (handle, status, id, graph, needs, edges, count)) {
  cudaError_t error = capture_status(call_stream(handle), status);
  if (error || *status != cudaStreamCaptureStatusActive)
    return error;
  if (edges)
    stop_unsupported("asking cudaStreamGetCaptureInfo for edge data");
  const struct stream *stream = find(handle);
  GIVE_IF_ASKED(id, stream->capture->id);
  GIVE_IF_ASKED(graph, (cudaGraph_t)stream->capture->graph);
  GIVE_IF_ASKED(needs, (const cudaGraphNode_t *)stream->frontier.items);
  GIVE_IF_ASKED(count, stream->frontier.count);
  return cudaSuccess;
}

QUERY_ENTRY(cudaThreadExchangeStreamCaptureMode, (enum cudaStreamCaptureMode * mode), (mode)) {
  return capture_exchange_mode(mode);
}
