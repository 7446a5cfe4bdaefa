// A profile's file as lines, whichever way they end, and what can be told of one without parsing.
#ifndef WARPTALLY_PROFILE_LINES_H
#define WARPTALLY_PROFILE_LINES_H

#include "support/arena.h"
#include <stdbool.h>
#include <stdio.h>

struct lines {
  struct arena *arena;
  FILE *file;
  uint64_t bytes_read;
  size_t number;
  LIST(char) buffer; // Only grows; the line is its first `length` bytes.
  size_t length;
};

enum line_state { LINE_READ, LINE_TOO_LONG, LINE_NONE };

enum line_state read_line(struct lines *lines, size_t limit);
// Reads on to the end, if nothing but blank space is left.
bool is_at_end(struct lines *lines);

struct json_shape {
  size_t items; // At least the number of its values.
  size_t depth;
};

struct json_shape measure_json(const char *bytes, size_t length);

// What kind of file starts with these bytes and what to do about it, or null.
const char *recognize_file(const char *bytes, size_t length);

#endif
