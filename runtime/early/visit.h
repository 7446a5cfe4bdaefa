// Each hook's stay in the runtime: one lock for all state of early frees, and no trace left in the
// program's errno, its captures or its timeline.
#ifndef WARPTALLY_EARLY_VISIT_H
#define WARPTALLY_EARLY_VISIT_H

#include "backend/driver.h"

#define EARLY_FREE_VARIABLE "WARPTALLY_EARLY_FREE"

enum early_mode { EARLY_OFF, EARLY_ON, EARLY_EAGER };

struct visit {
  int program_errno;
  int cancellation;
  CUstreamCaptureMode capture_mode;
  uint64_t own_start;
};

// Opens the driver the first time. Returns false if there is none, or in a forked child; there is
// then nothing to end.
bool visit_begin(struct visit *visit);
// Also tells the program's callback of what was released.
void visit_end(const struct visit *visit);
// Between these two, other threads may visit.
void visit_pause(void);
void visit_resume(void);

// Known once a visit has begun.
enum early_mode early_mode(void);
bool early_is_sharing(void);

// Call within a visit.
void visit_count_release(uint64_t bytes);

void set_release_callback(void (*callback)(size_t, void *), void *context);

#endif
