// The report's model of allocations' lifetimes.
#ifndef WARPTALLY_MEMORY_MEMORY_H
#define WARPTALLY_MEMORY_MEMORY_H

#include "analysis/report.h"
#include "profile/lifetimes.h"

// A profile may have chains of any length.
enum { MOST_CALLERS = 32 };

// One origin, over all processes.
struct lifetime_row {
  // Its tallies before ASPECT_AT_PEAK are summed. The others are of the fullest process.
  struct provenance origin;
  size_t order;       // Of first appearance, to break ties.
  size_t peak_number; // Of the process that those are of.
  bool is_judged;     // In every process.
};

// What a finding about lifetimes adds to any other. Frames may be null.
struct lifetime_facts {
  const struct host_frame *frame;
  const struct host_frame *call;         // CUDA's own, if the finding stands at a wrapper's caller.
  const struct host_frame *allocated_at; // If the finding stands elsewhere.
  const struct host_frame *frames[EXAMPLE_FRAMES];
  const char *early_free; // What the compiler made of it, or could; null if that is moot.
  bool needs_tracing;     // A run without --lifetimes might not find it.
};

// The allocations that a profile keeps singly.
struct span_chart {
  bool is_known;
  uint64_t count; // Of all allocations, kept or not.
  // No moment lies beyond these.
  uint64_t steps;
  uint64_t until_ns;
  LIST(struct span) list; // In order of allocation. None is judged whose uses may be out of sight.
};

struct memory {
  // Of the process that needs most as it is written.
  struct peaks peaks;
  struct held held;
  struct span_chart spans;
  size_t peak_number; // Counts the processes that have been that one.
  // Summed over processes.
  double byte_seconds;
  uint64_t released_early_bytes;
  bool is_judged; // The uses were seen in every process, so the next three are known.
  uint64_t late_bytes;
  uint64_t late_bytes_proved;
  double late_byte_seconds;
  bool is_traced;                   // In every process, twins told what they touched.
  LIST(struct lifetime_row *) rows; // By their bytes at the peak, and then by their bytes.
};

// Null, for no line, gives a place without a file.
struct place place_of_frame(const struct host_frame *frame);
// As "file:line".
const char *describe_frame(struct arena *arena, const struct host_frame *frame);
// The caller of `frame` that is in the function of `owner`; null if it has none.
const struct host_frame *caller_beside(const struct host_frame *frame,
                                       const struct host_frame *owner);
// As "file:line", and with that caller as "file:line (from file:line)".
const char *describe_frame_for(struct arena *arena, const struct host_frame *frame,
                               const struct host_frame *owner);
// Null for none.
const char *describe_doubt(enum doubt doubt);

// Late-freed bytes at the peak that no early free saw to, and the like.
static inline uint64_t unhandled_bytes(const struct lifetime_tally *tally) {
  return tally->bytes - tally->handled_bytes;
}

static inline bool is_capped(const struct held *held) {
  return held->changes > held->points.count;
}

#endif
