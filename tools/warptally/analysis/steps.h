// The steps of build_report, one to a file.
#ifndef WARPTALLY_ANALYSIS_STEPS_H
#define WARPTALLY_ANALYSIS_STEPS_H

#include "analysis/report.h"

struct builder {
  struct arena *arena;
  struct report *report;
  struct map warnings;
  struct map kernels; // The report's, by the address of a profile's.
  bool has_incidents;
};

// kernels.c: adds the profiles' kernels to the report, with counts and times for all their
// launches.
void add_kernels(struct builder *builder, const struct profiles *profiles);
// The one that a profile's kernel was added to; null if none of its launches is recorded.
const struct kernel *reported_kernel(const struct builder *builder,
                                     const struct profile_kernel *recorded);

// parts.c: a kernel that has nothing but names.
struct profile_kernel *kernel_from_symbol(struct arena *arena, const char *symbol);

// incidents.c: call after add_kernels. `filter` applies to the findings, and may be null.
void add_incidents(struct builder *builder, const struct profiles *profiles, const regex_t *filter);

// calls.c
void add_to_sums(struct arena *arena, struct call_sums *sums, const struct calls *calls);
void add_memory_calls(struct builder *builder, const struct profile *profile);
void sort_sums(struct call_sums *sums);

// divergence.c: fills in `idle_lanes` and `instructions` of a kernel that has values.
void estimate_idle_lanes(struct arena *arena, struct kernel *kernel);

// lines.c: fills in `lines`, and adds the unmeasured sites.
void sum_lines(struct arena *arena, struct kernel *kernel);
struct traffic site_traffic(const struct kernel *kernel, const struct site *site);
void add_traffic(struct traffic *sum, struct traffic more);

// findings.c
void add_kernel_findings(struct builder *builder, const struct kernel *kernel);
void add_leak_findings(struct builder *builder);

// patterns.c: whether lane n has element n, whichever lanes are active.
bool is_consecutive(const struct site *site, const struct example *example);
// Words the evidence and the advice of a memory finding from an example request.
void explain_pattern(struct arena *arena, const struct site *site, const struct example *example,
                     struct finding *finding);

// warnings.c
void add_warning(struct builder *builder, struct warning warning);
void add_profile_warnings(struct builder *builder, const struct profile *profile);
void add_report_warnings(struct builder *builder);
void warn_if_nothing_counted(struct builder *builder);

#endif
