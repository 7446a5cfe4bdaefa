// What one allocation's lifetime adds to the sums of its origin. The command decides what of that
// is worth a finding. Call with the session locked.
#ifndef WARPTALLY_MEMORY_JUDGING_H
#define WARPTALLY_MEMORY_JUDGING_H

#include "memory/lifetimes.h"
#include "memory/origins.h"
#include "memory/peaks.h"

// As the program is written, and so far.
struct peak {
  uint64_t bytes;
  struct moment moment;
};

// What is known as a lifetime ends.
struct hindsight {
  struct moment moment;
  struct end end;
  struct peak peak;
  uint64_t births; // The bytes that have had their first use.
};

// Presumed or not. Its step is zero if it has had none.
struct moment last_use_of(const struct lifetime *life, bool *is_presumed);

// With the uses that are presumed. One that is exposed for good is needed up to `end_step`.
struct need need_of(const struct allocation *allocation, uint64_t end_step);

void judge_lifetime(const struct allocation *allocation, const struct hindsight *hindsight,
                    struct sums *sums);

#endif
