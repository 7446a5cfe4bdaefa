// Reads "warptally: accept KIND, KIND -- reason" at the start of a comment.
#ifndef WARPTALLY_SOURCE_DIRECTIVE_H
#define WARPTALLY_SOURCE_DIRECTIVE_H

#include "source/comments.h"

#define DIRECTIVE_MARK "warptally"

struct directive {
  const char *start;   // In the comment's line; null if it has no directive.
  uint64_t kinds;      // A bit for each index in `kinds`.
  const char *reason;  // Null if none is given.
  const char *mistake; // Null if there is none.
};

struct directive read_directive(struct arena *arena, const struct comment *comment);

#endif
