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
  char *text; // The line, which does not end in a zero byte.
  size_t length, room;
  char block[16 << 10];   // What was last read from the file, and then a zero byte.
  const char *next, *end; // What is left of it.
};

enum line_state { LINE_READ, LINE_TOO_LONG, LINE_NONE };

enum line_state read_line(struct lines *lines, size_t limit);
// Reads on to the end, if nothing but blank space is left.
bool is_at_end(struct lines *lines);

// What kind of file starts with these bytes and what to do about it, or null.
const char *recognize_file(const char *bytes, size_t length);
// Why the line that was read last is not of a file that people write, or null.
const char *why_not_text(const struct lines *lines);

#endif
