// The comments by which a program's source accepts known findings.
#ifndef WARPTALLY_SOURCE_ACCEPTING_H
#define WARPTALLY_SOURCE_ACCEPTING_H

#include "source/tree.h"

struct acceptance {
  struct place place; // Of the comment.
  const char *reason; // Null if it gives none.
  bool is_heeded;     // It has accepted something, or has had a warning that it does not.
};

// A comment that was meant to accept something.
struct bad_comment {
  struct place place;
  const char *message;
};

struct acceptor {
  struct tree *tree;
  struct map by_path;   // The files whose source the profiles carry.
  struct map by_source; // What the comments of each accept.
  LIST(struct bad_comment) mistakes;
};

// Reads the comments of the report's sources, and marks the findings that they accept.
void accept_findings(struct tree *tree, struct report *report);

// The comment that accepts that kind at the place, or null.
const struct acceptance *acceptance_at(struct acceptor *acceptor, const char *kind,
                                       const struct place *place);
// The same for a finding, whose comment may also be at the calls that all its sites came through.
const struct acceptance *acceptance_of(struct acceptor *acceptor, const struct finding *finding);
// For a finding that no comment accepts: it is a mistake if one of its kind stands above a function
// or a block around it, and accepts nothing else.
void blame_comments_around(struct acceptor *acceptor, const struct finding *finding);

#endif
