// Enough of PTX's syntax to take a function apart and write it out again.
#ifndef WARPTALLY_TOUCHES_SCANNING_H
#define WARPTALLY_TOUCHES_SCANNING_H

#include <stdbool.h>
#include <stddef.h>

// A piece of PTX. A zeroed one is empty.
struct phrase {
  const char *start;
  const char *end;
};

// The arguments for "%.*s".
#define PHRASE(text) (int)length_of(text), ((text).start ? (text).start : "")

static inline size_t length_of(struct phrase text) {
  return (size_t)(text.end - text.start);
}

struct phrase phrase_of(const char *string);
int phrase_compare(struct phrase left, struct phrase right);
bool phrase_is(struct phrase text, const char *string);
bool phrase_begins(struct phrase text, const char *prefix);
bool phrase_has(struct phrase text, const char *part);

// Passes over white space and comments.
void scan_blanks(struct phrase *rest);
// These three take what they return off `rest`. The first takes what is not blank up to the next
// bracket, comma, semicolon or blank.
struct phrase scan_word(struct phrase *rest);
// Up to the first of `stops` that is outside all brackets, strings and comments, which stays.
struct phrase scan_until(struct phrase *rest, const char *stops);
// The next name that is no directive, modifier or register with a %. Empty if there is none.
struct phrase scan_name(struct phrase *rest);
// The item of a list with commas. Empty if there are fewer.
struct phrase item_at(struct phrase list, size_t index);

struct statement {
  enum { OPENING, CLOSING, LABEL, LINE, DIRECTIVE, INSTRUCTION } kind;
  struct phrase whole; // Without a semicolon.
  struct phrase guard; // Without its @.
  struct phrase opcode;
  struct phrase operands;
};

// False at the end of a function's body. A LINE is a .loc or a .file.
bool scan_statement(struct phrase *rest, struct statement *statement);

#endif
