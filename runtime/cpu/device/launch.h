// Checks launches against the device's limits, and hands them to the executor.
#ifndef WARPTALLY_CPU_DEVICE_LAUNCH_H
#define WARPTALLY_CPU_DEVICE_LAUNCH_H

#include "cpu/device/operation.h"
#include "cpu/incident.h"

cudaError_t launch_describe(struct launch launch, struct operation **operation);
// Describes it and gives it to the stream.
cudaError_t launch_submit(struct launch launch, cudaStream_t stream);

// Runs the grid on this thread and others, with the device unlocked.
enum incident_kind launch_run(const struct launch *launch,
                              void (*stall)(void *context, bool is_stalled), void *context);

#endif
