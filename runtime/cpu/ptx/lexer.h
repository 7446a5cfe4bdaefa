// Splits PTX into tokens, and reads its constants.
#ifndef WARPTALLY_CPU_PTX_LEXER_H
#define WARPTALLY_CPU_PTX_LEXER_H

#include "cpu/ptx/types.h"

// Any other token is one character, and is its own kind.
enum { TOKEN_END = 256, TOKEN_NAME, TOKEN_DOTTED, TOKEN_NUMBER, TOKEN_STRING };

struct lexer {
  struct pool *pool;
  const char *start; // Of the whole text, for line numbers.
  const char *next;
  const char *end;
  int kind;
  struct span token; // Without a leading dot or quotes.
  unsigned depth;
};

// Starts on `part`, which lies in the text that begins at `start`.
void lex_begin(struct lexer *lexer, struct pool *pool, const char *start, struct span part);
// Returns the token that it passes.
struct span lex_advance(struct lexer *lexer);
_Noreturn void lex_fail(const struct lexer *lexer, const char *expected);

bool lex_accept(struct lexer *lexer, int kind);
bool lex_accept_dotted(struct lexer *lexer, const char *word);
struct span lex_expect(struct lexer *lexer, int kind);
// Passes all tokens up to and including one of this kind.
void lex_skip_past(struct lexer *lexer, int kind);
// Passes the rest of the current token's line.
void lex_skip_line(struct lexer *lexer);
// Passes a pair of braces, and returns them with all that is between.
struct span lex_skip_braces(struct lexer *lexer);

// Around whatever can nest, to bound the reader's own stack.
void lex_enter(struct lexer *lexer);
void lex_leave(struct lexer *lexer);

struct literal {
  enum type type; // S64, F32 or F64.
  uint64_t bits;
};

struct literal lex_literal(struct lexer *lexer);
// A literal or, of integers, an expression.
struct literal lex_constant(struct lexer *lexer);
uint64_t lex_count(struct lexer *lexer, uint64_t most);
// The literal as an operand or an element of this type.
uint64_t literal_as(struct literal literal, enum type type);

#endif
