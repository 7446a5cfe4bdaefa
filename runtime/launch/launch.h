// One launch of one kernel, by any of cudart's calls: its twin or the untouched kernel.
#ifndef WARPTALLY_LAUNCH_LAUNCH_H
#define WARPTALLY_LAUNCH_LAUNCH_H

#include "cupti/tags.h"
#include "hooks/sites.h"
#include "launch/slots.h"

struct launch {
  // What the program asked for.
  const void *key; // A stub or a cudaKernel_t.
  struct geometry geometry;
  void **arguments;
  CUstream stream;
  CUlaunchAttribute *attributes;
  unsigned attribute_count;
  struct wt_call_site *call;
  bool may_be_configured; // By <<<...>>>, whose line it then takes.
  // What the runtime made of it.
  int program_errno;
  struct site *site;
  struct kernel *kernel;
  struct group *group;
  struct use *passed_at; // Set if it was enrolled without the lock.
  bool is_untimed;
  bool is_captured;
  enum skip skip;
  CUfunction twin;
  struct slot *slot;       // Set if the twin is to run.
  struct account *account; // Of its touches.
  struct namesake tag;     // Its `runs` are zero unless one is needed.
};

// Returns whether the twin is on its way. If not, nothing has happened that the program can see,
// and the caller makes the program's own call. Call both without the lock.
bool launch_begin(struct launch *launch);
// Returns `status`.
int launch_end(struct launch *launch, int status);

#endif
