// A job's need from an earlier profile.
#ifndef WARPTALLY_QUEUE_PROFILED_H
#define WARPTALLY_QUEUE_PROFILED_H

#include "queue/job.h"
#include "support/map.h"

struct profiled {
  struct arena *arena;
  bool is_on_cpu;
  struct map by_command; // The paths of a folder's profiles.
  struct map by_path;    // Those that have been read.
};

// Returns null, or why the folder can't be used.
const char *index_profiles(struct profiled *profiled, const char *folder);

// Fills in the need from the profile that it names. Returns null, or why that can't be used.
const char *read_stated_profile(struct profiled *profiled, struct need *need);

// From the newest listed profile of the job's command that ended well and is no older than the
// program. Its source is unknown if there is none.
struct need find_profiled_need(struct profiled *profiled, const struct job *job);

#endif
