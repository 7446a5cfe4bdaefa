#include "cpu/device/capture.h"

#include <stdlib.h>

static struct list captures;
static uint64_t last_id;
static _Thread_local enum cudaStreamCaptureMode thread_mode;

static void join(struct capture *capture, struct stream *stream) {
  stream->capture = capture;
  list_add(&capture->streams, stream);
}

cudaError_t capture_begin(struct stream *stream, enum cudaStreamCaptureMode mode) {
  if ((unsigned)mode > cudaStreamCaptureModeRelaxed)
    return cudaErrorInvalidValue;
  if (stream_is_legacy(stream))
    return cudaErrorStreamCaptureUnsupported;
  if (stream->capture)
    return cudaErrorIllegalState;
  struct capture *capture = allocate(sizeof *capture);
  *capture = (struct capture){
      .id = ++last_id, .mode = mode, .thread = pthread_self(), .graph = graph_create(GRAPH_LENT)};
  list_add(&captures, capture);
  join(capture, stream);
  return cudaSuccess;
}

static void set_free(struct stream *stream) {
  stream->capture = NULL;
  list_clear(&stream->frontier);
}

static void dissolve(struct capture *capture) {
  EACH(struct stream, stream, capture->streams)
    set_free(stream);
  if (capture->graph)
    graph_destroy(capture->graph);
  list_remove(&captures, capture);
  list_clear(&capture->streams);
  free(capture);
}

static bool is_this_threads(const struct capture *capture) {
  return pthread_equal(capture->thread, pthread_self());
}

cudaError_t capture_end(struct stream *stream, struct graph **graph) {
  struct capture *capture = stream->capture;
  *graph = NULL;
  if (!capture)
    return cudaErrorIllegalState;
  if (stream != capture->streams.items[0])
    return capture_refuse(capture, cudaErrorStreamCaptureUnmatched);
  cudaError_t error = cudaSuccess;
  if (capture->mode != cudaStreamCaptureModeRelaxed && !is_this_threads(capture)) {
    error = cudaErrorStreamCaptureWrongThread;
  } else if (capture->is_invalid) {
    error = cudaErrorStreamCaptureInvalidated;
  } else if (!graph_leads_to(capture->graph, &stream->frontier)) {
    error = cudaErrorStreamCaptureUnjoined;
  } else {
    *graph = capture->graph;
    capture->graph->role = GRAPH_PROGRAMS;
    capture->graph = NULL;
  }
  dissolve(capture);
  return error;
}

void capture_add(struct stream *stream, struct operation *operation) {
  static const enum cudaGraphNodeType types[] = {[OPERATION_LAUNCH] = cudaGraphNodeTypeKernel,
                                                 [OPERATION_COPY] = cudaGraphNodeTypeMemcpy,
                                                 [OPERATION_FILL] = cudaGraphNodeTypeMemset,
                                                 [OPERATION_HOST_FUNCTION] = cudaGraphNodeTypeHost};
  if (operation)
    capture_add_node(stream, types[operation->kind], operation);
}

void capture_add_node(struct stream *stream, enum cudaGraphNodeType type,
                      struct operation *operation) {
  struct node *node = node_add(stream->capture->graph, type, operation, &stream->frontier);
  stream->frontier.count = 0;
  list_add(&stream->frontier, node);
}

void capture_leave(struct stream *stream) {
  if (stream == stream->capture->streams.items[0]) {
    dissolve(stream->capture);
    return;
  }
  list_remove(&stream->capture->streams, stream);
  set_free(stream);
}

// Null if it has ended.
static struct capture *capture_of(const struct event *event) {
  EACH(struct capture, capture, captures)
    if (capture->id == event->capture_id)
      return capture;
  return NULL;
}

cudaError_t capture_wait(struct stream *stream, const struct event *event) {
  if (!event->capture_id)
    return event->mark ? capture_refuse(stream->capture, cudaErrorStreamCaptureIsolation)
                       : cudaSuccess;
  struct capture *capture = capture_of(event);
  if (!capture)
    return cudaErrorInvalidValue;
  if (stream_is_legacy(stream))
    return capture_refuse(capture, cudaErrorStreamCaptureImplicit);
  if (!stream->capture)
    join(capture, stream);
  if (stream->capture != capture)
    return capture_refuse(capture, capture_refuse(stream->capture, cudaErrorStreamCaptureMerge));
  list_merge(&stream->frontier, &event->frontier);
  return cudaSuccess;
}

static bool has_blocking_stream(const struct capture *capture) {
  EACH(struct stream, stream, capture->streams)
    if (!(stream->flags & cudaStreamNonBlocking))
      return true;
  return false;
}

cudaError_t capture_status(cudaStream_t handle, enum cudaStreamCaptureStatus *status) {
  const struct stream *stream = stream_find(handle);
  if (!stream)
    return cudaErrorInvalidResourceHandle;
  if (!status)
    return cudaErrorInvalidValue;
  EACH(struct capture, capture, captures)
    if (stream_is_legacy(stream) && has_blocking_stream(capture))
      return cudaErrorStreamCaptureImplicit;
  *status = cudaStreamCaptureStatusNone;
  if (stream->capture)
    *status = stream->capture->is_invalid ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive;
  return cudaSuccess;
}

cudaError_t capture_exchange_mode(enum cudaStreamCaptureMode *mode) {
  if (!mode || (unsigned)*mode > cudaStreamCaptureModeRelaxed)
    return cudaErrorInvalidValue;
  enum cudaStreamCaptureMode before = thread_mode;
  thread_mode = *mode;
  *mode = before;
  return cudaSuccess;
}

void captures_reset(void) {
  while (captures.count)
    dissolve(captures.items[0]);
}

cudaError_t capture_refuse(struct capture *capture, cudaError_t error) {
  capture->is_invalid = true;
  return error;
}

static cudaError_t refuse_where(bool (*forbids)(const struct capture *capture), cudaError_t error) {
  cudaError_t result = cudaSuccess;
  EACH(struct capture, capture, captures)
    if (!forbids || forbids(capture))
      result = capture_refuse(capture, error);
  return result;
}

cudaError_t captures_refuse_legacy(void) {
  return refuse_where(has_blocking_stream, cudaErrorStreamCaptureImplicit);
}

cudaError_t captures_refuse_device_wait(void) {
  return refuse_where(NULL, cudaErrorStreamCaptureUnsupported);
}

static bool forbids_unsafe_calls(const struct capture *capture) {
  if (thread_mode == cudaStreamCaptureModeRelaxed || capture->mode == cudaStreamCaptureModeRelaxed)
    return false;
  return is_this_threads(capture) || (thread_mode == cudaStreamCaptureModeGlobal &&
                                      capture->mode == cudaStreamCaptureModeGlobal);
}

cudaError_t captures_refuse_unsafe(void) {
  return refuse_where(forbids_unsafe_calls, cudaErrorStreamCaptureUnsupported);
}

cudaError_t captures_refuse_event(const struct event *event) {
  if (!event->capture_id)
    return captures_refuse_unsafe();
  struct capture *capture = capture_of(event);
  return capture ? capture_refuse(capture, cudaErrorCapturedEvent) : cudaErrorInvalidValue;
}
