// The literals and constant expressions of lexer.h.
#include "cpu/ptx/lexer.h"

#include <locale.h>
#include <stdlib.h>

static bool read_digits(struct span digits, unsigned base, uint64_t *value) {
  *value = 0;
  for (size_t i = 0; i < digits.length; i++) {
    char c = digits.text[i];
    unsigned digit = c <= '9' ? (unsigned)(c - '0') : (unsigned)((c | 0x20) - 'a') + 10;
    if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
        __builtin_add_overflow(*value, digit, value))
      return false;
  }
  return digits.length;
}

static bool read_decimal_float(struct span text, uint64_t *bits) {
  char copy[64] = "";
  locale_t plain = text.length < sizeof copy ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
  if (!plain)
    return false;
  char *end = NULL;
  double value = strtod_l(memcpy(copy, text.text, text.length), &end, plain);
  freelocale(plain);
  memcpy(bits, &value, sizeof value);
  return !*end;
}

static bool read_literal(struct span text, struct literal *literal) {
  int prefix = text.length > 2 && text.text[0] == '0' ? text.text[1] | 0x20 : 0;
  if (prefix == 'f' || prefix == 'd') {
    literal->type = prefix == 'f' ? F32 : F64;
    return text.length == 2 + 2 * (size_t)type_bytes(literal->type) &&
           read_digits((struct span){text.text + 2, text.length - 2}, 16, &literal->bits);
  }
  literal->type = S64;
  struct span digits = {text.text, text.length - (text.text[text.length - 1] == 'U')};
  if (prefix == 'x' || prefix == 'b')
    return read_digits((struct span){digits.text + 2, digits.length - 2}, prefix == 'x' ? 16 : 2,
                       &literal->bits);
  if (!memchr(text.text, '.', text.length) && !memchr(text.text, 'e', text.length) &&
      !memchr(text.text, 'E', text.length))
    return read_digits(digits, text.text[0] == '0' ? 8 : 10, &literal->bits);
  literal->type = F64;
  return read_decimal_float(text, &literal->bits);
}

struct literal lex_literal(struct lexer *lexer) {
  struct literal literal = {S64, 0};
  if (lexer->kind != TOKEN_NUMBER || !read_literal(lexer->token, &literal))
    lex_fail(lexer, "a number");
  lex_advance(lexer);
  return literal;
}

static struct literal read_term(struct lexer *lexer) {
  struct literal term;
  lex_enter(lexer);
  if (lex_accept(lexer, '-')) {
    term = read_term(lexer);
    term.bits = term.type == S64 ? -term.bits : term.bits ^ 1ULL << (8 * type_bytes(term.type) - 1);
  } else if (lex_accept(lexer, '~')) {
    term = read_term(lexer);
    term.bits = ~term.bits;
  } else if (lex_accept(lexer, '+')) {
    term = read_term(lexer);
  } else if (lex_accept(lexer, '(')) {
    term = lex_constant(lexer);
    lex_expect(lexer, ')');
  } else {
    term = lex_literal(lexer);
  }
  lex_leave(lexer);
  return term;
}

// C's order; zero for a token that is no operator here.
static int precedence_of(const struct lexer *lexer) {
  if (lexer->kind == '<' || lexer->kind == '>')
    return lexer->token.length == 2 ? 4 : 0;
  static const int table[TOKEN_END] = {['|'] = 1, ['^'] = 2, ['&'] = 3,
                                       ['+'] = 5, ['-'] = 5, ['*'] = 6};
  return lexer->kind < TOKEN_END ? table[lexer->kind] : 0;
}

static uint64_t apply(int symbol, uint64_t left, uint64_t right) {
  switch (symbol) {
  case '|':
    return left | right;
  case '^':
    return left ^ right;
  case '&':
    return left & right;
  case '<':
    return left << right % 64;
  case '>':
    return (uint64_t)((int64_t)left >> right % 64);
  case '+':
    return left + right;
  case '-':
    return left - right;
  default:
    return left * right;
  }
}

static struct literal read_expression(struct lexer *lexer, int above) {
  struct literal left = read_term(lexer);
  while (precedence_of(lexer) > above) {
    int symbol = lexer->kind;
    int precedence = precedence_of(lexer);
    lex_advance(lexer);
    struct literal right = read_expression(lexer, precedence);
    if (left.type != S64 || right.type != S64)
      lex_fail(lexer, "an expression of integers");
    left.bits = apply(symbol, left.bits, right.bits);
  }
  return left;
}

struct literal lex_constant(struct lexer *lexer) {
  return read_expression(lexer, 0);
}

uint64_t lex_count(struct lexer *lexer, uint64_t most) {
  struct lexer before = *lexer;
  struct literal literal = lex_literal(lexer);
  if (literal.type != S64 || literal.bits > most)
    lex_fail(&before, "a smaller whole number");
  return literal.bits;
}

// Like ptxas, this takes an f32's bits as they are where an f64 is wanted.
uint64_t literal_as(struct literal literal, enum type type) {
  union {
    uint64_t bits;
    double wide;
    float narrow;
  } from = {literal.bits}, to = {0};
  if (literal.type == F64 && type_bytes(type) == 4)
    to.narrow = (float)from.wide;
  else if (literal.type == S64 && type == F32)
    to.narrow = (float)(int64_t)literal.bits;
  else if (literal.type == S64 && type == F64)
    to.wide = (double)(int64_t)literal.bits;
  else
    to.bits = literal.bits;
  return to.bits;
}
