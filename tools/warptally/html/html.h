// A report or a diff as one page that needs no other file. tools/page has its script and style, and
// data.d.ts there says what these write into it.
#ifndef WARPTALLY_HTML_HTML_H
#define WARPTALLY_HTML_HTML_H

#include "diff/diff.h"
#include <stdio.h>

// The reports should have kept their events. `pattern` is what chose the kernels, or null.
void write_html(struct arena *arena, const struct report *report, const char *pattern, FILE *out);
void write_diff_html(struct arena *arena, const struct diff *diff, const char *pattern, FILE *out);

#endif
