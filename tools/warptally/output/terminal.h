// Text for a terminal: colour only where one is attached, and nothing from a profile that could act
// as a command to it.
#ifndef WARPTALLY_OUTPUT_TERMINAL_H
#define WARPTALLY_OUTPUT_TERMINAL_H

#include "support/plain_text.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_ALERT, STYLE_ADVICE };

#define UNLIMITED SIZE_MAX

struct terminal {
  FILE *out;
  bool has_colour;
};

bool takes_escapes(FILE *out);
struct terminal terminal_for(FILE *out);
void set_style(const struct terminal *terminal, enum style style);

// Writes at most `width` characters, ending in "..." if there are more, with control characters
// replaced. Returns how many it wrote.
size_t put_text(const struct terminal *terminal, const char *text, size_t width);
// The same in a style, and padded with spaces to the width unless that is UNLIMITED.
void put_cell(const struct terminal *terminal, enum style style, const char *text, size_t width);
// Measures no further than `limit`.
size_t text_width(const char *text, size_t limit);

// A stream of its own, so that text is not written a character at a time among that of other ranks.
// Null on failure.
FILE *open_buffered_stderr(void);

// One line on stderr, after "warptally: ".
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

#endif
