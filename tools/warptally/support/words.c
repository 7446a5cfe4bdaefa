#include "support/words.h"

#include "support/plain_text.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

void add_words(struct arena *arena, words *list, const char *const *more) {
  for (; *more; more++)
    *APPEND(arena, *list) = *more;
}

void add_list(struct arena *arena, words *list, words more) {
  EACH(word, more)
    ADD(arena, *list, *word);
}

void add_each(struct arena *arena, words *list, const char *prefix, words more) {
  EACH(word, more)
    ADD(arena, *list, prefix, *word);
}

bool has_word(words list, const char *word) {
  EACH(other, list)
    if (!strcmp(*other, word))
      return true;
  return false;
}

bool is_name_byte(char byte) {
  return isalnum((unsigned char)byte) || byte == '_';
}

bool starts_with(const char *word, const char *prefix) {
  return !strncmp(word, prefix, strlen(prefix));
}

bool ends_with(const char *word, const char *suffix) {
  size_t length = strlen(word);
  return length >= strlen(suffix) && !strcmp(word + length - strlen(suffix), suffix);
}

bool is_one_of(const char *word, const char *patterns) {
  for (const char *at = patterns; *at; at += strspn(at, " ")) {
    size_t length = strcspn(at, " ");
    bool is_prefix = at[length - 1] == '*';
    if (!strncmp(word, at, length - is_prefix) && (is_prefix || !word[length]))
      return true;
    at += length;
  }
  return false;
}

// A backslash stays before a comma, for split_at_commas, and where it escapes nothing.
static bool is_escape(const char *at, char quote) {
  if (*at != '\\' || !at[1] || quote == '\'')
    return false;
  return quote ? strchr("\"\\$`", at[1]) != NULL : at[1] != ',';
}

// How many characters a backslash at the end of a line takes up, with that end.
static size_t continuation(const char *at) {
  if (starts_with(at, "\\\r\n"))
    return 3;
  return starts_with(at, "\\\n") ? 2 : 0;
}

bool split_at_spaces(struct arena *arena, const char *text, words *list) {
  char *end = ARENA_NEW(arena, char, strlen(text) + 1);
  const char *word = NULL;
  char quote = 0;
  for (const char *at = text; *at; at++) {
    if (continuation(at)) {
      at += continuation(at) - 1;
    } else if (!quote && isspace((unsigned char)*at)) {
      end += word != NULL;
      word = NULL;
    } else {
      if (!word)
        *APPEND(arena, *list) = word = end;
      if (is_escape(at, quote))
        *end++ = *++at;
      else if (*at == quote)
        quote = 0;
      else if (!quote && (*at == '"' || *at == '\''))
        quote = *at;
      else
        *end++ = *at;
    }
  }
  return !quote;
}

words split_at_commas(struct arena *arena, const char *text) {
  char *end = ARENA_NEW(arena, char, strlen(text) + 1);
  words list = {0};
  ADD(arena, list, end);
  int depth = 0;
  bool is_quoted = false;
  for (const char *at = text; *at; at++) {
    is_quoted ^= *at == '"';
    if (!is_quoted)
      depth += (strchr("([{<", *at) != NULL) - (depth && strchr(")]}>", *at));
    if (starts_with(at, "\\,"))
      *end++ = *++at;
    else if (*at == ',' && !is_quoted && !depth)
      ADD(arena, list, ++end);
    else
      *end++ = *at;
  }
  return list;
}

const char *quoted(struct arena *arena, const char *word) {
  if (*word && !strpbrk(word, " \t\n\"'\\$`&|;<>()*?[]#~!{}"))
    return word;
  char *result = ARENA_NEW(arena, char, 4 * strlen(word) + 3);
  char *end = stpcpy(result, "'");
  for (; *word; word++)
    if (*word == '\'')
      end = stpcpy(end, "'\\''");
    else
      *end++ = *word;
  *end = '\'';
  return result;
}

const char *quoted_to_show(struct arena *arena, const char *word) {
  char *result = ARENA_NEW(arena, char, 4 * strlen(word) + sizeof "$''");
  char *end = stpcpy(result, "$'");
  bool is_plain = true;
  for (const char *rest = word; *rest;) {
    const char *at = rest;
    bool is_replaced = take_character(&rest).is_replaced;
    is_plain &= !is_replaced;
    for (; at < rest; at++)
      end += sprintf(end, is_replaced || strchr("'\\", *at) ? "\\%03o" : "%c", (unsigned char)*at);
  }
  *end = '\'';
  return is_plain ? quoted(arena, word) : result;
}

const char *join(struct arena *arena, words list, const char *between) {
  size_t room = 1;
  EACH(word, list)
    room += strlen(*word) + strlen(between);
  char *text = ARENA_NEW(arena, char, room);
  char *end = text;
  EACH(word, list)
    end = stpcpy(stpcpy(end, word > list.items ? between : ""), *word);
  return text;
}

const char *command_line(struct arena *arena, words list) {
  words all = {0};
  EACH(word, list)
    ADD(arena, all, quoted(arena, *word));
  return join(arena, all, " ");
}
