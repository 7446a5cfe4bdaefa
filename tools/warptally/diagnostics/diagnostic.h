// What editors and code scanning are told: the findings of a report, or the results of a check.
#ifndef WARPTALLY_DIAGNOSTICS_DIAGNOSTIC_H
#define WARPTALLY_DIAGNOSTICS_DIAGNOSTIC_H

#include "diagnostics/kinds.h"
#include "source/accepting.h"
#include <stdio.h>

// Warnings which say that a part of the run is missing from its profiles.
#define CUT_OFF "cut-short signal stopped missing-ranks no-gpu unsupported no-memory"

// Something more to say. Without a file, it is of its diagnostic's own place.
struct remark {
  struct place place;
  const char *text;
};

// What a check held against what.
struct breach {
  const char *figure; // Null if there is none.
  double value;
  bool has_limit;
  double limit; // The budget's, or the baseline's value.
};

struct diagnostic {
  const char *kind;
  enum level level;
  const struct kernel *kernel; // May be null.
  struct place place;          // Without a file, `stand_in` is shown.
  const char *message;
  LIST(struct remark) remarks;
  const struct acceptance *acceptance; // May be null.
  bool is_estimate;
  // Of a check.
  const char *cause;
  struct breach breach;
};

struct diagnostics {
  struct tree *tree;
  struct place fallback; // For what belongs to no line: the start of a profile.
  LIST(struct diagnostic *) list;
  warning_list warnings;
  bool is_whole; // Nothing that had to be measured is missing.
};

// The message of the first with one of those codes, which are apart by spaces; or null.
const char *find_warning(const struct report *report, const char *codes);

// The report must have its `acceptor`.
struct diagnostics begin_diagnostics(const struct report *report);
// It has the finding's evidence, advice and related lines as remarks.
struct diagnostic *add_diagnostic(struct diagnostics *all, const struct finding *finding);
// Null text adds none.
void add_remark_at(struct arena *arena, struct diagnostic *diagnostic, struct place place,
                   const char *text);
void add_bad_comments(struct diagnostics *all, const struct acceptor *acceptor);
// Its findings, bad comments and warnings.
struct diagnostics diagnose_report(const struct report *report);

// Its place or, if that has no file, where its kernel is launched, or else the fallback.
struct place stand_in(const struct diagnostics *all, const struct diagnostic *diagnostic);
// Its message, with its kernel's name.
const char *headline_of(struct arena *arena, const struct diagnostic *diagnostic);

// text.c: as "file:line:column: level: message [kind]", each with its notes.
void write_diagnostics(const struct diagnostics *all, FILE *out);
// sarif.c
void write_sarif(const struct diagnostics *all, FILE *out);
// Adds a warning, and returns its message, if some lie outside the root. Otherwise null.
const char *warn_of_strays(struct diagnostics *all);

#endif
