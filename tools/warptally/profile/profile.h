// A profile as it was read: one process's records, checked, and with only the last of each kept.
// docs/profile-format.md says what the fields mean. Sources, files, code and all strings that name
// something are the catalog's, and outlast the profile.
#ifndef WARPTALLY_PROFILE_PROFILE_H
#define WARPTALLY_PROFILE_PROFILE_H

#include "profile/setup.h"
#include "support/map.h"
#include <stdbool.h>
#include <stdint.h>

enum { WARP_LANES = 32, SECTOR_BYTES = 32, WORD_BYTES = 4, BANK_ROW_BYTES = 128 };
#define NO_RANK UINT32_MAX

enum site_kind { SITE_MEMORY, SITE_BRANCH, SITE_PREDICATED, SITE_UNMEASURED, SITE_KINDS };
enum space { SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_CONSTANT, SPACES };
enum operation { OP_LOAD, OP_STORE, OP_ATOMIC, OPERATIONS };
// What an access is part of.
enum route { VIA_PLAIN, VIA_COPY, VIA_MATRIX, VIA_ASYNC, ROUTES };
extern const char *const space_names[SPACES];
extern const char *const operation_names[OPERATIONS];
extern const char *const route_names[ROUTES];
extern const char *const site_kind_names[SITE_KINDS];

// Where each count lies after a site's or block's `at`.
enum {
  AT_EXECUTIONS = 0, // For a memory site, its requests.
  AT_LANES = 1,
  AT_TRANSACTIONS = 2,
  AT_IDEAL = 3,
  AT_DIVERGENT = 1,
  AT_DIVERGENT_WARPS = 2,
};

struct source {
  LIST(const char *) lines;
};

struct file {
  const char *name;
  bool is_users;
  const struct source *source; // Null if the profile does not carry it.
  const char *path;            // Where it was compiled; null if that is unknown.
  const char *label; // The name, made to differ from other files' once all profiles are read.
};

static inline const char *path_of(const struct file *file) {
  return file->path ? file->path : file->name;
}

struct frame {
  const struct file *file;
  uint32_t line;
  uint16_t column;   // Zero if it is unknown.
  uint16_t function; // Likewise; it counts the code's `functions` from 1.
};

typedef LIST(struct frame) frame_list;

enum { MOST_WAYS = UINT8_MAX + 1 };

// Where a branch may send a lane.
struct way {
  struct frame first; // The first line with work that sets it apart; its file is null if unknown.
  bool leaves_loop;
  bool returns; // The kernel ends there, with no more work.
};

// Where one copy of a branch records a warp that it split.
struct split {
  uint64_t index;
  LIST(uint8_t) ways; // For each side of that copy, an index into the site's.
};

struct site {
  enum site_kind kind;
  bool has_counts; // Only a site of an unknown kind may have none.
  size_t at;
  frame_list chain; // Innermost first.
  bool is_approximate;
  // Memory sites.
  enum space space;
  enum operation op;
  uint32_t size;
  enum route via;
  uint64_t whole; // The bytes that a lane copies in all; zero if that is unknown.
  const char *variable;
  const char *argument; // The key of the pointer that it goes through; null if none is named.
  LIST(uint64_t) examples;
  uint64_t ordinary; // The index of an example that is recorded whatever it costs.
  bool has_ordinary;
  bool borrows_examples; // The others show its pattern, but in another buffer.
  bool has_collisions;
  size_t collisions_at;
  bool is_combined;       // An atomic whose lanes at one address make one update.
  bool has_fixed_address; // The same one in the whole launch.
  bool is_unjudged;       // Too little is known of it for a finding.
  // Branches.
  bool leaves_loop;
  LIST(struct way) ways; // Of all its copies, so one warp may have had only some to choose from.
  LIST(struct split) splits;
  // Unmeasured sites.
  const char *reason;
  bool is_unknown; // Of a later version, so it need not be an access.
};

struct block {
  size_t at;
  uint64_t instructions;
  bool has_parent;
  size_t parent;          // Always an earlier block.
  LIST(size_t) governors; // Always branch sites.
};

// A library's line in the untouched kernel, and one of the lines that it may stand for.
struct inlining {
  struct frame inner;
  struct frame shown;
};

struct code {
  bool is_optimized;
  bool has_line_tables;
  size_t value_count;
  LIST(const struct file *) files;
  LIST(struct site) sites;
  LIST(struct block) blocks;
  LIST(struct inlining) inlined;
  LIST(const char *) functions;  // The names that its sites' chains have; each may be null.
  LIST(const char *) callees;    // Their symbols.
  const struct anatomy *anatomy; // May be null; see profile/anatomy.h.
};

// An allocation that a kernel touched.
struct buffer {
  const struct file *file; // Null if its line is unknown.
  uint32_t line;
  uint64_t bytes;       // Zero if there is no such buffer.
  bool is_among_others; // Other lanes of the request touched other buffers.
};

// One warp at one site. Only the lanes of `mask` have an address or a way.
struct example {
  uint32_t mask;
  bool is_ordinary; // A request that was not picked for its cost.
  struct buffer buffer;
  uint64_t address[WARP_LANES];
  uint8_t way[WARP_LANES]; // An index into the site's ways; as it is read, into a split's.
};

// Launches of one kernel with like shapes.
struct group {
  uint64_t grid_log2;
  uint64_t block_threads;
  // As the hooks saw them.
  uint64_t launches;
  uint64_t warps;
  uint64_t registers;
  uint64_t active_warps;
  uint64_t max_warps;
  bool has_local_bytes;
  uint64_t local_bytes;
  uint64_t given_bytes; // Zero if it is unknown.
  uint64_t counted;
  uint64_t counted_warps;
  uint64_t *values;
  uint64_t sampled; // The launches that `margins` speak for; with none, there are no margins.
  uint64_t *margins;
  bool is_replayed;
};

// The same as CUPTI saw them.
struct timing {
  const char *symbol;
  struct profile_kernel *kernel; // Null unless the record names one.
  uint64_t grid_log2;
  uint64_t block_threads;
  uint64_t launches;
  uint64_t warps;
  uint64_t registers;
  uint64_t untouched;
  uint64_t untouched_ns;
  uint64_t probed;
  uint64_t probed_ns;
  struct time_range range;
  struct setup setup;
};

struct skip {
  const char *reason;
  uint64_t launches;
};

struct profile_kernel {
  uint64_t id;
  const char *symbol;
  const char *name;
  const char *signature;
  const struct code *code; // Null if no twin was loaded.
  LIST(struct group *) groups;
  LIST(struct skip *) skips;
  struct map examples;  // By their index in decimal.
  struct map splits;    // Likewise, and examples too.
  struct map arguments; // Buffers, by a parameter's index and an offset in it, as "2 8".
};

enum call_kind {
  CALL_LAUNCH,
  CALL_FAILED_LAUNCH,
  CALL_GRAPH_LAUNCH,
  CALL_ALLOCATION,
  CALL_FREE,
  CALL_COPY,
  CALL_KINDS,
};

// Calls of one kind from one line of host code.
struct calls {
  enum call_kind kind;
  const struct file *file; // Null if the line is unknown.
  uint32_t line;
  const char *text;
  const char *detail; // An allocation's kind of memory, or a copy's direction.
  const struct profile_kernel *kernel;
  uint64_t count;
  uint64_t bytes;
  uint64_t live_count;
  uint64_t live_bytes;
};

struct warning {
  const char *code;
  const char *message;
  bool is_from_runtime; // So it has been on the program's stderr already.
};

typedef LIST(struct warning) warning_list;

bool has_warning(const warning_list *warnings, const char *code);

// Something that went wrong on the CPU executor.
struct incident {
  const char *kind;
  const char *symbol; // Null for a host call.
  const char *file;   // As the PTX names it; null if it is unknown.
  uint32_t line;
  bool is_approximate;
  uint64_t lanes;
  struct buffer buffer;
  // These two are released with the profile.
  const char *what;
  const char *who; // May be null.
};

enum peak {
  PEAK_ARCHITECTURE,
  PEAK_MULTIPROCESSORS,
  PEAK_CLOCK_KHZ,
  PEAK_MEMORY_CLOCK_KHZ,
  PEAK_MEMORY_BUS_BITS,
  PEAK_L2_BYTES,
  PEAK_FLOATS_PER_DOUBLE,
  PEAK_BLOCKS, // These three are of one SM.
  PEAK_REGISTERS,
  PEAK_SHARED_BYTES,
  PEAKS,
};

struct device {
  uint64_t index;
  const char *name;
  bool is_simulated;
  uint64_t peaks[PEAKS]; // Zero where unknown.
};

enum ending {
  ENDING_CUT_SHORT, // The profile has none.
  ENDING_EXIT,
  ENDING_IMMEDIATE, // An exit that ran no destructors.
  ENDING_SIGNAL,
  ENDING_EXEC,
  ENDING_STOPPED, // By the CPU executor.
  ENDINGS,
};

struct process {
  const char *host; // May be null.
  uint64_t pid;
  uint64_t parent; // Zero unless it comes from a profiled process.
  uint32_t rank;
  enum ending ending;
  int signal;
  bool has_status;
  uint64_t status;
};

// Which run of the program a profile is of. The further ones have only untouched kernels.
enum run_kind { RUN_FIRST, RUN_METRICS, RUN_SAMPLES, RUN_SASS, RUN_UNKNOWN, RUNS };

struct profile {
  const char *path;
  uint64_t hash; // Of all its records.
  enum run_kind run;
  bool is_of_one_kernel; // A run for SASS metrics that has no launches of the others.
  // These two are released with the profile.
  const char *command;
  const char *program;
  // Null or zero where unknown.
  const char *build;
  const char *job;
  const char *run_id; // The processes of one run of the program share it.
  uint64_t ranks;
  struct process process;
  LIST(struct device) devices; // Those that a kernel reached.
  bool is_simulated;
  bool is_sampled; // It ran without --exact.
  bool has_peak;
  uint64_t peak_bytes;
  uint64_t *device_peaks; // By the devices' indices; null if they are unknown.
  uint64_t unseen_frees;
  LIST(struct profile_kernel *) kernels;
  LIST(struct timing *) timings;
  LIST(struct calls *) calls;
  LIST(struct incident *) incidents;
  // See profile/hardware.h.
  LIST(struct profiled_launch *) profiled;
  LIST(struct profile_function *) functions;
  LIST(struct missed_launches *) missed;
  struct timeline *timeline;   // Null if the profile has none; see profile/timeline.h.
  struct lifetimes *lifetimes; // Likewise; see profile/lifetimes.h.
  warning_list warnings;
};

// Only then has the program had the chance to free all that it meant to.
static inline bool exited_normally(const struct process *process) {
  return process->ending == ENDING_EXIT && process->has_status && !process->status;
}

#endif
