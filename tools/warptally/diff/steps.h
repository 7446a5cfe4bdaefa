// The steps of build_diff, one to a file.
#ifndef WARPTALLY_DIFF_STEPS_H
#define WARPTALLY_DIFF_STEPS_H

#include "diff/diff.h"

struct differ {
  struct arena *arena;
  struct arena *scratch; // Released after each kernel.
  struct diff *diff;
};

typedef LIST(const struct finding *) finding_list;

// Every place that something is known of, in one kernel or in host code.
struct survey {
  const struct kernel *kernels[SIDES]; // Null for host code.
  finding_list findings[SIDES];
  landmarks marks[SIDES];
  struct spot *spots[SIDES]; // One for each landmark.
  bool is_lopsided;          // Only one side has line tables, so their places do not compare.
};

struct spot {
  const struct line *line; // May be null.
  bool has_unmeasured;
  bool has_new_counts; // They differ from its partner's.
};

// SASS metrics put branches on other lines than a twin does, and know less of some accesses.
static inline bool have_like_counts(const struct kernel *const kernels[SIDES]) {
  return kernels[OLD]->values && kernels[NEW]->values &&
         kernels[OLD]->counts_are_sass == kernels[NEW]->counts_are_sass;
}

// Whether its lines' shares of the stalls mean anything.
static inline bool has_placed_stalls(const struct kernel *kernel) {
  return has_enough_samples(kernel) && kernel->samples.stalled &&
         kernel->unplaced_samples.stalled <= kernel->samples.stalled / 2;
}

// pairs.c: fills in `pairs` with their kernels, and `unpaired`.
void pair_kernels(const struct differ *differ, struct diff_options options);
// Of the lines with counts, since which others have samples is a matter of chance.
uint64_t hash_lines(const struct kernel *kernel);

// rows.c
void compare_program(const struct differ *differ);
void compare_figures(const struct differ *differ, struct kernel_pair *pair);

// survey.c: fills in the landmarks and spots, and matches them.
void make_survey(const struct differ *differ, struct survey *survey);
// The place must be one of the survey's.
size_t find_landmark(const struct survey *survey, enum side side, const struct place *place);

// line_rows.c: what a line is compared by. A spot may be null.
struct line_rows {
  changes waste;
  changes requests;
  changes stalls;
};
struct line_rows measure_line(struct arena *scratch, const struct kernel_pair *pair,
                              const struct spot *const spots[SIDES]);

// lines.c
void compare_lines(const struct differ *differ, struct kernel_pair *pair,
                   const struct survey *survey);

// findings.c: call after compare_lines.
void compare_findings(const struct differ *differ, const struct survey *survey);
// For those of a kernel that only one side has.
void add_lone_findings(const struct differ *differ, enum side side, finding_list findings);

// notes.c
void add_pair_notes(const struct differ *differ, struct kernel_pair *pair);
void add_diff_notes(const struct differ *differ);

#endif
