// A line of the program together with the user's calls that led to it. Frames last, and two are
// equal if their addresses are. Unless noted, no lock is needed.
#ifndef WARPTALLY_HOOKS_FRAMES_H
#define WARPTALLY_HOOKS_FRAMES_H

#include "hooks/sites.h"

struct frame {
  struct frame *next;   // In its bucket.
  struct frame *caller; // Null if no hook saw a call.
  struct site *site;
  uint32_t depth;
  uint32_t id;                // Of its record; zero until that is written.
  _Atomic uint64_t last_step; // At which it last gave the GPU work.
  // What memory/ sums up for it, under the session's lock.
  struct provenance *origins;
  struct write_sums *writes;
  struct bad_frees *bad_frees;
};

// The innermost hooked call that this thread is in, or null.
const struct frame *frame_entered(void);

// The site as this thread has reached it, and as if from nowhere. Never null.
struct frame *frame_at(struct site *site);
struct frame *frame_alone(struct site *site);

// The line that an allocation is reported at: its own, or the one that calls its wrapper.
struct frame *frame_outside_wrappers(struct frame *frame);
// The frame or one of its callers: that in the innermost function which `other` was in too.
struct frame *frame_beside(struct frame *frame, const struct frame *other);
// Whether its line has run more often than the other's, by any way: in a loop, or in a helper.
bool frame_outruns(const struct frame *frame, const struct frame *other);

// Writes its record and its callers', if they are new. Call with the session locked, and between
// records. Null is passed over.
void frame_describe(struct frame *frame);
// Refers to a frame that has been described. Null is left out.
void record_frame(const char *key, const struct frame *frame);

#endif
