// The one model that every output of `check` renders: a run held against a baseline and a budget.
#ifndef WARPTALLY_CHECK_CHECK_H
#define WARPTALLY_CHECK_CHECK_H

#include "check/budget.h"
#include "diagnostics/diagnostic.h"
#include "support/words.h"

struct check {
  // What it is given. With neither a baseline nor a budget, any waste or leak fails.
  const struct report *report; // With its `acceptor`.
  const struct report *baseline;
  const char *baseline_path;
  const struct budget *budget;
  bool is_same_input; // As the baseline's, whatever the profiles suggest.
  // What it finds. The warnings of `results` say what could not be checked.
  struct diagnostics results; // Errors, then warnings, then what is accepted.
  struct diagnostics asides;  // What looks worse, with the reason why it does not fail.
  words checked;              // In words.
  size_t errors;
  size_t accepted;
  size_t known; // Wasteful accesses, branches and leaks that are no worse than in the baseline.
};

// Null, or why these profiles can't be checked at all.
const char *run_check(struct check *check);

// As "check failed: 2 errors, 1 accepted".
const char *describe_verdict(struct arena *arena, const struct check *check);
void write_check_text(const struct check *check, FILE *out);
void write_check_markdown(const struct check *check, FILE *out);
void write_check_json(const struct check *check, FILE *out);

#endif
