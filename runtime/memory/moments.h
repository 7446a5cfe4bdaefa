// The order of the program's work. A step is a launch, a copy, a memset or an allocation. No lock
// is needed.
#ifndef WARPTALLY_MEMORY_MOMENTS_H
#define WARPTALLY_MEMORY_MOMENTS_H

#include "hooks/frames.h"

struct moment {
  uint64_t step;     // From 1.
  uint64_t launches; // So far; a replay or a library's call is one.
  uint64_t ns;
  struct frame *frame;
  uint64_t earlier_step; // At which that frame gave work before; zero if it has not.
  bool is_launch; // It is the last of those launches itself. A shared moment does not keep this.
};

// One that threads may store while others load it. Its fields may then be of different stores.
struct shared_moment {
  _Atomic uint64_t step;
  _Atomic uint64_t launches;
  _Atomic uint64_t ns;
  struct frame *_Atomic frame;
  _Atomic uint64_t earlier_step;
};

// Takes the next step.
struct moment moment_advance(struct frame *frame, bool is_launch);
// That of the latest step, but for its time and frame.
struct moment moment_now(struct frame *frame);
// Null before the first step.
struct frame *moment_latest_frame(void);

void moment_store(struct shared_moment *to, const struct moment *moment);
struct moment moment_load(const struct shared_moment *from);

#endif
