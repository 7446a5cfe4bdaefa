// The work that the device has been given, and what each piece has to wait for.
//
// Nothing runs until it is wanted. Work is wanted as soon as it is submitted or, if work is
// deferred, once a wait needs it. Kernels run one at a time on threads of the queue, so that one
// that stalls can be left running beside the next.
#ifndef WARPTALLY_CPU_DEVICE_QUEUE_H
#define WARPTALLY_CPU_DEVICE_QUEUE_H

#include "cpu/device/collections.h"
#include "cpu/device/operation.h"
#include "cpu/simulator.h"

struct work;

// Takes over a reference to the operation, and gives the caller one to the work.
struct work *work_add(struct operation *operation, const struct list *needs);
// These three accept null, which is done.
void work_release(struct work *work);
// Makes `*holder` refer to the work instead.
void work_hold(struct work **holder, struct work *work);
bool work_is_done(const struct work *work);
uint64_t work_end_ns(const struct work *work);

// Unless work is deferred, runs this until it is done or can only wait.
void queue_submit(struct work *work);
// Has a host function run once all before it is done. The device stays locked meanwhile.
void queue_start(struct work *work);
void queue_await(struct work *work);
// Whether it is done. Deferred work is not at the first of two polls, and runs at the second.
bool queue_poll(struct work *work, bool *was_polled);
void queue_await_all(void);
// Runs everything until it is done or can only wait.
void queue_run_all(void);
// If any kernel is running, ends it and drops all work.
void queue_cancel_kernels(void);

bool queue_is_calling_host(void);
void queue_watch_launches(launch_watcher *notice);

#endif
