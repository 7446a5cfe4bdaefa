// Streams and events: the order in which work may run.
#ifndef WARPTALLY_CPU_DEVICE_STREAMS_H
#define WARPTALLY_CPU_DEVICE_STREAMS_H

#include "cpu/device/queue.h"

struct stream {
  uint64_t id;
  unsigned flags;
  int priority;
  bool was_polled;
  struct work *last;
  struct capture *capture;
  struct list frontier; // While it captures, the nodes that the next one will follow.
};

struct event {
  unsigned flags;
  bool was_polled;
  struct work *mark; // Null if it was never recorded, or last in a capture.
  uint64_t capture_id;
  struct list frontier;
};

struct stream *stream_create(unsigned flags, int priority);
void stream_destroy(struct stream *stream);
// Null if the handle is not valid. The null handle is the legacy stream.
struct stream *stream_find(cudaStream_t handle);
bool stream_is_legacy(const struct stream *stream);
// Finds a stream that is about to be given work, or fails as a capture demands.
cudaError_t stream_open(cudaStream_t handle, struct stream **stream);

// Puts work at the stream's end, after `also` too, without submitting it. The stream holds it.
struct work *stream_append(struct stream *stream, struct operation *operation, struct work *also);
// Queues or captures the operation, and takes over its reference in any case.
cudaError_t stream_submit(cudaStream_t handle, struct operation *operation, bool waits);
// Whether work that is given now would be queued, but not run at once.
bool stream_would_delay(cudaStream_t handle);
// Some work that a wait for the stream has to wait for, or null.
struct work *stream_unfinished(const struct stream *stream);
void stream_await(struct stream *stream);

struct event *event_create(unsigned flags);
struct event *event_find(cudaEvent_t handle);
void event_destroy(struct event *event);

void streams_reset(void);

#endif
