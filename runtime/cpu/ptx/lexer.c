#include "cpu/ptx/lexer.h"

enum { DEEPEST = 64 };

// Not <ctype.h>: the program may have set any locale.
static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

static bool is_at(const struct lexer *lexer, const char *at, const char pair[2]) {
  return lexer->end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

static const char *past(const struct lexer *lexer, const char *at, const char *ending) {
  const char *found = memmem(at, (size_t)(lexer->end - at), ending, strlen(ending));
  return found ? found + strlen(ending) : lexer->end;
}

static const char *past_blanks(const struct lexer *lexer, const char *at) {
  while (at < lexer->end) {
    if ((unsigned char)*at <= ' ')
      at++;
    else if (is_at(lexer, at, "//"))
      at = past(lexer, at, "\n");
    else if (is_at(lexer, at, "/*"))
      at = past(lexer, at + 2, "*/");
    else
      break;
  }
  return at;
}

static const char *past_word(const struct lexer *lexer, const char *at) {
  while (at < lexer->end && is_word_character(*at))
    at++;
  return at;
}

static const char *past_number(const struct lexer *lexer, const char *start) {
  const char *at = past_word(lexer, start);
  if (at < lexer->end && *at == '.')
    at = past_word(lexer, at + 1);
  bool has_prefix = at - start > 1 && strchr("xXfFdD", start[1]);
  if (!has_prefix && at < lexer->end && (*at == '-' || *at == '+') && strchr("eE", at[-1]))
    at = past_word(lexer, at + 1);
  return at;
}

static const char *closing_quote(const struct lexer *lexer, const char *at) {
  while (at < lexer->end && *at != '"')
    at += *at == '\\' && lexer->end - at > 1 ? 2 : 1;
  return at;
}

struct span lex_advance(struct lexer *lexer) {
  struct span passed = lexer->token;
  const char *start = past_blanks(lexer, lexer->next);
  const char *end = start;
  if (start == lexer->end) {
    lexer->kind = TOKEN_END;
  } else if (is_digit(*start)) {
    lexer->kind = TOKEN_NUMBER;
    end = past_number(lexer, start);
  } else if (is_word_character(*start) || *start == '%') {
    lexer->kind = TOKEN_NAME;
    end = past_word(lexer, start + 1);
  } else if (*start == '.') {
    lexer->kind = TOKEN_DOTTED;
    end = past_word(lexer, ++start);
    while (is_at(lexer, end, "::"))
      end = past_word(lexer, end + 2);
  } else if (*start == '"') {
    lexer->kind = TOKEN_STRING;
    end = closing_quote(lexer, ++start);
  } else {
    lexer->kind = (unsigned char)*start;
    end += is_at(lexer, start, "<<") || is_at(lexer, start, ">>") ? 2 : 1;
  }
  lexer->token = (struct span){start, (size_t)(end - start)};
  lexer->next = end + (lexer->kind == TOKEN_STRING && end < lexer->end);
  return passed;
}

void lex_begin(struct lexer *lexer, struct pool *pool, const char *start, struct span part) {
  *lexer = (struct lexer){
      .pool = pool, .start = start, .next = part.text, .end = part.text + part.length};
  lex_advance(lexer);
}

void lex_fail(const struct lexer *lexer, const char *expected) {
  size_t line = 1;
  for (const char *at = lexer->start; at < lexer->token.text; at++)
    line += *at == '\n';
  if (lexer->kind == TOKEN_END)
    fail(lexer->pool->failure, "the PTX ends at line %zu, where %s should follow", line, expected);
  fail(lexer->pool->failure, "line %zu of the PTX has '%s%.*s' where %s should be", line,
       lexer->kind == TOKEN_DOTTED ? "." : "", SPAN_ARGUMENTS(lexer->token), expected);
}

bool lex_accept(struct lexer *lexer, int kind) {
  if (lexer->kind != kind)
    return false;
  lex_advance(lexer);
  return true;
}

bool lex_accept_dotted(struct lexer *lexer, const char *word) {
  return span_is(lexer->token, word) && lex_accept(lexer, TOKEN_DOTTED);
}

struct span lex_expect(struct lexer *lexer, int kind) {
  static const char *const kinds[] = {"the end", "a name", "a directive", "a number", "a string"};
  if (lexer->kind != kind)
    lex_fail(lexer, kind >= TOKEN_END ? kinds[kind - TOKEN_END]
                                      : (const char[]){'\'', (char)kind, '\'', '\0'});
  return lex_advance(lexer);
}

void lex_skip_past(struct lexer *lexer, int kind) {
  while (lexer->kind != kind && lexer->kind != TOKEN_END)
    lex_advance(lexer);
  lex_expect(lexer, kind);
}

void lex_skip_line(struct lexer *lexer) {
  lexer->next = past(lexer, lexer->next, "\n");
  lex_advance(lexer);
}

struct span lex_skip_braces(struct lexer *lexer) {
  const char *start = lex_expect(lexer, '{').text;
  for (size_t open = 1;; lex_advance(lexer)) {
    if (lexer->kind == '{')
      open++;
    else if (lexer->kind == TOKEN_END || (lexer->kind == '}' && !--open))
      return (struct span){start, (size_t)(lex_expect(lexer, '}').text + 1 - start)};
  }
}

void lex_enter(struct lexer *lexer) {
  if (++lexer->depth > DEEPEST)
    lex_fail(lexer, "something less deeply nested");
}

void lex_leave(struct lexer *lexer) {
  lexer->depth--;
}
