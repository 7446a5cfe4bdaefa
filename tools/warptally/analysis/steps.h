// The steps of build_report, one to a file. Those that take a profile are called for each in turn,
// and may keep only what is the catalog's.
#ifndef WARPTALLY_ANALYSIS_STEPS_H
#define WARPTALLY_ANALYSIS_STEPS_H

#include "analysis/report.h"
#include "profile/catalog.h"
#include "support/compare.h"

// Each step keeps its own state behind one of these pointers.
struct builder {
  struct arena *arena;
  struct arena *scratch; // Released with the profile that is being added.
  struct report *report;
  struct report_options options;
  struct catalog catalog;
  struct map warnings;
  struct map names; // Of kernels, by symbol.
  struct census *census;
  struct builds *builds;
  struct merger *merger;
  struct tally *tally;
  struct gatherer *gatherer;
  struct store *store;
  struct inquiry *inquiry;
  bool lacks_lifetimes; // Some profile has allocations, and is older than those.
};

// A sum stops at the largest number that JSON readers take.
static inline void add_capped(uint64_t *sum, uint64_t more) {
  if (__builtin_add_overflow(*sum, more, sum) || *sum > INT64_MAX)
    *sum = INT64_MAX;
}

static inline int descending(double left, double right) {
  return (left < right) - (left > right);
}

// processes.c: names the run, lists its processes and devices, and warns of how each ended.
void begin_processes(struct builder *builder);
void add_process(struct builder *builder, const struct profile *profile);
void finish_processes(struct builder *builder);

// builds.c: warns of profiles that are not of one build.
void begin_builds(struct builder *builder);
void check_build(struct builder *builder, const struct profile *profile);

// ranks.c
struct load {
  bool has[MEASURES];
  double amount[MEASURES];
  bool time_is_estimate;
  bool time_has_probes;
};
void begin_ranks(struct builder *builder);
void enter_rank(struct builder *builder, const struct profile *profile);
// What a kernel cost in the profile that was entered last.
void add_load(struct builder *builder, struct kernel *kernel, const struct load *load);
void finish_ranks(struct builder *builder, bool expects_all);

// kernels.c: sums the kernels, and at the end scales counts and times to all their launches.
void begin_kernels(struct builder *builder);
void add_kernels(struct builder *builder, const struct profile *profile);
void finish_kernels(struct builder *builder);
// The one that a kernel of the current profile was added to; null if it has no recorded launch.
const struct kernel *reported_kernel(const struct builder *builder,
                                     const struct profile_kernel *recorded);

// symbols.c: a kernel that has nothing but names. It lasts.
const struct profile_kernel *kernel_from_symbol(struct builder *builder, const char *symbol);

// incidents.c: call after add_kernels. `filter` applies to the findings, and may be null.
void begin_incidents(struct builder *builder);
void add_incidents(struct builder *builder, const struct profile *profile);
// Returns whether there were any.
bool finish_incidents(struct builder *builder, const regex_t *filter);

// calls.c
void add_to_sums(struct arena *arena, struct call_sums *sums, const struct calls *calls);
void add_memory_calls(struct builder *builder, const struct profile *profile);
void sort_sums(struct call_sums *sums);

// program/: calls, copies, streams and clocks. `finish_program` comes once files have their labels.
void add_program(struct builder *builder, const struct profile *profile);
void finish_program(struct builder *builder);

// memory/: `add_lifetimes` comes after `add_program`, and `finish_lifetimes` after the leaks.
void add_lifetimes(struct builder *builder, const struct profile *profile);
void finish_lifetimes(struct builder *builder);

// hardware/: `add_hardware` is the only step that sees the profiles of further runs.
// `match_hardware` comes before files have their labels and kernels are finished, and
// `finish_hardware` after. `sum_samples` comes after `sum_lines`.
void begin_hardware(struct builder *builder);
void add_hardware(struct builder *builder, const struct profile *profile);
void match_hardware(struct builder *builder);
void finish_hardware(struct builder *builder);
void sum_samples(struct arena *arena, struct kernel *kernel);

// labels.c: gives the files of one name labels that tell them apart.
void label_files(struct arena *arena, const struct catalog *catalog);

// shares.c: fills in the shares of a kernel that has its lines, and of what it left unmeasured.
void find_shares(struct report *report, struct kernel *kernel);

// divergence.c: fills in `idle_lanes` and `instructions` of a kernel that has values.
void estimate_idle_lanes(struct arena *arena, struct kernel *kernel);
// The lanes that ran a block, on average. Zero if it never ran.
double average_width(const struct kernel *kernel, const struct block *block);

// lines.c: fills in `lines`, and adds the unmeasured sites.
void sum_lines(struct arena *arena, struct kernel *kernel);
struct place place_in(const struct file *file, uint32_t line);
// The innermost line of the user's own, or in a library's kernel the outermost. Null if there is
// none.
const struct frame *shown_frame(const frame_list *chain);
struct place place_of_site(const struct site *site);
// These two take a kernel's values or its margins.
struct traffic traffic_in(const uint64_t *values, const struct site *site);
double instructions_in(const uint64_t *values, const struct code *code);
struct traffic site_traffic(const struct kernel *kernel, const struct site *site);
void add_traffic(struct traffic *sum, struct traffic more);

// findings.c
void add_kernel_findings(struct builder *builder, const struct kernel *kernel);
void add_leak_findings(struct builder *builder);

// advice/: gives a kernel that has its lines its findings, from counts and from the advisor.
void advise_on_kernel(struct builder *builder, struct kernel *kernel);

// examples.c
void add_examples(struct arena *arena, struct kernel *kernel,
                  const struct profile_kernel *recorded);
// A wasteful request that was recorded at the site, or null.
const struct example *example_of(const struct kernel *kernel, const struct site *site);
// Gives a kernel's finding the variable or the buffer of that site, as far as one is known.
void name_buffer(struct finding *finding, const struct site *site);
// As " in `tile`" or " in the 4 MiB buffer from x.cu:40". Empty if the finding has neither.
const char *describe_buffer(struct arena *arena, const struct finding *finding);

// warps.c: for a kernel that has just been given the examples of `recorded`.
void add_warps(struct arena *arena, struct kernel *kernel, const struct profile_kernel *recorded);

// patterns.c: whether lane n has element n of this size, whichever lanes are active.
bool is_consecutive(uint64_t size, const struct example *example);
// Words the evidence and the advice of a memory finding from an example request, which may be null.
void explain_pattern(struct arena *arena, const struct site *site, const struct example *example,
                     struct finding *finding);

// padding.c: the least that spreads the example's lanes best, or null if none helps. `row` is the
// bytes of a row, or zero for lanes that go along it in runs.
const char *advise_padding(struct arena *arena, const struct site *site,
                           const struct example *example, uint64_t row);

// warnings.c. A message that has been given already is dropped, and any other is copied.
void add_warning(struct builder *builder, struct warning warning);
__attribute__((format(printf, 3, 4))) void warn(struct builder *builder, const char *code,
                                                const char *format, ...);
void add_profile_warnings(struct builder *builder, const struct profile *profile);
void add_report_warnings(struct builder *builder, bool has_incidents);
void warn_of_missing_sass(struct builder *builder);
void warn_if_nothing_counted(struct builder *builder);

// How a message holds a kernel's name, which can be longer than a screen.
#define NAME_FORMAT "%.200s"

#endif
