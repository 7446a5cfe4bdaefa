#include "cpu/device/device.h"

#include "cpu/device/allocations.h"
#include "cpu/device/binaries.h"
#include "cpu/device/capture.h"
#include "cpu/device/options.h"
#include "cpu/device/output.h"
#include "cpu/device/stopping.h"
#include "support/clock.h"
#include <stdlib.h>
#include <time.h>

struct device device;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool is_locked_here;

void device_lock(void) {
  pthread_mutex_lock(&lock);
  is_locked_here = true;
}

void device_unlock(void) {
  is_locked_here = false;
  pthread_mutex_unlock(&lock);
}

bool device_is_locked_here(void) {
  return is_locked_here;
}

void device_wait(pthread_cond_t *condition, uint64_t deadline_ns) {
  struct timespec deadline = timespec_of(deadline_ns);
  if (deadline_ns)
    pthread_cond_clockwait(condition, &lock, CLOCK_MONOTONIC, &deadline);
  else
    pthread_cond_wait(condition, &lock);
}

// Static destructors may still use the device afterwards. A thread that holds the lock got here
// from a signal handler.
static void leave_process(void) {
  if (device.is_forked || is_locked_here)
    return;
  device_lock();
  device.is_exiting = true;
  queue_cancel_kernels();
  device_unlock();
  stop_if_stopping();
  output_flush();
}

static void enter_child(void) {
  pthread_mutex_init(&lock, NULL);
  device.is_forked = true;
}

void device_start(void) {
  if (device.is_started)
    return;
  device.is_started = true;
  options_load();
  memory_configure(options.memory_bytes, options.reuses_addresses);
  memory_limit_heap(DEFAULT_HEAP_BYTES);
  if (atexit(leave_process) || pthread_atfork(NULL, NULL, enter_child))
    stop_for_memory();
}

void device_fail(cudaError_t fault) {
  if (!device.fault)
    device.fault = fault;
  device.cancels_grids = true;
}

cudaError_t device_report(void) {
  device_unlock();
  output_flush();
  device_lock();
  device.sticky = device.fault;
  return device.sticky;
}

void device_reset(void) {
  queue_run_all();
  queue_cancel_kernels();
  // As on a GPU, a process whose kernel has faulted gets no second context.
  if (device_report())
    device.fault = device.sticky = cudaErrorDevicesUnavailable;
  captures_reset();
  graphs_reset();
  streams_reset();
  allocations_reset();
  binaries_reset();
  memory_reset();
  memory_limit_heap(DEFAULT_HEAP_BYTES);
  device.resets++;
}
