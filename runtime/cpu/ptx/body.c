// A function's body: its scopes, labels and instructions.
#include "cpu/ptx/syntax.h"

struct reader {
  struct lexer lexer;
  const struct ptx_unit *unit;
  struct ptx_body *body;
  struct ptx_scope *scope;
  // For the next instruction.
  const char *file;
  uint32_t line;
  uint32_t used_bytes;
};

static struct ptx_local *declare(struct reader *reader, struct span name, enum local_kind kind) {
  struct ptx_local *local = POOL_NEW(reader->lexer.pool, struct ptx_local, 1);
  local->kind = kind;
  names_put(reader->lexer.pool, &reader->scope->locals, name, local);
  return local;
}

static void declare_variable(struct reader *reader, const struct ptx_variable *variable) {
  if (!variable->range) {
    declare(reader, variable->name, LOCAL_VARIABLE)->variable = *variable;
    return;
  }
  struct ptx_variable *range = POOL_NEW(reader->lexer.pool, struct ptx_variable, 1);
  *range = *variable;
  names_put(reader->lexer.pool, &reader->scope->ranges, variable->name, range);
}

// The registers of a range come into being as they are used.
static struct ptx_local *find_in_range(struct pool *pool, struct ptx_scope *scope,
                                       struct span name) {
  uint64_t index = 0;
  uint64_t weight = 1;
  for (struct span prefix = name; prefix.length > 1 && weight <= UINT32_MAX; weight *= 10) {
    char digit = prefix.text[--prefix.length];
    if (digit < '0' || digit > '9')
      break;
    index += weight * (uint64_t)(digit - '0');
    const struct ptx_variable *range = names_get(&scope->ranges, prefix);
    if (range && index < range->range) {
      struct ptx_local *local = POOL_NEW(pool, struct ptx_local, 1);
      local->variable = *range;
      names_put(pool, &scope->locals, name, local);
      return local;
    }
  }
  return NULL;
}

struct ptx_local *ptx_find_local(struct pool *pool, struct ptx_scope *scope, struct span name) {
  struct ptx_local *local = NULL;
  for (; scope && !local; scope = scope->parent) {
    local = names_get(&scope->locals, name);
    if (!local)
      local = find_in_range(pool, scope, name);
  }
  return local;
}

static struct ptx_operand read_operand(struct lexer *lexer);

static void read_items(struct lexer *lexer, struct ptx_operand *list, int closer) {
  if (lexer->kind != closer) {
    do {
      struct ptx_operand item = read_operand(lexer);
      *PUSH(lexer->pool, list->items) = item;
    } while (lex_accept(lexer, ','));
  }
  lex_expect(lexer, closer);
}

static struct ptx_operand read_name(struct lexer *lexer) {
  struct ptx_operand operand = {.form = FORM_NAME, .literal.type = S64};
  operand.is_negated = lex_accept(lexer, '!');
  operand.name = lex_expect(lexer, TOKEN_NAME);
  if (lexer->kind == TOKEN_DOTTED)
    operand.component = lex_advance(lexer);
  if (lexer->kind == '+' || lexer->kind == '-')
    operand.literal = lex_constant(lexer);
  return operand;
}

// Textures and tensors have further items in their brackets.
static struct ptx_operand read_address(struct lexer *lexer) {
  struct ptx_operand address = lexer->kind == TOKEN_NAME
                                   ? read_name(lexer)
                                   : (struct ptx_operand){.literal = lex_constant(lexer)};
  address.form = FORM_ADDRESS;
  lex_accept(lexer, ',');
  read_items(lexer, &address, ']');
  return address;
}

// A parenthesis opens the arguments of a call, or else a constant expression.
static bool is_at_arguments(const struct lexer *lexer) {
  struct lexer ahead = *lexer;
  return lex_accept(&ahead, '(') && (ahead.kind == TOKEN_NAME || ahead.kind == ')');
}

static struct ptx_operand read_operand(struct lexer *lexer) {
  struct ptx_operand operand = {.form = FORM_LIST};
  lex_enter(lexer);
  if (lex_accept(lexer, '[')) {
    operand = read_address(lexer);
  } else if (lex_accept(lexer, '{')) {
    read_items(lexer, &operand, '}');
  } else if (is_at_arguments(lexer)) {
    lex_advance(lexer);
    read_items(lexer, &operand, ')');
  } else if (lexer->kind == TOKEN_NAME || lexer->kind == '!') {
    operand = read_name(lexer);
  } else {
    operand = (struct ptx_operand){.form = FORM_LITERAL, .literal = lex_constant(lexer)};
  }
  if (lex_accept(lexer, '|')) {
    struct ptx_operand pair = {.form = FORM_PAIR};
    *PUSH(lexer->pool, pair.items) = operand;
    operand = read_name(lexer);
    *PUSH(lexer->pool, pair.items) = operand;
    operand = pair;
  }
  lex_leave(lexer);
  return operand;
}

static void read_instruction(struct reader *reader, struct span opcode, struct ptx_operand *guard) {
  struct lexer *lexer = &reader->lexer;
  struct ptx_instruction instruction = {.opcode = opcode,
                                        .spelling = opcode,
                                        .guard = guard,
                                        .scope = reader->scope,
                                        .file = reader->file,
                                        .line = reader->line,
                                        .used_bytes = reader->used_bytes};
  reader->used_bytes = 0;
  while (lexer->kind == TOKEN_DOTTED) {
    instruction.spelling.length = (size_t)(lexer->next - opcode.text);
    *PUSH(lexer->pool, instruction.modifiers) = lex_advance(lexer);
  }
  struct ptx_operand operands = {0};
  read_items(lexer, &operands, ';');
  instruction.operands.items = operands.items.items;
  instruction.operands.count = operands.items.count;
  *PUSH(lexer->pool, reader->body->instructions) = instruction;
}

static void read_label(struct reader *reader, struct span name) {
  struct lexer *lexer = &reader->lexer;
  if (lex_accept_dotted(lexer, "branchtargets")) {
    struct ptx_local *list = declare(reader, name, LOCAL_TARGETS);
    do
      *PUSH(lexer->pool, list->targets) = lex_expect(lexer, TOKEN_NAME);
    while (lex_accept(lexer, ','));
    lex_expect(lexer, ';');
  } else if (lex_accept_dotted(lexer, "callprototype") || lex_accept_dotted(lexer, "calltargets")) {
    lex_skip_past(lexer, ';');
  } else {
    declare(reader, name, LOCAL_LABEL)->instruction = reader->body->instructions.count;
  }
}

static void read_location(struct reader *reader) {
  struct lexer *lexer = &reader->lexer;
  reader->file = names_get(&reader->unit->files, lex_expect(lexer, TOKEN_NUMBER));
  reader->line = (uint32_t)lex_count(lexer, UINT32_MAX);
  if (!reader->body->file)
    reader->body->file = reader->file;
  lex_skip_line(lexer);
}

static void read_pragma(struct reader *reader) {
  struct lexer words;
  lex_begin(&words, reader->lexer.pool, reader->lexer.start,
            lex_expect(&reader->lexer, TOKEN_STRING));
  if (span_is(lex_advance(&words), "used_bytes_mask"))
    reader->used_bytes = (uint32_t)lex_count(&words, UINT32_MAX);
  lex_skip_past(&reader->lexer, ';');
}

static void read_directive(struct reader *reader) {
  struct lexer *lexer = &reader->lexer;
  enum space space = space_named(lexer->token);
  if (lex_accept_dotted(lexer, "loc")) {
    read_location(reader);
  } else if (lex_accept_dotted(lexer, "pragma")) {
    read_pragma(reader);
  } else if (space) {
    lex_advance(lexer);
    struct ptx_variable common = ptx_read_attributes(lexer, space);
    do {
      struct ptx_variable variable = common;
      ptx_read_declarator(lexer, &variable);
      declare_variable(reader, &variable);
    } while (lex_accept(lexer, ','));
    lex_expect(lexer, ';');
  } else {
    lex_fail(lexer, "an instruction or a declaration");
  }
}

static void open_scope(struct reader *reader) {
  struct ptx_scope *scope = POOL_NEW(reader->lexer.pool, struct ptx_scope, 1);
  scope->parent = reader->scope;
  reader->scope = scope;
}

static void read_block(struct reader *reader) {
  struct lexer *lexer = &reader->lexer;
  lex_enter(lexer);
  lex_expect(lexer, '{');
  open_scope(reader);
  while (!lex_accept(lexer, '}')) {
    if (lexer->kind == '{') {
      read_block(reader);
    } else if (lexer->kind == TOKEN_DOTTED) {
      read_directive(reader);
    } else if (lex_accept(lexer, '@')) {
      struct ptx_operand *guard = POOL_NEW(lexer->pool, struct ptx_operand, 1);
      *guard = read_name(lexer);
      read_instruction(reader, lex_expect(lexer, TOKEN_NAME), guard);
    } else if (!lex_accept(lexer, ';')) {
      struct span name = lex_expect(lexer, TOKEN_NAME);
      if (lex_accept(lexer, ':'))
        read_label(reader, name);
      else
        read_instruction(reader, name, NULL);
    }
  }
  reader->scope = reader->scope->parent;
  lex_leave(lexer);
}

void ptx_read_body(struct pool *pool, const struct ptx_unit *unit,
                   const struct ptx_function *function, struct ptx_body *body) {
  struct reader reader = {.unit = unit, .body = body};
  lex_begin(&reader.lexer, pool, unit->text, function->body);
  open_scope(&reader);
  *body = (struct ptx_body){.scope = reader.scope};
  EACH(result, function->results)
    declare(&reader, result->name, LOCAL_VARIABLE)->variable = *result;
  EACH(parameter, function->parameters)
    declare(&reader, parameter->name, LOCAL_VARIABLE)->variable = *parameter;
  read_block(&reader);
}
