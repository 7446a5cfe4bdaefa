// A profile's records of allocations' lifetimes. docs/profile-format.md says what the fields mean.
// Frames and names are the catalog's.
#ifndef WARPTALLY_PROFILE_LIFETIMES_H
#define WARPTALLY_PROFILE_LIFETIMES_H

#include "profile/lifetime_format.h"
#include "profile/profile.h"
#include "support/need.h"

// A line of host code, with the user's calls that led to it.
struct host_frame {
  const struct file *file; // Null if the line is unknown.
  uint32_t line;
  uint32_t column;
  const char *text;
  const struct host_frame *caller;
};

// Why a buffer may have been used where no use was seen. The last two are the command's own.
enum doubt { DOUBT_NONE, DOUBT_POINTERS, DOUBT_LIBRARY, DOUBT_NO_CUPTI, DOUBT_OTHER_CODE };

// One allocation that stands for a tally.
struct specimen {
  uint64_t bytes;
  uint64_t launches;
  uint64_t used_bytes;
  const struct host_frame *frames[EXAMPLE_FRAMES];
  bool is_repeated;
  bool is_before_repeated;
  bool is_presumed;
  bool is_hidden;
};

struct lifetime_tally {
  uint64_t count;
  uint64_t bytes;
  uint64_t handled_bytes;
  uint64_t proved_bytes;
  uint64_t first_step;
  double byte_launches;
  double byte_seconds;
  enum doubt doubt;
  struct specimen example;
};

// The allocations that one frame made in one way.
struct provenance {
  const struct host_frame *frame; // Where they are reported.
  const struct host_frame *call;  // CUDA's; that frame, or one below it.
  const char *allocator;
  const char *verdict; // The compiler's, or null.
  bool is_proved;
  uint64_t padding_bytes;
  struct lifetime_tally tallies[ASPECTS];
};

struct dead_writes {
  const struct host_frame *frame;
  bool is_kernel;
  uint64_t bytes; // Of all its writes.
  uint64_t dead_count;
  uint64_t dead_bytes;
  enum doubt doubt;
  // These may be null.
  const struct host_frame *allocated_at;
  const struct host_frame *overwritten_at;
  const struct host_frame *freed_at;
  const struct host_frame *free_after;
  bool is_repeated; // The line to free after runs again.
  bool is_shared;   // Other calls lead to its line too.
};

enum refusal { REFUSAL_DOUBLE, REFUSAL_INTERIOR, REFUSAL_MISMATCHED, REFUSAL_UNKNOWN };

struct bad_frees {
  const struct host_frame *frame;
  enum refusal reason;
  uint64_t count;
  uint64_t bytes;
  // These may be null.
  const struct host_frame *allocated_at;
  const struct host_frame *freed_at;
};

struct held_point {
  uint64_t ns;
  uint64_t bytes;
  uint64_t most_bytes;
};

struct held {
  bool is_known;
  uint64_t until_ns;
  double byte_seconds;
  uint64_t released_early_bytes;
  uint64_t padding_bytes;
  bool has_slack;
  uint64_t slack_bytes;
  uint64_t changes;
  LIST(struct held_point) points;
  struct need_curve *need; // Null if the profile has none.
};

struct peaks {
  bool is_known;
  uint64_t as_written;
  bool has_lower;
  uint64_t frees_moved;
  uint64_t allocations_moved;
  uint64_t busiest_step;
  const struct host_frame *frame; // May be null.
  uint64_t launches;
  bool has_unknown_work;
  bool has_streams;
  bool is_traced;
  enum doubt doubt;
};

struct span_mark {
  uint64_t step; // Zero if there was no such moment.
  uint64_t ns;
  const struct host_frame *frame; // May be null, but for the allocation's.
};

// One allocation. Its moments are in order, and uses and rests have both their ends.
struct span {
  uint64_t id;
  const char *allocator;
  uint64_t bytes;
  struct span_mark moments[SPAN_MOMENTS];
  enum doubt doubt;
  bool is_judged;
  bool is_hidden;
  bool is_first_presumed;
  bool is_last_presumed;
};

struct spans {
  bool is_known;
  uint64_t count; // Of all allocations, kept or not.
  uint64_t steps;
  LIST(struct span *) list;
};

struct lifetimes {
  struct held held;
  struct peaks peaks;
  struct spans spans;
  LIST(struct provenance *) origins;
  LIST(struct dead_writes *) writes;
  LIST(struct bad_frees *) bad_frees;
};

#endif
