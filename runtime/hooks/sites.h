// The lines of the program that make CUDA calls, and how often each did what.
// Unless noted, call with the session locked.
#ifndef WARPTALLY_HOOKS_SITES_H
#define WARPTALLY_HOOKS_SITES_H

#include "abi/abi.h"
#include <stdatomic.h>
#include <stdbool.h>

enum use_kind {
  USE_LAUNCH,        // The detail is the kernel's id, or 0 if the plugin never saw it.
  USE_FAILED_LAUNCH, // Likewise.
  USE_GRAPH_LAUNCH,  // Of a graph that may run kernels which the runtime does not know.
  USE_ALLOCATION,    // The detail is a memory_kind.
  USE_FREE,
  USE_COPY, // The detail is a cudaMemcpyKind.
};

enum memory_kind { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED, MEMORY_ARRAY };

// A copy of a wt_call_site, which outlives a library that is unloaded.
struct site {
  char *file; // Null if the line is unknown.
  char *path;
  char *text;
  uint32_t line;
  uint32_t column;
  uint32_t flags;
  struct use *uses;
  _Atomic uint64_t runs; // Threads that race may lose some.
};

static inline void site_note_run(struct site *site) {
  uint64_t runs = atomic_load_explicit(&site->runs, memory_order_relaxed);
  atomic_store_explicit(&site->runs, runs + 1, memory_order_relaxed);
}

struct use {
  struct use *next;
  struct use *next_at_site;
  const struct site *site;
  uint32_t id;
  enum use_kind kind;
  uint32_t detail;
  _Atomic uint64_t count; // Launches that pass add to it without the lock.
  uint64_t written_count;
  uint64_t bytes;
  // Allocations that have not been freed.
  uint64_t live_count;
  uint64_t live_bytes;
  bool has_changed;
};

// The user's line behind a call: its own or, in library code, the line that entered the library.
// Never null. These three need no lock.
struct site *site_of_call(struct wt_call_site *call);
// The same for a launch, whose line may have come with its <<<configuration>>>.
struct site *site_of_launch(struct wt_call_site *call);
void site_configure_launch(struct wt_call_site *call);

// Adds the place to the record that is being written.
void site_write(const struct site *site);

// Counts one call. Returns null if memory has run out.
struct use *site_count(struct site *site, enum use_kind kind, uint32_t detail, uint64_t bytes);

// Writes what has changed since the last time.
void sites_write(void);

#endif
