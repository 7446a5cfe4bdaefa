// The PTX executor, as the stand-in for cudart sees it. Every function is thread-safe.
#ifndef WARPTALLY_CPU_EXECUTOR_H
#define WARPTALLY_CPU_EXECUTOR_H

#include "abi/abi.h"
#include "cpu/incident.h"
#include <stddef.h>

enum { PROBLEM_BYTES = 256 };

// The PTX of one translation unit. It needs no terminator.
struct ptx_text {
  const char *bytes;
  size_t length;
};

struct module;
struct program; // A kernel and all that it calls, decoded.

// Reads and links the texts, which must outlive the module, and gives its variables their memory
// and first values. Returns null and fills `problem` on failure.
struct module *module_load(const struct ptx_text *texts, size_t count, char problem[PROBLEM_BYTES]);
// Frees its programs and variables too. None of its grids may be running.
void module_unload(struct module *module);

// Finds a global or constant variable.
bool module_find_variable(struct module *module, const char *name, uint64_t *address, size_t *size);
// Decodes the kernel the first time. Returns null and fills `problem` on failure. An instruction
// that is not supported is no failure until a thread reaches it.
const struct program *module_program(struct module *module, const char *name,
                                     char problem[PROBLEM_BYTES]);

struct parameter {
  uint32_t offset;
  uint32_t size;
};

struct program_facts {
  const char *symbol;
  uint32_t architecture; // Of the PTX, as 90 for sm_90.
  uint32_t parameter_count;
  const struct parameter *parameters;
  uint32_t parameter_bytes;
  uint32_t shared_bytes; // Static.
  uint32_t local_bytes;
  uint32_t constant_bytes;       // Of the whole module.
  uint32_t max_threads;          // From __launch_bounds__; zero if there are none.
  struct wt_dim3 required_block; // All zero if any shape will do.
  bool needs_cluster;
};

const struct program_facts *program_facts(const struct program *program);

// How a running grid talks to its owner. Any of the grid's threads may call these, one at a time.
// Each may be null.
struct grid_listener {
  void *context;
  // What the kernel printed: with printf or, if `is_error`, in a failed assertion.
  void (*print)(void *context, const char *text, size_t length, bool is_error);
  // Called as the grid ends: once for each instruction whose reads strayed, and then for the
  // incident that ended the launch, if one did.
  void (*incident)(void *context, const struct incident *incident);
  // Called about ten times a second.
  void (*progress)(void *context, uint64_t blocks_done, uint64_t blocks);
  // Called with true once every thread has for a while only polled memory, which the host or
  // another grid may have to change, and with false if the grid gets going again.
  void (*stall)(void *context, bool is_stalled);
};

// A launch whose shape and sizes are within the device's limits.
struct grid_request {
  const struct program *program;
  struct wt_dim3 grid;
  struct wt_dim3 block;
  const void *parameters; // Packed as program_facts says.
  uint32_t dynamic_shared_bytes;
  uint32_t resident_blocks; // The most that the GPU would hold at once; at least 1.
  uint32_t multiprocessors;
  uint32_t threads;   // The most CPU threads to use, the caller's included; at least 1.
  uint64_t workspace; // For a cooperative launch, the address of 8 zeroed bytes of device memory.
  const _Atomic bool *is_cancelled; // May be null. Once it is set, the grid ends where it is.
  struct grid_listener listener;
};

// Runs the whole grid. Returns the kind of incident that ended it early, or INCIDENT_NONE.
enum incident_kind grid_run(const struct grid_request *request);

#endif
