// One library that stands in for cudart, the driver and CUPTI, so that programs built by the real
// pass can drive the real runtime where there is no GPU. It runs no kernel: a twin's launch sets
// each of its counters to the number of warps. Everything happens at once, and device memory is
// host memory.
//
// FAKE_CUDA lists what should go wrong, and `log` there prints each launch on stdout.
#ifndef WARPTALLY_TEST_FAKE_CUDA_H
#define WARPTALLY_TEST_FAKE_CUDA_H

#include "abi/abi.h"
#include <stdbool.h>
#include <stddef.h>

struct fake_function {
  const void *handle;
  const char *symbol;
  const char *image; // The cubin.
  int max_dynamic_shared;
};

bool fake_has(const char *option);
bool fake_is_twin(const struct fake_function *function);
// Returns whether the launch was valid.
bool fake_launch(const struct fake_function *function, struct wt_dim3 grid, struct wt_dim3 block,
                 size_t shared_bytes, void **arguments);
// A variable's bytes in a cubin, or null.
const char *fake_find_global(const char *image, const char *name, size_t *size);
// An id for a live allocation, or zero.
size_t fake_buffer_id(const void *address);
bool fake_is_capturing(void);
void fake_record_activity(const char *symbol, struct wt_dim3 grid, struct wt_dim3 block,
                          unsigned ns);

#endif
