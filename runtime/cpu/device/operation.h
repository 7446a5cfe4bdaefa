// What a stream or a graph can be given to do. An operation never changes once it is in use, so
// graphs and the queue share it. Null stands for one that does nothing.
#ifndef WARPTALLY_CPU_DEVICE_OPERATION_H
#define WARPTALLY_CPU_DEVICE_OPERATION_H

#include "abi/abi.h"
#include <driver_types.h>
#include <stdbool.h>
#include <stddef.h>

enum operation_kind {
  OPERATION_LAUNCH,
  OPERATION_COPY,
  OPERATION_FILL,
  OPERATION_HOST_FUNCTION,
  OPERATION_CALLBACK, // Unlike a host function, it runs after a fault too.
  OPERATION_FREE,
  OPERATION_KEEP, // Does nothing, but a graph's allocation lasts as long as it does.
};

struct launch {
  const void *key; // The kernel, as the program gave it.
  struct wt_dim3 grid;
  struct wt_dim3 block;
  size_t shared_bytes;
  bool is_cooperative;
  void **arguments;
  // launch_describe fills these, and points `arguments` at its own copies.
  struct symbol *kernel;
  const void *parameters;
  uint32_t resident_blocks;
};

// One end of a transfer.
struct side {
  uint64_t address;
  uint64_t pitch;                                                       // From row to row.
  uint64_t slice;                                                       // From layer to layer.
  enum { SIDE_PAGEABLE, SIDE_PINNED, SIDE_MANAGED, SIDE_DEVICE } place; // Found out, not given.
};

struct transfer {
  struct side to;
  struct side from;
  struct cudaExtent extent; // Its width is in bytes.
  uint32_t pattern;         // What a fill repeats.
};

struct host_call {
  cudaHostFn_t function;
  void (*callback)(cudaStream_t stream, cudaError_t status, void *data);
  cudaStream_t stream;
  void *data;
};

struct operation {
  size_t references;
  enum operation_kind kind;
  void *storage; // Freed with it.
  union {
    struct launch launch;
    struct transfer transfer;
    struct host_call host;
    uint64_t freed; // By a free as it runs, and by a keep as it is released.
  };
};

// Copies the model, with one reference.
struct operation *operation_new(struct operation model);
struct operation *operation_retain(struct operation *operation);
void operation_release(struct operation *operation);

#endif
