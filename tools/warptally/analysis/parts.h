// A profile's kernels, each joined with CUPTI's records of it.
#ifndef WARPTALLY_ANALYSIS_PARTS_H
#define WARPTALLY_ANALYSIS_PARTS_H

#include "analysis/steps.h"

// Launches of one shape, as the hooks and as CUPTI saw them. Either may have seen more: CUPTI sees
// graphs and files without hooks, and the hooks see what was still running at the end.
struct shape {
  const char *key;
  const struct group *group; // Null if only CUPTI saw them.
  struct timing timing;
};

// A kernel in one process.
struct part {
  const struct profile_kernel *recorded;
  bool is_foreign; // Known from CUPTI alone.
  bool has_namesake;
  bool may_be_in_graph; // The process launched a graph whose kernels the runtime did not know.
  LIST(struct shape *) shapes;
  struct map shapes_by_key;
  LIST(const struct calls *) launched_at;
};

struct parts {
  LIST(struct part *) list;
  struct map by_id;
  struct map by_symbol;
};

// The result lies in the builder's scratch arena.
struct parts join_parts(struct builder *builder, const struct profile *profile);

#endif
