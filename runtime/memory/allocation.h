// One allocation, from its call until all that happened to it has been judged.
#ifndef WARPTALLY_MEMORY_ALLOCATION_H
#define WARPTALLY_MEMORY_ALLOCATION_H

#include "memory/moments.h"
#include <sys/queue.h>

enum allocator {
  ALLOCATOR_PLAIN,
  ALLOCATOR_PITCHED,
  ALLOCATOR_3D,
  ALLOCATOR_ASYNC,
  ALLOCATOR_ARRAY,
  ALLOCATOR_MANAGED,
  ALLOCATOR_PINNED,
};

static inline const char *allocator_name(enum allocator allocator) {
  static const char *const names[] = {"plain", "pitched", "3d",    "async",
                                      "array", "managed", "pinned"};
  return names[allocator];
}

// Work that may use buffers which it is not given. It is presumed to use those exposed to it.
enum reach {
  REACH_POINTERS,    // A kernel that follows pointers in memory, or has textures.
  REACH_LIBRARY,     // A library's kernel. Nothing is exposed to it, so it only raises doubt.
  REACH_LATER_CALLS, // A call to a library that keeps pointers.
  REACH_GRAPHS,      // A replay.
  REACH_ALL,         // Its buffers are unknown, so all are exposed.
  REACHES,
};

enum {
  REACHES_POINTERS = 1 << REACH_POINTERS,
  REACHES_LIBRARY = 1 << REACH_LIBRARY,
  REACHES_LATER_CALLS = 1 << REACH_LATER_CALLS,
  REACHES_GRAPHS = 1 << REACH_GRAPHS,
  REACHES_ALL = 1 << REACH_ALL,
  EXPOSED_FOR_GOOD = 1 << REACHES, // It may be used at any time, with no work to show for it.
  EXPOSED_TO_POLLING = EXPOSED_FOR_GOOD
                       << 1, // A kernel that still runs may read what is copied in.
};

// Between two uses, or before the first.
struct stretch {
  uint64_t from_step;
  uint64_t to_step;
  uint64_t from_ns;
  uint64_t to_ns;
  uint64_t launches; // That lie between.
  struct frame *from;
  struct frame *to;
  unsigned doubts; // The reaches of work between that may have used it after all.
};

// A write that nothing has read yet.
struct pending_write {
  struct frame *frame;      // Null if there is none.
  struct frame *use_before; // Null if it is the first.
  uint64_t step;
  uint64_t from;
  uint64_t to;
  uint64_t bytes;
};

// What memory/lifetimes.c knows. Launches change the atomic fields without the lock.
struct lifetime {
  LIST_ENTRY(allocation) link;
  bool is_open;
  struct moment born;
  struct moment first;       // Its step is zero until it is used.
  struct shared_moment last; // Likewise.
  _Atomic uint64_t births_at_last;
  _Atomic unsigned exposure; // To which reaches.
  uint64_t exposed_step;
  bool is_needed_from_birth; // Work before its first use is presumed to have used it.
  struct stretch wait;       // For its first use.
  uint64_t held_at_first;    // By the whole program.
  struct stretch rest;       // The longest between two.
  _Atomic uint64_t rest_to_beat;
  // Where it was used, if the uses tell.
  uint64_t lowest;
  uint64_t highest;
  _Atomic bool has_unplaced_use;
  bool has_touches;
  uint64_t argued_step; // At which it was last a traced launch's argument.
  uint64_t read_step;
  struct pending_write write;
  // Early frees. Steps are zero where there was none.
  uint64_t hinted_step;
  struct moment released;
  struct span *span; // Null unless memory/spans.c keeps one.
};

struct allocation {
  uint64_t id;
  // These belong to memory/index.c.
  _Atomic uint64_t address;
  _Atomic uint64_t end; // An array has only its handle, and so spans one byte.
  struct allocation *_Atomic below[2];

  _Atomic enum allocator allocator;
  uint64_t bytes;
  int device;
  unsigned long long buffer; // The driver's id, which is never reused; zero if it has none.
  struct use *use;
  struct provenance *origin;
  uint64_t step;
  bool is_live;     // As the program is written.
  bool is_released; // Early, so it has no address any more.
  bool is_proved;
  LIST_ENTRY(allocation) link;
  struct lifetime life;
};

static inline uint64_t span_of(const struct allocation *allocation) {
  return allocation->end - allocation->address;
}

// What its rows' pitch adds.
static inline uint64_t padding_of(const struct allocation *allocation) {
  return span_of(allocation) > allocation->bytes ? span_of(allocation) - allocation->bytes : 0;
}

// The host's own accesses to it are out of sight.
static inline bool is_host_visible(const struct allocation *allocation) {
  return allocation->allocator >= ALLOCATOR_MANAGED;
}

static inline uint64_t device_bytes_of(const struct allocation *allocation) {
  return allocation->allocator == ALLOCATOR_PINNED ? 0 : allocation->bytes;
}

#endif
