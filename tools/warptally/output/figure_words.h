// A hardware figure as people read it.
#ifndef WARPTALLY_OUTPUT_FIGURE_WORDS_H
#define WARPTALLY_OUTPUT_FIGURE_WORDS_H

#include "hardware/figures.h"

struct figure_words {
  const char *section;
  const char *label; // May be the user's text.
  const char *value;
  const char *unit; // Empty if the value has it, or it is unknown.
};

struct figure_words describe_figure(struct arena *arena, const struct named_figure *figure);

#endif
