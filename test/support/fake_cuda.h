// One library that stands in for cudart, the driver and CUPTI, so that programs built by the real
// pass can drive the real runtime where there is no GPU. It runs no kernel: a twin's launch sets
// each of its counters to the number of warps. Everything happens at once, and device memory is
// host memory.
//
// It has several devices, and aborts if a launch mixes their functions or memory. FAKE_CUDA lists
// what should go wrong; `log` there prints each launch on stdout, `loads` each look-up of a twin,
// with `late` the last device makes its copies only when the program waits for it, and with
// `by-block` a kernel takes a nanosecond for each block. With `slow` it takes that many seconds, on
// CUPTI's clock alone. A capture is of all streams but, with `non-blocking`, the legacy one.
#ifndef WARPTALLY_TEST_FAKE_CUDA_H
#define WARPTALLY_TEST_FAKE_CUDA_H

#include "abi/abi.h"
#include <stdbool.h>
#include <stddef.h>

enum { FAKE_DEVICES = 3 };

// Gives a result and succeeds.
#define GIVE(place, value) (*(place) = (value), CUDA_SUCCESS)

// A kernel on one device.
struct fake_function {
  const void *handle;
  const char *symbol;
  const char *image; // The cubin.
  int max_dynamic_shared;
  int device;
};

// A device's context, which gets a new id at each reset.
struct fake_context {
  unsigned long long id;
};

extern struct fake_context fake_contexts[FAKE_DEVICES];
extern _Thread_local int fake_device;

// Whether the driver gave out this address in the calling thread's context.
bool fake_is_driver_memory(const void *address);
void fake_make_late_copies(void);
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
// Tells CUPTI's subscriber of a call to the driver, if it asked. Returns the call's correlation id.
uint32_t fake_call_back(uint32_t id, const void *parameters);
// Takes the time of a call that gives the device work.
void fake_give_work(uint64_t blocks);
void fake_record_activity(const char *symbol, struct wt_dim3 grid, struct wt_dim3 block,
                          unsigned ns);

// CUPTI's records of one of cudart's calls, which waits for all kernels and may then copy.
void fake_record_waiting_call(uint32_t id, size_t copied_bytes);
// The same for a launch. It gives the time at which the kernel starts.
uint64_t fake_record_launch(const char *symbol, uint32_t correlation, uint64_t ns);
void fake_add_record(const void *record, size_t bytes);
// Whether this thread is doing what the real CUPTI leaves to one of its own.
bool fake_is_delivering(void);

#endif
