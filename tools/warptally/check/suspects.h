// Waste that looks worse than the baseline's, and waste of the baseline that it may have come from.
#ifndef WARPTALLY_CHECK_SUSPECTS_H
#define WARPTALLY_CHECK_SUSPECTS_H

#include "check/edits.h"
#include "check/steps.h"
#include "diff/fingerprint.h"

// How many times its baseline a ratio must be.
#define LEAST_RISE 1.25
// Doubling the input can double a stride, or the range of a gather.
#define LEAST_RISE_WITH_INPUT 2.25
// Of a kernel's lanes.
#define LEAST_IDLE_RISE 0.10
#define LEAST_IDLE_RISE_WITH_INPUT 0.4

// The baseline's waste that is gone from its line.
struct vanished {
  const struct waste *waste;
  struct fingerprint print; // Of its line.
  bool is_taken;
};

typedef LIST(struct vanished *) vanished_list;

// One kernel of the run, and what it is held against.
struct bout {
  const struct kernel *kernels[SIDES]; // The old one is null for a new kernel.
  bool is_sibling;                     // They are different instances of a template.
  bool has_other_size;                 // Its launches have; for a new kernel, the run's input has.
  double scale;                        // How much more work the new input makes.
  vanished_list vanished;
  double costs[SIDES][WASTE_KINDS];
  const struct waste *old_worst[WASTE_KINDS];
};

struct suspect {
  struct bout *bout;
  const struct waste *waste;
  const struct waste *old;     // The same access in the baseline, or null.
  const struct line *old_line; // May be null.
  enum match match;            // Of its line.
};

// Whether the new waste is that many times the old, whichever way the samples are off.
static inline bool has_risen(const struct waste *new, const struct waste *old, double factor) {
  return least_of(new, new->fair) >= factor * most_of(old);
}

// regressions.c: whether it is further from its ideal only since its elements are narrower.
bool is_only_narrower(const struct bout *bout, const struct waste *new, const struct waste *old);
// moves.c: whether it is the baseline's waste in another place. It then takes that.
bool has_moved_here(const struct suspect *suspect, vanished_list *everywhere);
// verdicts.c: makes it a failure or an aside.
void judge_suspect(struct checker *checker, struct old_code *old_code,
                   const struct suspect *suspect);
// empty_lanes.c
void compare_blocks(struct checker *checker, struct old_code *old_code, const struct bout *bout);

#endif
