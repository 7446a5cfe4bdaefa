// The top level of a PTX text.
#include "cpu/ptx/syntax.h"

static struct ptx_variable read_parameter(struct lexer *lexer) {
  enum space space = lexer->kind == TOKEN_DOTTED ? space_named(lexer->token) : SPACE_GENERIC;
  if (space != SPACE_PARAM && space != SPACE_REG)
    lex_fail(lexer, "a parameter");
  lex_advance(lexer);
  struct ptx_variable parameter = ptx_read_attributes(lexer, space);
  ptx_read_declarator(lexer, &parameter);
  return parameter;
}

static void read_parameters(struct lexer *lexer, struct ptx_function *function, bool are_results) {
  if (!lex_accept(lexer, '(') || lex_accept(lexer, ')'))
    return;
  do {
    struct ptx_variable parameter = read_parameter(lexer);
    if (are_results)
      *PUSH(lexer->pool, function->results) = parameter;
    else
      *PUSH(lexer->pool, function->parameters) = parameter;
  } while (lex_accept(lexer, ','));
  lex_expect(lexer, ')');
}

static struct wt_dim3 read_shape(struct lexer *lexer) {
  struct wt_dim3 shape = {(unsigned)lex_count(lexer, UINT16_MAX), 1, 1};
  if (lex_accept(lexer, ','))
    shape.y = (unsigned)lex_count(lexer, UINT16_MAX);
  if (lex_accept(lexer, ','))
    shape.z = (unsigned)lex_count(lexer, UINT16_MAX);
  return shape;
}

static void read_function_directive(struct lexer *lexer, struct ptx_function *function) {
  if (lex_accept_dotted(lexer, "maxntid")) {
    function->max_block = read_shape(lexer);
  } else if (lex_accept_dotted(lexer, "reqntid")) {
    function->required_block = read_shape(lexer);
  } else if (lex_accept_dotted(lexer, "reqnctapercluster")) {
    struct wt_dim3 cluster = read_shape(lexer);
    function->needs_cluster |= cluster.x > 1 || cluster.y > 1 || cluster.z > 1;
  } else if (lex_accept_dotted(lexer, "blocksareclusters")) {
    function->needs_cluster = true;
  } else if (lex_accept_dotted(lexer, "pragma")) {
    lex_skip_past(lexer, ';');
  } else if (span_index(lexer->token, "maxnreg minnctapersm maxnctapersm maxclusterrank noreturn "
                                      "explicitcluster abi_preserve abi_preserve_control") >= 0) {
    lex_advance(lexer);
    lex_accept(lexer, TOKEN_NUMBER);
  } else {
    lex_fail(lexer, "a function's body");
  }
}

static struct ptx_function *read_function(struct lexer *lexer, bool is_kernel) {
  struct ptx_function *function = POOL_NEW(lexer->pool, struct ptx_function, 1);
  function->is_kernel = is_kernel;
  if (!is_kernel)
    read_parameters(lexer, function, true);
  function->name = lex_expect(lexer, TOKEN_NAME);
  read_parameters(lexer, function, false);
  while (lexer->kind == TOKEN_DOTTED)
    read_function_directive(lexer, function);
  if (!lex_accept(lexer, ';'))
    function->body = lex_skip_braces(lexer);
  return function;
}

static void read_variables(struct lexer *lexer, struct ptx_unit *unit, enum linkage linkage) {
  enum space space = lexer->kind == TOKEN_DOTTED ? space_named(lexer->token) : SPACE_GENERIC;
  if (space != SPACE_GLOBAL && space != SPACE_CONST && space != SPACE_SHARED)
    lex_fail(lexer, "a function or a variable");
  lex_advance(lexer);
  struct ptx_variable common = ptx_read_attributes(lexer, space);
  do {
    struct ptx_variable *variable = POOL_NEW(lexer->pool, struct ptx_variable, 1);
    *variable = common;
    ptx_read_declarator(lexer, variable);
    *PUSH(lexer->pool, unit->items) =
        (struct ptx_item){.name = variable->name, .linkage = linkage, .variable = variable};
  } while (lex_accept(lexer, ','));
  lex_expect(lexer, ';');
}

static void read_item(struct lexer *lexer, struct ptx_unit *unit) {
  enum linkage linkage = LINKAGE_INTERNAL;
  if (lex_accept_dotted(lexer, "extern"))
    linkage = LINKAGE_EXTERN;
  else if (lex_accept_dotted(lexer, "visible"))
    linkage = LINKAGE_VISIBLE;
  else if (lex_accept_dotted(lexer, "weak") || lex_accept_dotted(lexer, "common"))
    linkage = LINKAGE_WEAK;
  bool is_kernel = lex_accept_dotted(lexer, "entry");
  if (is_kernel || lex_accept_dotted(lexer, "func")) {
    struct ptx_function *function = read_function(lexer, is_kernel);
    *PUSH(lexer->pool, unit->items) =
        (struct ptx_item){.name = function->name, .linkage = linkage, .function = function};
  } else {
    read_variables(lexer, unit, linkage);
  }
}

static void read_alias(struct lexer *lexer, struct ptx_unit *unit) {
  struct span name = lex_expect(lexer, TOKEN_NAME);
  lex_expect(lexer, ',');
  struct span original = lex_expect(lexer, TOKEN_NAME);
  lex_expect(lexer, ';');
  *PUSH(lexer->pool, unit->items) = (struct ptx_item){.name = name, .alias_of = original};
}

static void read_target(struct lexer *lexer, struct ptx_unit *unit) {
  do {
    struct span word = lex_expect(lexer, TOKEN_NAME);
    if (!span_starts_with(word, "sm_"))
      continue;
    unit->architecture = 0;
    for (size_t i = strlen("sm_"); i < word.length && i < 6 && word.text[i] <= '9'; i++)
      unit->architecture = 10 * unit->architecture + (uint32_t)(word.text[i] - '0');
  } while (lex_accept(lexer, ','));
}

// Compilers escape quotes and backslashes, and write bytes beyond ASCII in octal.
static char *unescape(struct pool *pool, struct span quoted) {
  char *text = pool_string(pool, quoted.text, quoted.length);
  char *out = text;
  for (const char *in = text; *in; in++) {
    if (*in == '\\' && strspn(in + 1, "01234567") >= 3) {
      *out++ = (char)((in[1] - '0') << 6 | (in[2] - '0') << 3 | (in[3] - '0'));
      in += 3;
    } else {
      in += *in == '\\' && in[1];
      *out++ = *in;
    }
  }
  *out = '\0';
  return text;
}

static void read_file(struct lexer *lexer, struct ptx_unit *unit) {
  struct span number = lex_expect(lexer, TOKEN_NUMBER);
  struct span name = lex_expect(lexer, TOKEN_STRING);
  if (lexer->kind == TOKEN_STRING) // The first was its folder.
    name = lex_advance(lexer);
  while (lex_accept(lexer, ','))
    lex_expect(lexer, TOKEN_NUMBER);
  names_put(lexer->pool, &unit->files, number, unescape(lexer->pool, name));
}

void ptx_read_unit(struct pool *pool, struct span text, struct ptx_unit *unit) {
  *unit = (struct ptx_unit){.text = text.text};
  struct lexer lexer;
  lex_begin(&lexer, pool, text.text, text);
  if (!lex_accept_dotted(&lexer, "version"))
    lex_fail(&lexer, ".version");
  lex_expect(&lexer, TOKEN_NUMBER);
  while (lexer.kind != TOKEN_END) {
    if (lex_accept_dotted(&lexer, "target")) {
      read_target(&lexer, unit);
    } else if (lex_accept_dotted(&lexer, "address_size")) {
      if (!span_is(lexer.token, "64"))
        lex_fail(&lexer, "64");
      lex_advance(&lexer);
    } else if (lex_accept_dotted(&lexer, "file")) {
      read_file(&lexer, unit);
    } else if (lex_accept_dotted(&lexer, "section")) {
      lex_expect(&lexer, TOKEN_DOTTED);
      lex_skip_braces(&lexer);
    } else if (lex_accept_dotted(&lexer, "pragma")) {
      lex_skip_past(&lexer, ';');
    } else if (lex_accept_dotted(&lexer, "alias")) {
      read_alias(&lexer, unit);
    } else {
      read_item(&lexer, unit);
    }
  }
}
