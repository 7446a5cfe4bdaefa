// The one model that every output of `diff` renders: two reports, paired and compared.
#ifndef WARPTALLY_DIFF_DIFF_H
#define WARPTALLY_DIFF_DIFF_H

#include "diff/change.h"

// Only waste makes a line better or worse. Its requests also follow the size of the input, and its
// stalls the rest of the kernel.
enum trend {
  TREND_NONE,
  TREND_BETTER,
  TREND_WORSE,
  TREND_MIXED,
  TREND_FEWER_REQUESTS,
  TREND_MORE_REQUESTS,
  TREND_OTHER_REQUESTS,
  TREND_FEWER_STALLS,
  TREND_MORE_STALLS,
  TREND_ADDED,
  TREND_REMOVED,
  TRENDS,
};

struct line_change {
  const struct place *places[SIDES]; // One is null for a line that was added or removed.
  enum match match;
  enum trend trend;
  bool is_side_effect; // Its requests or stalls only went the way of another line's waste.
  double weight;       // For ranking.
  changes rows;
};

enum pairing {
  BY_SYMBOL,
  BY_FILE,
  BY_SOURCE,
  BY_SIGNATURE,
  BY_NAME,
  BY_CHOICE,
  // Only `check` pairs by these two; see diff/relatives.h.
  BY_TEMPLATE,
  BY_LINES,
  PAIRINGS,
};

// What limits a comparison. The message is in our own words.
struct note {
  const char *code;
  const char *message;
};

typedef LIST(struct note) note_list;

struct kernel_pair {
  const struct kernel *kernels[SIDES];
  enum pairing pairing;
  struct change time;             // Of all launches.
  changes rows;                   // With that time, and then in the order of the table.
  LIST(struct line_change) lines; // Those whose waste changed first, and by how much.
  bool compares_lines;            // Both sides have counts, or enough samples.
  note_list notes;
};

// In the order in which they are shown.
enum fate {
  FATE_NEW,
  FATE_FIXED,
  FATE_SURFACED,  // Its line is no worse, but is now worth reporting.
  FATE_FADED,     // Its line is no better, but is no longer worth reporting.
  FATE_REMOVED,   // With its kernel.
  FATE_UNCHECKED, // The other run could not have found it.
  FATE_REMAINS,
  FATES,
};

struct finding_change {
  enum fate fate;
  const struct finding *findings[SIDES]; // One is null unless it remains.
};

struct diff {
  const char *paths[SIDES];
  const struct report *reports[SIDES];
  changes program;                             // Empty for two kernels of one run.
  LIST(struct kernel_pair) pairs;              // Those that changed most first.
  LIST(const struct kernel *) unpaired[SIDES]; // Removed, and added.
  LIST(struct finding_change) findings;
  note_list notes;
};

struct diff_options {
  const regex_t *filter;              // Keeps the kernels whose names it matches; may be null.
  const struct kernel *chosen[SIDES]; // If they are not null, the only two that are compared.
};

// Fills in the rest of a diff that has its paths and reports.
void build_diff(struct arena *arena, struct diff *diff, struct diff_options options);

// Of all its launches.
struct amount total_time(const struct kernel *kernel);
// The first file with a line that ran, the user's before a library's; or null.
const char *file_of_kernel(const struct kernel *kernel);

#endif
