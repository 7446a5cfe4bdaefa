// What a command says of itself. `--help` and its manual page both show this one text.
#ifndef WARPTALLY_HELP_HELP_H
#define WARPTALLY_HELP_HELP_H

#include "support/words.h"
#include <stdio.h>

enum help_part {
  PART_DESCRIPTION,
  PART_COMMANDS,
  PART_OPTIONS,
  PART_FIGURES,
  PART_ENVIRONMENT,
  PART_STATUS,
  PART_EXAMPLES,
  HELP_PARTS,
};

enum passage_kind {
  PASSAGE_PROSE,   // Only text.
  PASSAGE_ENTRY,   // Code, and the text that explains it.
  PASSAGE_LISTING, // Lines of code, with or without text before them.
};

struct passage {
  enum passage_kind kind;
  const char *code;
  const char *text; // On one line. `Code` within it stands in backticks.
};

struct help {
  struct arena *arena;
  const char *command; // Null for warptally itself.
  const char *usage;   // What follows the command's name; each form on a line.
  const char *summary; // One sentence.
  LIST(struct passage) parts[HELP_PARTS];
  words topics; // Files of docs/.
};

extern const char *const part_titles[HELP_PARTS];

void help_prose(struct help *help, enum help_part part, const char *text);
void help_entry(struct help *help, enum help_part part, const char *code, const char *text);
void help_listing(struct help *help, enum help_part part, const char *text, const char *code);

static inline void help_describe(struct help *help, const char *text) {
  help_prose(help, PART_DESCRIPTION, text);
}
static inline void help_status(struct help *help, const char *status, const char *text) {
  help_entry(help, PART_STATUS, status, text);
}
static inline void help_example(struct help *help, const char *text, const char *code) {
  help_listing(help, PART_EXAMPLES, text, code);
}
#define HELP_TOPICS(help, ...) ADD((help)->arena, (help)->topics, __VA_ARGS__)

// "warptally", or with the command's name after `joint`.
const char *name_in_full(const struct help *help, const char *joint);

// variables.c: those that the command reads, but for the ones that stand for its options.
void help_variables(struct help *help);

// text.c. A brief one has only the usage and the commands.
void write_help_text(const struct help *help, bool is_brief, FILE *out);
// man_page.c, in the macros of man(7). `commands` are all that there are, and `date` is YYYY-MM-DD.
void write_man_page(const struct help *help, words commands, const char *date, FILE *out);

#endif
