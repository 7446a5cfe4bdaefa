// Stream capture: work goes into a graph and not into the queue.
#ifndef WARPTALLY_CPU_DEVICE_CAPTURE_H
#define WARPTALLY_CPU_DEVICE_CAPTURE_H

#include "cpu/device/graph.h"
#include <pthread.h>

struct capture {
  uint64_t id;
  enum cudaStreamCaptureMode mode;
  pthread_t thread;
  bool is_invalid;
  struct graph *graph;
  struct list streams; // The one that began it comes first.
};

cudaError_t capture_begin(struct stream *stream, enum cudaStreamCaptureMode mode);
// Gives null on failure.
cudaError_t capture_end(struct stream *stream, struct graph **graph);
// These take over the operation's reference.
void capture_add(struct stream *stream, struct operation *operation);
void capture_add_node(struct stream *stream, enum cudaGraphNodeType type,
                      struct operation *operation);
// For a stream that is being destroyed.
void capture_leave(struct stream *stream);
// A wait for an event, where the stream or the event is part of a capture.
cudaError_t capture_wait(struct stream *stream, const struct event *event);
cudaError_t capture_status(cudaStream_t handle, enum cudaStreamCaptureStatus *status);
// Swaps `mode` with this thread's.
cudaError_t capture_exchange_mode(enum cudaStreamCaptureMode *mode);
void captures_reset(void);

// Each of these invalidates the captures that forbid a kind of call, and gives the call's error.
cudaError_t capture_refuse(struct capture *capture, cudaError_t error);
cudaError_t captures_refuse_legacy(void);
cudaError_t captures_refuse_device_wait(void);
// Allocations, frees and waits, as the modes of the captures and of this thread have it.
cudaError_t captures_refuse_unsafe(void);
// A look at an event from the host.
cudaError_t captures_refuse_event(const struct event *event);

#endif
