// The steps that build the model of lifetimes and its findings, one to a file.
#ifndef WARPTALLY_MEMORY_STEPS_H
#define WARPTALLY_MEMORY_STEPS_H

#include "analysis/steps.h"
#include "memory/memory.h"

enum fault {
  FAULT_DEAD_AT_PEAK,
  FAULT_CROWDING,
  FAULT_LONG_DEAD,
  FAULT_UNBORN_AT_PEAK,
  FAULT_LONG_UNBORN,
  FAULT_UNUSED,
  FAULT_IDLE,
  FAULT_OVERSIZED,
  FAULT_DEAD_WRITE,
  FAULT_BAD_FREE,
};

// A finding before it has words, which need the files' labels.
struct suspicion {
  enum fault fault;
  uint64_t bytes; // At stake.
  enum doubt doubt;
  struct peaks peaks;  // Of its process.
  size_t processes;    // That have it. The rest is of the one with the most at stake.
  size_t last_process; // The number of the latest of them.
  const struct host_frame *frame;
  union {
    struct {
      const struct host_frame *call;
      const char *verdict;
      bool is_proved;
      uint64_t allocations; // That its origin made.
      struct lifetime_tally tally;
    };
    struct dead_writes writes;
    struct bad_frees bad_frees;
  };
};

struct inquiry {
  struct map rows;
  struct map suspicions_by_key;
  LIST(struct suspicion *) suspicions;
  LIST(struct span) span_room;
};

// How much of a process's uses the hooks saw.
struct sight {
  bool is_blind;    // Too little to judge by.
  enum doubt doubt; // That applies to everything.
};

// spans.c: in place of those of any earlier process.
void adopt_spans(struct builder *builder, const struct lifetimes *lifetimes, struct sight sight);

// suspicions.c
void add_suspicions(struct builder *builder, const struct lifetimes *lifetimes, struct sight sight);

// wording.c
const char *kind_of_fault(const struct suspicion *suspicion);
void word_suspicion(struct builder *builder, const struct suspicion *suspicion);
// Adds the last use of what an origin leaked, and where to free it.
void explain_leak(struct arena *arena, struct finding *leak, const struct provenance *origin);

#endif
