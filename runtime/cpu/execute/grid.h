// A running grid: its blocks, and the CPU threads that work on them.
#ifndef WARPTALLY_CPU_EXECUTE_GRID_H
#define WARPTALLY_CPU_EXECUTE_GRID_H

#include "cpu/device/memory.h"
#include "cpu/execute/warp.h"
#include <pthread.h>
#include <stdatomic.h>

enum { MOST_THREADS = 1024, WIDEST_ACCESS = 32 };

struct barrier {
  uint32_t expected; // Warps; zero for all that have not exited.
  uint32_t warps;    // That have arrived.
  uint32_t waiting;  // A mask of those that wait.
  uint32_t threads_for;
  uint32_t threads_against;
};

enum block_state { BLOCK_BUSY, BLOCK_SPINNING, BLOCK_DONE, BLOCK_FAILED };

struct block {
  struct block *next;
  uint64_t number;
  struct wt_dim3 index;
  char *shared;        // From address zero.
  uint32_t live_warps; // Masks.
  uint32_t ready_warps;
  uint32_t started_warps;
  struct barrier barriers[BARRIERS];
  struct warp warps[];
};

enum { KNOWN_REGIONS = 16, HINTS = 256 };

struct worker {
  alignas(CACHE_LINE_BYTES) struct grid *grid;
  uint32_t index;
  pthread_t thread;
  struct block *blocks; // More than one only while they wait for one another.
  struct block *spare_blocks;
  struct frame **spare_frames; // For each function.
  bool is_idle;                // It spins, or has finished.
  struct stray_reads *stray_reads;
  // Since when it has seen no block end, and how many had by then.
  uint64_t haul_since;
  uint64_t done_before_haul;

  // Live regions that its accesses have found, and for each op a guess at which it wants.
  uint64_t generation;
  struct region regions[KNOWN_REGIONS];
  uint32_t next_region;
  uint8_t hints[HINTS];
  // Ops, by the same hash, at which lanes have waited for others of their warp before.
  const struct op *impatient[HINTS];
  alignas(WIDEST_ACCESS) char stray_values[LANES][WIDEST_ACCESS]; // Of the latest read.
};

struct stray_reads {
  struct stray_reads *next;
  const struct op *op;
  uint64_t block; // The earliest, which the incident describes.
  struct incident incident;
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): threads write to lines of their own.
struct grid {
  const struct grid_request *request;
  const struct program *program;
  uint64_t blocks;
  uint64_t blocks_in_budget; // As many as may be held at once for the sake of speed.
  uint32_t threads;          // In a block.
  uint32_t warps;
  uint32_t shared_begin;
  uint32_t shared_end;
  char *parameters;
  uint32_t thread_index[3][MOST_THREADS];

  alignas(CACHE_LINE_BYTES) _Atomic uint64_t blocks_started;
  _Atomic uint64_t blocks_done;
  alignas(CACHE_LINE_BYTES) _Atomic bool has_failed;
  // Its blocks may wait for later ones, so none holds back for earlier ones.
  _Atomic bool is_unordered;
  _Atomic uint64_t longest_wait; // That led to more blocks; later ones need not be sat out.
  _Atomic uint32_t busy_workers;
  _Atomic uint64_t idle_since; // When the last of those began to spin.

  pthread_mutex_t lock; // Over the rest, and over calls to the listener.
  _Atomic bool is_stalled;
  struct incident failure;
  struct stray_reads *stray_reads;
};

ALWAYS_INLINE uint32_t hint_for(const struct op *op) {
  return (uint32_t)((uintptr_t)op / sizeof *op % HINTS);
}

// Null if memory has run out.
struct block *block_start(struct worker *worker, uint64_t number);
// Gives each warp that can run a turn, or several.
enum block_state block_run(struct block *block);
// Makes it spare, in whatever state it is.
void block_retire(struct worker *worker, struct block *block);
// Gives its blocks a turn, and starts others as needed. False once it has nothing more to do.
bool worker_step(struct worker *worker);
void worker_release(struct worker *worker);
// Holds the calling thread until the blocks before this one have ended, unless they seem not to.
void await_earlier_blocks(struct grid *grid, uint64_t number);

// Ends the launch, at an op of the running frame.
__attribute__((format(printf, 5, 6))) const struct op *fault(struct warp *warp, const struct op *op,
                                                             uint32_t lane, enum incident_kind kind,
                                                             const char *format, ...);
// The same for an incident that has only its kind, its text and its region.
const struct op *fault_with(struct warp *warp, const struct op *op, uint32_t lane,
                            struct incident *incident);
#define NO_MEMORY "the host has too little memory left to run this kernel"
void fail_for_memory(struct grid *grid);
// Counts the lanes. For an op's first, returns the incident for the caller to say what happened.
struct incident *note_stray_reads(struct warp *warp, const struct op *op, uint32_t lanes);
void hand_in_stray_reads(struct worker *worker);
void report_incidents(struct grid *grid);

void grid_print(struct grid *grid, const char *text, size_t length, bool is_error);

#endif
