#include "cpu/device/streams.h"

#include "cpu/device/capture.h"
#include "cpu/device/device.h"
#include "cpu/device/options.h"
#include <stdlib.h>

static struct map streams;
static struct map events;
static uint64_t last_id = 1;
static struct stream legacy = {.id = 1};
static _Thread_local struct stream *per_thread;
// The last work of each blocking stream since the legacy stream's, each with a reference.
static struct list blocking_ends;

static struct stream *new_stream(unsigned flags, int priority) {
  struct stream *stream = allocate(sizeof *stream);
  *stream = (struct stream){.id = ++last_id, .flags = flags, .priority = priority};
  return stream;
}

struct stream *stream_create(unsigned flags, int priority) {
  struct stream *stream = new_stream(flags, priority);
  map_put(&streams, stream, stream);
  return stream;
}

void stream_destroy(struct stream *stream) {
  if (stream->capture)
    capture_leave(stream);
  map_remove(&streams, stream);
  work_release(stream->last);
  free(stream);
}

static void end_per_thread(void *stream) {
  if (device.is_forked)
    return;
  device_lock();
  stream_destroy(stream);
  per_thread = NULL;
  device_unlock();
}

static struct stream *begin_per_thread(void) {
  static pthread_key_t key;
  static bool has_key;
  has_key = has_key || !pthread_key_create(&key, end_per_thread);
  per_thread = new_stream(cudaStreamDefault, 0);
  if (has_key)
    pthread_setspecific(key, per_thread);
  return per_thread;
}

struct stream *stream_find(cudaStream_t handle) {
  if (!handle || handle == cudaStreamLegacy)
    return &legacy;
  if (handle != cudaStreamPerThread)
    return map_get(&streams, handle);
  return per_thread ? per_thread : begin_per_thread();
}

bool stream_is_legacy(const struct stream *stream) {
  return stream == &legacy;
}

cudaError_t stream_open(cudaStream_t handle, struct stream **stream) {
  *stream = stream_find(handle);
  if (!*stream)
    return cudaErrorInvalidResourceHandle;
  if (*stream == &legacy)
    return captures_refuse_legacy();
  return (*stream)->capture && (*stream)->capture->is_invalid ? cudaErrorStreamCaptureInvalidated
                                                              : cudaSuccess;
}

// Drops the ends that are done, and the one that is `superseded`, or else all.
static void prune_ends(const struct work *superseded, bool drops_all) {
  size_t kept = 0;
  for (size_t i = 0; i < blocking_ends.count; i++) {
    struct work *end = blocking_ends.items[i];
    if (drops_all || end == superseded || work_is_done(end))
      work_release(end);
    else
      blocking_ends.items[kept++] = end;
  }
  blocking_ends.count = kept;
}

struct work *stream_append(struct stream *stream, struct operation *operation, struct work *also) {
  bool is_blocking = stream != &legacy && !(stream->flags & cudaStreamNonBlocking);
  struct list needs = {0};
  list_add(&needs, stream->last);
  list_add(&needs, also);
  if (is_blocking)
    list_add(&needs, legacy.last);
  for (size_t i = 0; stream == &legacy && i < blocking_ends.count; i++)
    list_add(&needs, blocking_ends.items[i]);
  struct work *work = work_add(operation, &needs);
  list_clear(&needs);

  if (stream == &legacy || is_blocking)
    prune_ends(stream->last, !is_blocking);
  work_hold(&stream->last, work);
  if (is_blocking)
    list_add(&blocking_ends, work);
  else
    work_release(work);
  return stream->last;
}

cudaError_t stream_submit(cudaStream_t handle, struct operation *operation, bool waits) {
  struct stream *stream = NULL;
  cudaError_t error = stream_open(handle, &stream);
  if (error) {
    operation_release(operation);
    return error;
  }
  if (stream->capture) {
    capture_add(stream, operation);
    return cudaSuccess;
  }
  struct work *work = stream_append(stream, operation, NULL);
  if (!waits) {
    queue_submit(work);
    return cudaSuccess;
  }
  queue_await(work);
  return device_report();
}

struct work *stream_unfinished(const struct stream *stream) {
  if (!work_is_done(stream->last))
    return stream->last;
  for (size_t i = 0; stream == &legacy && i < blocking_ends.count; i++)
    if (!work_is_done(blocking_ends.items[i]))
      return blocking_ends.items[i];
  return NULL;
}

bool stream_would_delay(cudaStream_t handle) {
  const struct stream *stream = stream_find(handle);
  return stream && !stream->capture &&
         (options.defers_work || stream_unfinished(stream) || !work_is_done(legacy.last));
}

void stream_await(struct stream *stream) {
  queue_await(stream == &legacy ? stream_append(stream, NULL, NULL) : stream->last);
}

struct event *event_create(unsigned flags) {
  struct event *event = allocate(sizeof *event);
  event->flags = flags;
  map_put(&events, event, event);
  return event;
}

struct event *event_find(cudaEvent_t handle) {
  return map_get(&events, handle);
}

void event_destroy(struct event *event) {
  map_remove(&events, event);
  work_release(event->mark);
  list_clear(&event->frontier);
  free(event);
}

void streams_reset(void) {
  for (struct stream *stream; (stream = map_any(&streams));)
    stream_destroy(stream);
  for (struct event *event; (event = map_any(&events));)
    event_destroy(event);
}
