// Every kind of diagnostic: the word that comments accept it by, and the rule that SARIF describes.
#ifndef WARPTALLY_DIAGNOSTICS_KINDS_H
#define WARPTALLY_DIAGNOSTICS_KINDS_H

#include <stddef.h>

enum level { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTE, LEVELS };

extern const char *const level_names[LEVELS];

struct kind_of_diagnostic {
  const char *name;
  enum level level; // In a report. Whatever fails a check is an error.
  const char *title;
  const char *meaning;
  const char *remedy;
};

// Those that a comment can accept come first.
enum { ACCEPTABLE_KINDS = 26, KINDS = 29 };

extern const struct kind_of_diagnostic kinds[];

// An unknown name gives the last, which stands for any other.
size_t index_of_kind(const char *name);

#endif
