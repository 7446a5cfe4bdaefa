// The facts of the GPU that is simulated: an H100 in its SXM form.
#ifndef WARPTALLY_CPU_DEVICE_H100_H
#define WARPTALLY_CPU_DEVICE_H100_H

#include <driver_types.h>
#include <stdbool.h>
#include <stdint.h>

#define H100_NAME "NVIDIA H100"

enum {
  H100_ARCHITECTURE = 90,
  H100_MULTIPROCESSORS = 132,
  H100_BLOCK_THREADS = 1024,
  H100_BLOCK_DEPTH = 64,
  H100_GRID_HEIGHT = 65535, // And its depth.
  H100_REGISTERS = 65536,
  H100_SHARED_BYTES = 48 << 10,
  H100_SHARED_BYTES_ON_REQUEST = 227 << 10,
  H100_PITCH_ALIGNMENT = 512,
  H100_GREATEST_PRIORITY = -5,
};

// False if there is no such attribute. The driver's attributes have the same numbers.
bool h100_attribute(int attribute, int *value);
void h100_properties(struct cudaDeviceProp *properties);

// The largest block of a kernel whose threads each have so many registers.
int h100_max_threads(int registers);
// How many blocks one multiprocessor holds.
int h100_occupancy(const struct cudaFuncAttributes *kernel, int threads, size_t dynamic_bytes);

#endif
