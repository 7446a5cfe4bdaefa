// The state of the one simulated device. Its lock guards all of this folder but memory.h,
// incidents.h, output.h and progress.h. It is let go during waits and while work runs.
#ifndef WARPTALLY_CPU_DEVICE_DEVICE_H
#define WARPTALLY_CPU_DEVICE_DEVICE_H

#include <driver_types.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define DEFAULT_HEAP_BYTES (8U << 20)

struct device {
  bool is_started;
  bool is_forked; // CUDA does not survive a fork.
  bool is_exiting;
  uint64_t resets;
  cudaError_t fault;  // Once it is set, queued work is dropped.
  cudaError_t sticky; // The fault, from when a wait has shown it to the program.
  _Atomic bool cancels_grids;
};

extern struct device device;

void device_lock(void);
void device_unlock(void);
bool device_is_locked_here(void);
// Waits for the condition, but not past the deadline unless that is zero.
void device_wait(pthread_cond_t *condition, uint64_t deadline_ns);

// Does nothing after the first call.
void device_start(void);
void device_fail(cudaError_t fault);
// What a wait of the program ends with: the kernels' output is due, and a fault becomes known.
cudaError_t device_report(void);
void device_reset(void);

#endif
