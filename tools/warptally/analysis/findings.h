// What the judges of each kind of finding share.
#ifndef WARPTALLY_ANALYSIS_FINDINGS_H
#define WARPTALLY_ANALYSIS_FINDINGS_H

#include "analysis/steps.h"

// The least that the excess must be, of the kernel's traffic in that space and of all its work.
#define LEAST_TRAFFIC_SHARE 0.05
#define LEAST_WORK_SHARE 0.01
#define LEAST_IDLE_SHARE 0.10
// For each warp that splits. Less is one lane storing a result, which can't be done better.
#define LEAST_IDLE_INSTRUCTIONS 8

struct totals {
  double transactions[SPACES];
  double atomic_lanes[SPACES];
  double cycles;
};

// Whether a count is more than one for each launch. One that is exactly that can be scaled to a
// little more, so its margin is allowed for, up to two for each launch.
static inline bool exceeds_launches(const struct kernel *kernel, size_t at) {
  uint64_t margin = kernel->margins ? kernel->margins[at] : 0;
  return kernel->values[at] >
         kernel->launches + (margin < kernel->launches ? margin : kernel->launches);
}

struct totals totals_of(const struct kernel *kernel);
bool is_wasteful(enum space space, struct traffic traffic);
// Whether a memory site's excess is no fault of its addresses.
bool is_excused(const struct kernel *kernel, const struct site *site);
bool is_bounds_check(const struct kernel *kernel, const struct site *site);

struct finding *add_finding(struct builder *builder, const char *kind, const struct kernel *kernel,
                            struct place place);
// As in "(88% of this kernel's global traffic)", which must not claim what was not measured.
const char *describe_share(struct arena *arena, const struct kernel *kernel, double part,
                           double whole, enum space space, const char *of);

// contention.c
bool is_contended(struct traffic traffic);
void judge_atomics(struct builder *builder, const struct kernel *kernel, const struct line *line,
                   enum space space, const struct totals *totals);

#endif
