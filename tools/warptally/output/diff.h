// The ways to render a diff. Text and Markdown draw one layout.
#ifndef WARPTALLY_OUTPUT_DIFF_H
#define WARPTALLY_OUTPUT_DIFF_H

#include "diff/diff.h"
#include "output/terminal.h"

// Any of its parts may be null.
struct phrase {
  const char *before;
  const char *quoted; // Text from a profile or from the user.
  const char *after;
};

enum item_role {
  ROLE_HEADING,
  ROLE_ENTRY, // One of a list.
  ROLE_NOTE,
  ROLE_SOURCE, // `before` is its gutter.
  ROLE_TITLES, // Starts a table.
  ROLE_SECTION,
  ROLE_ROW,
};

struct layout_item {
  enum item_role role;
  enum style style; // In a row, of its change.
  bool starts_group;
  struct phrase phrase;
  const char *cells[SIDES + 1]; // After a row's label: the two values and the change.
};

typedef LIST(struct layout_item) layout;

layout lay_out_diff(struct arena *arena, const struct diff *diff, bool show_all);
void write_diff_text(layout items, FILE *out, bool show_all);
void write_diff_markdown(layout items, FILE *out);
void write_diff_json(struct arena *arena, const struct diff *diff, FILE *out);

// diff_words.c. A tag is for JSON.
struct term {
  const char *tag;
  const char *label;
  enum style style;
};

extern const char *const side_names[SIDES];
extern const struct term trend_terms[TRENDS];
extern const struct term fate_terms[FATES];

// As "~21.4 us", "32/4" or "not measured".
const char *describe_amount(struct arena *arena, const struct change *change, enum side side);
// As "3.10× faster", "+21.4 pp", "22% less" or "same"; empty if a side has no value.
const char *describe_change(struct arena *arena, const struct change *change);
enum style style_of_change(const struct change *change);

#endif
