#include "touches/scanning.h"

#include "support/compare.h"
#include <string.h>

struct phrase phrase_of(const char *string) {
  return (struct phrase){string, string + strlen(string)};
}

int phrase_compare(struct phrase left, struct phrase right) {
  int order = compare_numbers(length_of(left), length_of(right));
  return order || !length_of(left) ? order : memcmp(left.start, right.start, length_of(left));
}

bool phrase_is(struct phrase text, const char *string) {
  return !phrase_compare(text, phrase_of(string));
}

bool phrase_begins(struct phrase text, const char *prefix) {
  return length_of(text) && length_of(text) >= strlen(prefix) &&
         !memcmp(text.start, prefix, strlen(prefix));
}

bool phrase_has(struct phrase text, const char *part) {
  return length_of(text) && memmem(text.start, length_of(text), part, strlen(part));
}

static bool is_among(char character, const char *set) {
  return character && strchr(set, character);
}

// The program's locale has no say.
static bool is_blank(char character) {
  return (unsigned char)character <= ' ';
}

static bool is_in_name(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         (character >= '0' && character <= '9') || character == '_' || character == '$';
}

static void pass_beyond(struct phrase *rest, const char *end) {
  const char *found = memmem(rest->start, length_of(*rest), end, strlen(end));
  rest->start = found ? found + strlen(end) : rest->end;
}

static bool pass_comment(struct phrase *rest) {
  if (*rest->start != '/' || !(phrase_begins(*rest, "//") || phrase_begins(*rest, "/*")))
    return false;
  rest->start += 2;
  pass_beyond(rest, rest->start[-1] == '/' ? "\n" : "*/");
  return true;
}

static bool pass_string(struct phrase *rest) {
  if (*rest->start != '"')
    return false;
  rest->start++;
  while (length_of(*rest) && *rest->start++ != '"')
    rest->start += rest->start[-1] == '\\' && length_of(*rest);
  return true;
}

void scan_blanks(struct phrase *rest) {
  while (length_of(*rest)) {
    if (is_blank(*rest->start))
      rest->start++;
    else if (!pass_comment(rest))
      return;
  }
}

struct phrase scan_word(struct phrase *rest) {
  scan_blanks(rest);
  const char *start = rest->start;
  while (length_of(*rest) && !is_blank(*rest->start) && !is_among(*rest->start, "()[]{},;/%"))
    rest->start++;
  return (struct phrase){start, rest->start};
}

struct phrase scan_until(struct phrase *rest, const char *stops) {
  scan_blanks(rest);
  struct phrase taken = {rest->start, rest->start};
  for (long depth = 0; length_of(*rest) && (depth > 0 || !is_among(*rest->start, stops));) {
    if (pass_comment(rest))
      continue;
    char character = *rest->start;
    if (!pass_string(rest))
      rest->start++;
    depth += is_among(character, "([{") - is_among(character, ")]}");
    if (!is_blank(character))
      taken.end = rest->start;
  }
  return taken;
}

struct phrase scan_name(struct phrase *rest) {
  while (length_of(*rest)) {
    if (pass_comment(rest) || pass_string(rest))
      continue;
    const char *start = rest->start++;
    if (!is_in_name(*start) && !is_among(*start, ".%:"))
      continue;
    while (length_of(*rest) && is_in_name(*rest->start))
      rest->start++;
    if (!is_among(*start, ".%:0123456789"))
      return (struct phrase){start, rest->start};
  }
  return (struct phrase){rest->end, rest->end};
}

struct phrase item_at(struct phrase list, size_t index) {
  struct phrase item = scan_until(&list, ",");
  for (; index; index--) {
    if (!length_of(list))
      return list;
    list.start++;
    item = scan_until(&list, ",");
  }
  return item;
}

static bool pass_label(struct phrase *rest) {
  struct phrase after = *rest;
  while (length_of(after) && is_in_name(*after.start))
    after.start++;
  scan_blanks(&after);
  if (!phrase_begins(after, ":"))
    return false;
  rest->start = after.start + 1;
  return true;
}

static void split_instruction(struct statement *statement) {
  struct phrase rest = statement->whole;
  if (phrase_begins(rest, "@")) {
    statement->guard.start = ++rest.start;
    while (length_of(rest) && (is_blank(*rest.start) || is_among(*rest.start, "!%")))
      rest.start++;
    statement->guard.end = scan_word(&rest).end;
    scan_blanks(&statement->guard);
  }
  statement->opcode = scan_word(&rest);
  scan_blanks(&rest);
  statement->operands = rest;
}

bool scan_statement(struct phrase *rest, struct statement *statement) {
  scan_blanks(rest);
  if (!length_of(*rest))
    return false;
  *statement = (struct statement){.whole.start = rest->start};
  struct phrase first = *rest;
  first = scan_word(&first);
  if (is_among(*rest->start, "{}")) {
    statement->kind = *rest->start++ == '{' ? OPENING : CLOSING;
    statement->whole.end = rest->start;
  } else if (phrase_is(first, ".loc") || phrase_is(first, ".file")) {
    statement->kind = LINE;
    const char *end = memchr(rest->start, '\n', length_of(*rest));
    statement->whole.end = rest->start = end ? end : rest->end;
  } else if (pass_label(rest)) {
    statement->kind = LABEL;
    statement->whole.end = rest->start;
  } else {
    statement->kind = *rest->start == '.' ? DIRECTIVE : INSTRUCTION;
    statement->whole = scan_until(rest, ";");
    rest->start += length_of(*rest) > 0;
    split_instruction(statement);
  }
  return true;
}
