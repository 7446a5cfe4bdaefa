#include "source/comments.h"

#include "support/words.h"
#include <ctype.h>
#include <string.h>

// Without semicolons, as among macros, a statement would never end.
enum { MOST_STATEMENT_LINES = 8, MOST_DELIMITER_BYTES = 16 };

// A comment whose statement has left a brace open.
struct heading {
  size_t comment;
  long depth;
};

struct lexer {
  struct arena *arena;
  comment_list comments;
  uint32_t line;
  // What the line before left open.
  bool is_in_comment;
  char quote;
  char raw_end[MOST_DELIMITER_BYTES + sizeof ")\""];
  // The statement that is being read.
  uint32_t first;
  size_t settled; // The comments that know theirs.
  long depth;     // Of braces.
  LIST(struct heading) headings;
};

// These four return where the code goes on, or the end of the line.

static const char *take_comment(struct lexer *lexer, const char *text, bool is_block) {
  const char *end = is_block ? strstr(text, "*/") : NULL;
  size_t length = end ? (size_t)(end - text) : strlen(text);
  *APPEND(lexer->arena, lexer->comments) = (struct comment){lexer->line, text, length, 0, 0, 0};
  lexer->is_in_comment = is_block && !end;
  return end ? end + 2 : text + length;
}

static const char *skip_quoted(struct lexer *lexer, const char *at, char quote) {
  lexer->quote = '\0';
  for (; *at && *at != quote; at++) {
    if (*at == '\\' && at[1])
      at++;
    else if (*at == '\\')
      lexer->quote = quote;
  }
  return *at ? at + 1 : at;
}

static const char *skip_raw(struct lexer *lexer, const char *at) {
  const char *end = strstr(at, lexer->raw_end);
  if (!end)
    return at + strlen(at);
  end += strlen(lexer->raw_end);
  *lexer->raw_end = '\0';
  return end;
}

// A number may have apostrophes in it, and a name may start a raw string.
static const char *skip_word(struct lexer *lexer, const char *start) {
  const char *at = start;
  while (is_name_byte(*at) || (*at == '\'' && isdigit((unsigned char)*start)))
    at++;
  if (*at != '"' || at[-1] != 'R' || at - start > 3)
    return at;
  const char *open = memchr(at, '(', strnlen(at, MOST_DELIMITER_BYTES + 2));
  if (!open)
    return at;
  *lexer->raw_end = ')';
  memcpy(mempcpy(lexer->raw_end + 1, at + 1, (size_t)(open - at - 1)), "\"", 2);
  return skip_raw(lexer, open + 1);
}

static void count_brace(struct lexer *lexer, char byte) {
  lexer->depth += (byte == '{') - (byte == '}');
  for (; lexer->headings.count; lexer->headings.count--) {
    struct heading inner = lexer->headings.items[lexer->headings.count - 1];
    if (inner.depth <= lexer->depth)
      break;
    lexer->comments.items[inner.comment].body_last = lexer->line;
  }
}

// Returns the first character of its last token, or zero if it has no code.
static char read_code(struct lexer *lexer, const char *at) {
  char last = lexer->quote || *lexer->raw_end ? '"' : '\0';
  if (lexer->is_in_comment)
    at = take_comment(lexer, at, true);
  else if (lexer->quote)
    at = skip_quoted(lexer, at, lexer->quote);
  else if (*lexer->raw_end)
    at = skip_raw(lexer, at);
  while (*at) {
    if (starts_with(at, "//") || starts_with(at, "/*")) {
      at = take_comment(lexer, at + 2, at[1] == '*');
      continue;
    }
    if (!isspace((unsigned char)*at) && *at != '\\')
      last = *at;
    count_brace(lexer, *at);
    if (*at == '"' || *at == '\'')
      at = skip_quoted(lexer, at + 1, *at);
    else
      at = is_name_byte(*at) ? skip_word(lexer, at) : at + 1;
  }
  return last;
}

static void end_statement(struct lexer *lexer, bool opens_body) {
  for (; lexer->settled < lexer->comments.count; lexer->settled++) {
    lexer->comments.items[lexer->settled].first = lexer->first ? lexer->first : lexer->line;
    lexer->comments.items[lexer->settled].last = lexer->line;
    if (opens_body)
      *APPEND(lexer->arena, lexer->headings) = (struct heading){lexer->settled, lexer->depth};
  }
  lexer->first = 0;
}

comment_list find_comments(struct arena *arena, const struct source *source) {
  struct lexer lexer = {.arena = arena};
  EACH(text, source->lines) {
    lexer.line++;
    char last = read_code(&lexer, *text);
    // A comment above a #pragma is meant for what follows that.
    if (!last || (*text)[strspn(*text, " \t")] == '#')
      continue;
    if (!lexer.first)
      lexer.first = lexer.line;
    if (strchr(";{}", last) || lexer.line - lexer.first + 1 >= MOST_STATEMENT_LINES)
      end_statement(&lexer, last == '{');
  }
  end_statement(&lexer, false);
  return lexer.comments;
}
