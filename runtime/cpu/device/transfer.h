// Copies and fills of up to three dimensions.
#ifndef WARPTALLY_CPU_DEVICE_TRANSFER_H
#define WARPTALLY_CPU_DEVICE_TRANSFER_H

#include "cpu/device/operation.h"
#include "cpu/incident.h"

struct transfer transfer_of_bytes(const void *to, const void *from, size_t bytes);
// For calls whose sides may be arrays or variables, which are known to be on the device.
bool direction_allows(enum cudaMemcpyKind direction, bool is_to_device, bool is_from_device);

// These check the transfer against the live regions. An empty one gives a null operation.
cudaError_t copy_describe(struct transfer copy, enum cudaMemcpyKind direction,
                          struct operation **operation);
cudaError_t fill_describe(struct transfer fill, struct operation **operation);

// These also give it to the stream, and wait where CUDA would. `is_async` tells which call it was.
cudaError_t copy_submit(struct transfer copy, enum cudaMemcpyKind direction, cudaStream_t stream,
                        bool is_async);
cudaError_t fill_submit(struct transfer fill, int byte, cudaStream_t stream, bool is_async);

// With the device unlocked. Fails if its memory has been freed since it was described.
enum incident_kind transfer_run(const struct operation *operation);

#endif
