#include "printer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct text {
  char is[640];
};

struct printer {
  const struct program *program;
  const struct function *function;
  int indent;
  ptrdiff_t label; // Of the innermost labelled block.
};

static __attribute__((format(printf, 1, 2))) struct text format(const char *form, ...) {
  struct text text;
  va_list arguments;
  va_start(arguments, form);
  int length = vsnprintf(text.is, sizeof text.is, form, arguments);
  va_end(arguments);
  if (length >= (int)sizeof text.is)
    abort();
  return text;
}

static struct text expand(const char *form, const char *at, const char *hash, const char *dollar) {
  struct text text = {""};
  for (; *form; form++) {
    const char *part = (const char[]){*form, 0};
    if (*form == '@' || *form == '#')
      part = *form == '@' ? at : hash;
    text = format("%s%s", text.is, *form == '$' ? dollar : part);
  }
  return text;
}

static void print_line(const struct printer *printer, struct text text) {
  printf("%*s%s\n", 2 * printer->indent, "", text.is);
}

// `form` is one of the texts of the place's holder.
static struct text of_place(const struct printer *printer, const char *form, struct place place,
                            const char *pointer) {
  struct text index = format("%u", place.index);
  if (place.index_kind == COUNTER_INDEX)
    index = format("(i + %u) %% %d", place.index, MAX_CELLS);
  else if (place.index_kind == INPUT_INDEX)
    index = format("bit(%u)", place.index);
  return expand(form, format("v%td", place.variable - printer->program->variables).is, index.is,
                pointer);
}

static struct text of_variable(const struct printer *printer, const char *form,
                               const struct variable *variable) {
  return of_place(printer, form, (struct place){.variable = variable}, "");
}

static struct text cell_text(const struct printer *printer, struct place place) {
  return of_place(printer, place.variable->holder->read, place, "");
}

static struct text whole_text(const struct printer *printer, struct place place) {
  return of_variable(printer, place.variable->holder->whole, place.variable);
}

static struct text value_text(const struct printer *printer, struct place place) {
  if (!place.variable)
    return format("(u32 *)nullptr");
  struct text cell = cell_text(printer, place);
  return place.offset ? format("(%s %c %d)", cell.is, "+-"[place.offset < 0], abs(place.offset))
                      : cell;
}

static struct text target_text(const struct printer *printer, const struct holder *indirect,
                               struct place place) {
  return indirect->family ? whole_text(printer, place) : cell_text(printer, place);
}

static struct text test_text(const struct printer *printer, const struct test *test) {
  const char *relation = test->is_negated ? "!=" : "==";
  const char *negation = test->is_negated ? "!" : "";
  if (test->kind == ARE_EQUAL)
    return format("%s %s %s", value_text(printer, test->left).is, relation,
                  value_text(printer, test->right).is);
  if (test->kind == IS_SET)
    return format("%s%s", negation, value_text(printer, test->left).is);
  if (test->kind == IS_TRIP)
    return format("i %s %u", relation, test->number);
  return format("%sbit(%u%s)", negation, test->number, test->kind == INPUT_BIT ? "" : " + i");
}

// `form` assigns to @, which is a temporary unless the place is an lvalue.
static struct text write_text(const struct printer *printer, const char *form, struct place to,
                              struct text value) {
  if (is_lvalue(to.variable))
    return expand(form, cell_text(printer, to).is, "", value.is);
  return format("{ u32 *t; %s %s }", expand(form, "t", "", value.is).is,
                of_place(printer, to.variable->holder->write, to, "t").is);
}

static struct text function_name(const struct printer *printer, const struct function *function) {
  return format("f%td", function - printer->program->functions);
}

static struct text joined(struct text list, struct text item) {
  return format("%s%s%s", list.is, *list.is ? ", " : "", item.is);
}

static struct text call_text(const struct printer *printer, const struct statement *call) {
  const struct function *callee = call->callee;
  bool is_recursion = callee == printer->function;
  struct text arguments = {""};
  for (unsigned i = 0; i < callee->parameter_count; i++) {
    const struct holder *holder = callee->parameters[i]->holder;
    struct text argument = holder->family || holder->aim
                               ? target_text(printer, holder, call->from[i])
                               : value_text(printer, call->from[i]);
    arguments = joined(arguments, expand(holder->aim ? holder->aim : "$", "", "", argument.is));
  }
  if (callee->is_recursive)
    arguments =
        joined(arguments, is_recursion ? format("depth - 1") : format("%d", RECURSION_DEPTH));
  struct text text = expand(call->style->text, "", function_name(printer, callee).is, arguments.is);
  text = call->to.variable ? write_text(printer, "@ = $;", call->to, text) : format("%s;", text.is);
  return format("%s%s", is_recursion ? "if (depth) " : "", text.is);
}

static struct text simple_text(const struct printer *printer, const struct statement *statement) {
  const char *form = statement->style->text;
  struct place to = statement->to;
  const struct place *from = statement->from;
  switch (statement->style->kind) {
  case ALLOCATE:
  case ASSIGN:
    return write_text(printer, form, to, value_text(printer, from[0]));
  case SELECT:
    return write_text(printer, form, to,
                      format("%s ? %s : %s", test_text(printer, &statement->test).is,
                             value_text(printer, from[0]).is, value_text(printer, from[1]).is));
  case SWAP:
    return expand(form, cell_text(printer, to).is, "", cell_text(printer, from[0]).is);
  case COPY_WHOLE:
    return expand(form, whole_text(printer, to).is, "", whole_text(printer, from[0]).is);
  case AIM:
    return of_place(printer, to.variable->holder->aim, to,
                    target_text(printer, to.variable->holder, from[0]).is);
  case CALL:
    return call_text(printer, statement);
  case MIX:
    return expand(form, "", value_text(printer, from[1]).is, value_text(printer, from[0]).is);
  case USE_BY_HOLDER:
    return of_place(printer, from[0].variable->holder->use, from[0], "");
  case RETURN:
    return printer->function->has_result ? expand(form, "", "", value_text(printer, from[0]).is)
                                         : format("return;");
  case GOTO:
    return expand(form, "", format("%td", printer->label).is, "");
  default:
    return expand(form, "", format("%u", statement->number).is, value_text(printer, from[0]).is);
  }
}

static void print_block(struct printer printer, const struct block *block);

static void print_compound(struct printer printer, const struct statement *statement) {
  const struct style *style = statement->style;
  struct text test = test_text(&printer, &statement->test);
  if (style->kind == LABELLED)
    printer.label = statement - printer.program->statements;
  struct text number = style->kind == LOOP ? format("%u + (%s)", statement->number, test.is)
                                           : format("%td", printer.label);
  print_line(&printer, expand(style->text, "", number.is, test.is));
  print_block(printer, statement->body);
  if (style->kind != IF || statement->other->count)
    print_line(&printer, expand(style->closing, "", number.is, ""));
  if (statement->other) {
    print_block(printer, statement->other);
    print_line(&printer, format("}"));
  }
}

static void print_block(struct printer printer, const struct block *block) {
  const struct variable *first = printer.program->variables;
  const struct variable *end = first + printer.program->variable_count;
  printer.indent++;
  for (const struct variable *variable = first; variable < end; variable++)
    if (variable->block == block)
      print_line(&printer, of_variable(&printer, variable->holder->declaration, variable));
  for (unsigned i = 0; i < block->count; i++) {
    if (block->statements[i]->body)
      print_compound(printer, block->statements[i]);
    else
      print_line(&printer, simple_text(&printer, block->statements[i]));
  }
  for (const struct variable *variable = first; variable < end; variable++)
    if (variable->block == block && variable->holder->end)
      print_line(&printer, of_variable(&printer, variable->holder->end, variable));
}

static void print_function(const struct program *program, const struct function *function) {
  struct printer printer = {.program = program, .function = function};
  struct text parameters = {""};
  for (unsigned i = 0; i < function->parameter_count; i++) {
    const struct variable *parameter = function->parameters[i];
    parameters =
        joined(parameters, of_variable(&printer, parameter->holder->declaration, parameter));
  }
  if (function->is_recursive)
    parameters = joined(parameters, format("int depth"));
  printf("%s %s%s(%s) {\n", function->heading->text, function->has_result ? "u32 *" : "void ",
         function_name(&printer, function).is, parameters.is);
  print_block(printer, function->body);
  puts(function->has_result ? "  return nullptr;\n}" : "}");
}

void print_opening(void) {
  puts("#include \"kernels.cuh\"\n#ifndef __CUDA_ARCH__\n#include \"dialect.cuh\"");
}

void print_program(const struct program *program, unsigned seed, const struct outcome *outcome) {
  struct printer printer = {.program = program};
  printf("\nnamespace seed_%u {\n", seed);
  for (unsigned i = 0; i < program->variable_count; i++) {
    const struct variable *variable = &program->variables[i];
    if (has_trait(variable, IS_GLOBAL) && variable->holder->declaration)
      print_line(&printer, of_variable(&printer, variable->holder->declaration, variable));
  }
  for (unsigned i = program->function_count; i--;)
    print_function(program, &program->functions[i]);
  printf("static const trial expected = {%u, {", seed);
  for (unsigned run = 0; run < RUNS; run++)
    printf("%#x, ", program->inputs[run]);
  printf("}, {{");
  for (unsigned run = 0; run < RUNS; run++)
    printf("%#x, ", outcome->checksums[run]);
  printf("}, %u, %u}};\n}\n", outcome->allocations, outcome->leaks);
}

// With many more programs in main, its proof would run out of budget.
void print_closing(unsigned first_seed, unsigned count) {
  puts("\nint main(int argc, char **argv) {\n  begin_trials(argc, argv);");
  for (unsigned seed = first_seed; seed < first_seed + count; seed++)
    printf("  TRY_FROM_%s(seed_%u)\n", seed % 5 ? "ELSEWHERE" : "MAIN", seed);
  puts("  return end_trials();\n}\n#endif");
}
