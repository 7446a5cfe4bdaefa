// The one model that every output renders: profiles merged, scaled, summed by line and judged.
#ifndef WARPTALLY_ANALYSIS_REPORT_H
#define WARPTALLY_ANALYSIS_REPORT_H

#include "advice/estimate.h"
#include "hardware/machine.h"
#include "profile/files.h"
#include "profile/profile.h"
#include <regex.h>

// A line of the user's source. `file` is a label, and null where there are no line tables.
struct place {
  const char *file;
  uint32_t line;
  const char *text;            // Null if the profile does not carry it.
  const struct source *source; // Likewise; only device code has it.
  bool is_in_library;          // For a kernel that has no line of the user's at all.
  uint16_t column;             // Of what is meant on it; zero if that is unknown.
  const struct file *origin;   // What `file` is the label of.
};

typedef LIST(struct place) place_list;

struct traffic {
  uint64_t requests;
  uint64_t lanes;
  uint64_t transactions;
  uint64_t ideal_transactions;
  uint64_t collisions;       // Lanes of an atomic whose address an earlier lane had.
  uint64_t checked_requests; // Those whose collisions were counted.
};

typedef LIST(const struct site *) site_list;

struct line {
  struct place place;
  bool is_approximate; // Some of its counts may belong to a neighbouring line.
  struct traffic memory[SPACES][OPERATIONS]; // With no requests, there is no such access.
  uint64_t executions;                       // Of its branches.
  uint64_t divergent;
  double idle_lanes;
  uint64_t predicated; // Executions of its conditions that became selects.
  site_list sites;     // Those that ran.
  struct samples samples;
  uint64_t approximate_samples; // Those of them that may belong to another line.
  struct samples caused;        // The stalls that it is to blame for, if the kernel `knows_causes`.
};

struct share {
  double fraction; // Zero if it is unknown.
  bool is_estimate;
  bool is_lower_bound; // The whole is too high, since some of it was timed with probes.
};

// Whole launches, or the sites of one line that have one reason.
struct unmeasured {
  const char *reason;
  // Launches.
  uint64_t launches;
  uint64_t time_ns; // Zero if it is unknown.
  bool time_is_estimate;
  struct share time_share; // Of all kernels' time.
  // Sites.
  struct place place;
  uint64_t executions;       // Zero if they are unknown.
  uint64_t margin;           // Of those, if the kernel has margins.
  bool is_unknown;           // They are of a later version, and need not be accesses.
  struct share memory_share; // Of the kernel's memory instructions.
};

// What ranks are compared by, the better first. Work is the instructions issued, an estimate.
enum measure { MEASURE_TIME, MEASURE_WORK, MEASURES };

struct extreme {
  double amount;
  uint32_t rank;
};

struct imbalance {
  bool is_known; // It takes two ranks, and one measure that all of them have.
  enum measure measure;
  bool is_estimate;
  bool has_probes;
  struct extreme least;
  double mean; // Above zero.
  struct extreme most;
};

struct rank {
  uint32_t number;
  bool has[MEASURES];
  const char *host; // May be null.
  double amount[MEASURES];
};

struct used_device {
  struct device device;
  bool has_peak;
  uint64_t peak_bytes; // Of the process that held the most on it.
};

// Host calls, summed by line.
struct call_sums {
  LIST(struct calls *) list;
  struct map by_line;
};

struct kernel {
  const char *symbol;
  const char *name;
  const char *signature;
  size_t order; // Of first appearance, to break ties.
  uint64_t launches;
  uint64_t counted_launches;
  bool is_simulated;      // Some or all of its launches ran on the CPU executor.
  bool is_foreign;        // It is known from CUPTI alone.
  bool counts_are_sass;   // It has none of its own, and `code` and `values` are made of the
                          // hardware's.
  bool counts_are_scaled; // Those were of other launches than the first run's.
  bool is_unlisted;       // It is known only from a finding, and is not among the report's kernels.
  bool has_time;
  bool time_is_estimate;
  bool time_has_probes;
  uint64_t time_ns;
  struct share time_share;
  struct imbalance imbalance;
  // Of the shape that ran the most warps; zero where unknown.
  uint64_t main_shape_warps;
  uint64_t registers;
  double occupancy;

  const struct code *code;
  const struct example **examples; // For each site; null, or with nulls, where there is none.
  struct buffer *buffers;          // For each site, if there are `examples`.
  const struct example **warps;    // Likewise; see analysis/warps.h.
  uint64_t *values;                // Null if no launch was counted.
  uint64_t *margins;   // Half of each value's 95% interval; null if they are exact, or have none.
  double *idle_lanes;  // For each of the code's sites.
  double instructions; // Issued by all warps; an estimate.
  LIST(struct line) lines;
  LIST(struct unmeasured) unmeasured;
  bool has_unmeasured_sites;
  double unmeasured_share; // Of its memory instructions.
  struct call_sums launched_at;

  LIST(struct shape_total *) shapes;
  struct hardware hardware;
  struct machine_code machine;
  struct samples samples; // Of all its launches, with those that have no line.
  struct samples unplaced_samples;
  bool knows_causes;      // Of its stalls.
  enum basis basis;       // Of its advice; with none it can get none.
  const char *not_judged; // Why it has no basis.
  const char *stack_note; // Of a stack frame that only clang may make; or null.
  const char *roof;       // The unit that it keeps as busy as can be, or null.
};

// What a finding does to the program's results. Findings are ranked by this first.
enum harm { HARM_NONE, HARM_STRAY_READ, HARM_FAILED_LAUNCH };

struct finding {
  const char *kind;
  const struct kernel *kernel; // Null for one in host code.
  struct place place;
  bool is_approximate; // The place is only close to it.
  enum harm harm;
  uint64_t lanes;       // Whose reads strayed.
  const char *variable; // What suffers it, or null.
  struct buffer buffer; // Likewise, if it has bytes.
  const char *message;
  const char *evidence; // May be null.
  const char *advice;
  double relative_margin;  // Of its line's counts; zero if the kernel has no margins.
  const struct line *line; // Null unless it comes from counts.
  bool has_stride;
  int64_t lane_stride;
  double wasted_cycles; // An estimate, for ranking; those in host code have none and come last.
  site_list sites;      // The wasteful ones, if it comes from counts.
  // From the advisor.
  struct estimate estimate;
  place_list places;  // All that the estimate is for, the costliest first.
  const char *caveat; // What else the edit changes, or null.
  bool changes_results;
  bool is_covered; // By the estimate of an earlier finding of its kind.
  // The comment that accepts it, or null; see source/accepting.h.
  const struct acceptance *acceptance;
  // In host code.
  uint64_t bytes;                        // At stake.
  bool is_error;                         // CUDA refused the call.
  const char *doubt;                     // Why it is uncertain, or null.
  const struct lifetime_facts *lifetime; // May be null; see memory/memory.h.
};

struct report {
  const char *command;
  const char *device; // Null if no kernel reached one.
  bool is_simulated;  // Some or all of it.
  bool is_mixed;      // It is simulated in part, and `device` is the real GPU.
  bool is_sampled;    // Some process ran without --exact.
  bool is_complete;
  bool has_refused_kernel; // CUDA refused all its launches in some process.
  size_t refused_files;
  const char *first_refused;
  LIST(struct process) processes;
  LIST(struct used_device *) devices;
  size_t most_devices; // That one process used.
  LIST(struct rank) ranks;
  uint64_t expected_ranks; // Zero if the launcher did not say.
  bool compares_ranks;
  size_t uncompared_ranks; // Nothing is known of their kernels.
  struct imbalance imbalance;
  bool time_is_estimate;
  bool time_has_probes;
  double uncounted_ns; // Of the launches that are listed as unmeasured.
  struct share uncounted_share;
  double time_ns;                // Of all kernels, even those that a filter leaves out.
  LIST(struct kernel *) kernels; // The longest first.
  LIST(struct finding) findings; // The most valuable first.
  bool has_peak;
  uint64_t peak_bytes; // Of the process that held the most.
  struct call_sums allocations;
  struct call_sums frees;
  struct call_sums copies;
  struct memory *memory;   // Null unless the profiles have lifetimes; see memory/memory.h.
  struct program *program; // Null if no profile has a timeline; see program/program.h.
  warning_list warnings;
  const char *first_path;    // Of its profiles.
  struct acceptor *acceptor; // Null until its comments are read; see source/accepting.h.
};

struct report_options {
  const regex_t *filter;  // Keeps only the kernels whose names it matches; may be null.
  bool expects_all_ranks; // Even if there is only one.
  bool advises;      // Adds the advisor's findings and estimates, and drops what gains nothing.
  bool keeps_events; // Of the timeline, and not only their sums.
};

// Reads the files one by one. Any that is refused is left out, with a warning.
struct report *build_report(struct arena *arena, const struct profiles *profiles,
                            struct report_options options);

static inline bool report_is_empty(const struct report *report) {
  return !report->kernels.count && !report->has_peak && !report->findings.count;
}

// The runtime could not write, and has said so.
bool ran_out_of_room(const struct report *report);

static inline bool counts_are_estimates(const struct kernel *kernel) {
  return kernel->counts_are_scaled ||
         (kernel->counted_launches && kernel->counted_launches < kernel->launches);
}

static inline bool has_enough_samples(const struct kernel *kernel) {
  return kernel->samples.total >= ENOUGH_SAMPLES;
}

// The stalls that text shows at a line.
static inline const struct samples *stalls_of(const struct kernel *kernel,
                                              const struct line *line) {
  return kernel->knows_causes ? &line->caused : &line->samples;
}

// Whether `advise` lists it.
static inline bool finding_is_advice(const struct finding *finding) {
  return finding->kernel && !finding->harm && !finding->is_covered &&
         (finding->estimate.basis || !finding->kernel->basis);
}

static inline bool finding_is_from_sass(const struct finding *finding) {
  return finding->kernel && finding->line && finding->kernel->counts_are_sass;
}

// Whether its line's share of the kernel's samples means anything, even if that is zero.
static inline bool finding_has_samples(const struct finding *finding) {
  return finding->kernel && finding->line && finding->place.file &&
         has_enough_samples(finding->kernel) &&
         finding->kernel->unplaced_samples.total <= finding->kernel->samples.total / 2;
}

static inline double sample_share_of(const struct finding *finding) {
  return (double)finding->line->samples.total / (double)finding->kernel->samples.total;
}

// The CPU executor checks every launch, counted or not.
static inline bool finding_is_estimate(const struct finding *finding) {
  return !finding->harm && finding->kernel && counts_are_estimates(finding->kernel);
}

// Its waste was seen, but the sample leaves open whether there is much of it; or a buffer may have
// had uses that were not seen.
static inline bool finding_is_uncertain(const struct finding *finding) {
  return finding->relative_margin >= 0.5 || finding->doubt;
}

// SASS metrics have no ideal for local memory.
static inline bool knows_ideal(struct traffic traffic) {
  return traffic.ideal_transactions || !traffic.transactions;
}

static inline uint64_t excess_of(struct traffic traffic) {
  return knows_ideal(traffic) && traffic.transactions > traffic.ideal_transactions
             ? traffic.transactions - traffic.ideal_transactions
             : 0;
}

static inline bool knows_collisions(struct traffic traffic) {
  return traffic.requests && traffic.checked_requests == traffic.requests;
}

// The distinct addresses of atomics' requests, summed.
static inline uint64_t addresses_of(struct traffic traffic) {
  return traffic.lanes > traffic.collisions ? traffic.lanes - traffic.collisions : 0;
}

// A line's loads, stores and atomics in one space, together.
struct traffic line_traffic(const struct line *line, enum space space);

struct branch_margins {
  uint64_t executions;
  uint64_t divergent;
  uint64_t predicated;
};

// These four are for a kernel that has margins. A relative margin is a share of the estimate: of
// the instructions that the kernel issued, or of the line's transactions and executions.
struct traffic traffic_margins(const struct kernel *kernel, const struct line *line,
                               enum space space, enum operation op);
struct branch_margins branch_margins(const struct kernel *kernel, const struct line *line);
double relative_margin(const struct kernel *kernel);
double relative_margin_of_line(const struct kernel *kernel, const struct line *line);

struct place place_of_calls(const struct calls *calls);
// The first line that launches it; or a place without a file.
struct place place_of_launch(const struct kernel *kernel);

// By file, then by line.
int compare_places(const struct place *left, const struct place *right);

// The line's text, or null.
const char *source_line(const struct source *source, uint32_t line);

#endif
