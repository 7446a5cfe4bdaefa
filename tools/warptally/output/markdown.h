// Text that is not our own, in GitHub's Markdown.
#ifndef WARPTALLY_OUTPUT_MARKDOWN_H
#define WARPTALLY_OUTPUT_MARKDOWN_H

#include <stdbool.h>
#include <stdio.h>

// As a span of code, where it can be no link, mention or markup.
void put_code(FILE *out, const char *text, bool is_in_table);

#endif
