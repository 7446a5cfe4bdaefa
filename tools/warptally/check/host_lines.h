// The lines of host code that allocate or free, each paired with its like in the other run.
#ifndef WARPTALLY_CHECK_HOST_LINES_H
#define WARPTALLY_CHECK_HOST_LINES_H

#include "diff/steps.h"

struct leak {
  double count;
  double bytes;
};

struct host_line {
  struct place place;
  double count;
  double bytes;
  struct leak leaked;
  double bytes_at_peak;
  double idle_bytes; // Those of them that were not yet needed, or no longer.
  double refusals;
  enum match match;
  const struct host_line *partner; // In the other run; may be null.
  double taken_count;              // Of its leaks, those that have been found on other lines.
};

typedef LIST(struct host_line) host_lines;

void match_host_lines(const struct differ *differ, host_lines lines[SIDES]);
// The place must be that of one of them.
const struct host_line *find_host_line(host_lines lines, struct place place);

// An empty one if it has none.
static inline struct host_line partner_of(const struct host_line *line) {
  return line->partner ? *line->partner : (struct host_line){0};
}

#endif
