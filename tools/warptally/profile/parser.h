// Parses records, which are JSON objects or arrays with integers of 64 bits. One pass checks the
// syntax and the limits, and no item costs an allocation.
#ifndef WARPTALLY_PROFILE_PARSER_H
#define WARPTALLY_PROFILE_PARSER_H

#include "profile/item.h"
#include "support/arena.h"

enum parse_fault { PARSE_OK, PARSE_SYNTAX, PARSE_ENCODING, PARSE_TOO_DEEP, PARSE_TOO_MANY };

// Starts as zeros and an empty arena, which the caller releases.
struct parser {
  struct arena arena;
  size_t most_bytes; // The length of record that there is room for.
  char *text;        // A copy of the record, in which strings are decoded in place.
  struct item *items;
};

struct parsed {
  const struct item *record; // Null after a fault. It lasts until the parser's next use.
  enum parse_fault fault;
  const char *expected; // For PARSE_SYNTAX: what should have come at `offset`.
  size_t offset;
};

// The length is at most MOST_RECORD_BYTES.
struct parsed parse_record(struct parser *parser, const char *bytes, size_t length);

#endif
