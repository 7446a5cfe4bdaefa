// Declarations of variables, parameters and registers.
#include "cpu/ptx/syntax.h"

#define LARGEST_VARIABLE (1ULL << 36)
enum { LARGEST_ALIGNMENT = 1 << 16 };

struct ptx_variable ptx_read_attributes(struct lexer *lexer, enum space space) {
  struct ptx_variable variable = {.space = space};
  uint64_t elements = 1;
  bool describes_pointee = false;
  while (lexer->kind == TOKEN_DOTTED) {
    int vector = span_index(lexer->token, "v2 v4 v8");
    if (lex_accept_dotted(lexer, "align")) {
      uint32_t alignment = (uint32_t)lex_count(lexer, LARGEST_ALIGNMENT);
      variable.alignment = describes_pointee ? variable.alignment : alignment;
    } else if (lex_accept_dotted(lexer, "attribute")) {
      lex_skip_past(lexer, ')');
    } else if (span_is(lexer->token, "ptr") || (describes_pointee && space_named(lexer->token))) {
      describes_pointee = true;
      lex_advance(lexer);
    } else if (vector >= 0) {
      elements = 2ULL << vector;
      lex_advance(lexer);
    } else if (span_index(lexer->token, "texref samplerref surfref") >= 0) {
      variable.type = B64;
      lex_advance(lexer);
    } else if (!variable.type && type_named(lexer->token)) {
      variable.type = type_named(lex_advance(lexer));
    } else {
      break;
    }
  }
  if (!variable.type)
    lex_fail(lexer, "a type");
  variable.bytes = elements * type_bytes(variable.type);
  if (variable.alignment < variable.bytes)
    variable.alignment = (uint32_t)variable.bytes;
  return variable;
}

// Reads name+4 or generic(name)+4. Both are the same, since global addresses are generic too.
static void read_address(struct lexer *lexer, struct ptx_variable *variable, uint32_t shift) {
  struct span symbol = lex_expect(lexer, TOKEN_NAME);
  if (span_is(symbol, "generic") && lex_accept(lexer, '(')) {
    symbol = lex_expect(lexer, TOKEN_NAME);
    lex_expect(lexer, ')');
  }
  uint64_t addend = lexer->kind == '+' || lexer->kind == '-' ? lex_constant(lexer).bits : 0;
  *PUSH(lexer->pool, variable->relocations) = (struct ptx_relocation){
      variable->initial.count, type_bytes(variable->type), shift, symbol, addend};
}

static bool is_at_mask(const struct lexer *lexer) {
  return lexer->kind == TOKEN_NUMBER && lexer->next < lexer->end && *lexer->next == '(';
}

static void read_element(struct lexer *lexer, struct ptx_variable *variable) {
  uint64_t bits = 0;
  if (variable->type == B128)
    lex_fail(lexer, "a value of at most 64 bits");
  if (lexer->kind == TOKEN_NAME) {
    read_address(lexer, variable, 0);
  } else if (is_at_mask(lexer)) {
    uint64_t mask = lex_literal(lexer).bits;
    lex_expect(lexer, '(');
    read_address(lexer, variable, mask ? (uint32_t)__builtin_ctzll(mask) : 0);
    lex_expect(lexer, ')');
  } else {
    bits = literal_as(lex_constant(lexer), variable->type);
  }
  for (uint32_t i = 0; i < type_bytes(variable->type); i++)
    *PUSH(lexer->pool, variable->initial) = (uint8_t)(bits >> 8 * i);
}

static void read_initializer(struct lexer *lexer, struct ptx_variable *variable) {
  bool is_list = lex_accept(lexer, '{');
  if (!is_list || lexer->kind != '}') {
    do
      read_element(lexer, variable);
    while (is_list && lex_accept(lexer, ','));
  }
  if (!variable->bytes)
    variable->bytes = variable->initial.count;
  if (variable->initial.count > variable->bytes)
    lex_fail(lexer, "a value that fits its variable");
  if (is_list)
    lex_expect(lexer, '}');
}

void ptx_read_declarator(struct lexer *lexer, struct ptx_variable *variable) {
  variable->name = lex_expect(lexer, TOKEN_NAME);
  if (lex_accept(lexer, '<')) {
    variable->range = (uint32_t)lex_count(lexer, UINT32_MAX);
    lex_expect(lexer, '>');
  }
  while (lex_accept(lexer, '[')) {
    uint64_t most = LARGEST_VARIABLE / (variable->bytes ? variable->bytes : 1);
    variable->bytes *= lexer->kind == ']' ? 0 : lex_count(lexer, most);
    lex_expect(lexer, ']');
  }
  if (lex_accept(lexer, '='))
    read_initializer(lexer, variable);
}
