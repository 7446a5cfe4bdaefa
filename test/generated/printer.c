#include "printer.h"

#include <stdarg.h>

static const char *const variable_names[VARIABLES] = {
    "x", "y", "z", "block", "t",  "g", "column", "row", "width", "block_threads", "grid_threads",
    "a", "b", "k", "i0",    "i1", "i2"};
static const char *const buffer_names[BUFFERS] = {"in", "out", "tile"};
static const char *const update_names[] = {"atomicAdd", "atomicMin", "atomicMax", "atomicAnd",
                                           "atomicOr",  "atomicXor", "atomicExch"};
static const char *const operators[] = {[ADD] = "+",       [SUBTRACT] = "-",     [MULTIPLY] = "*",
                                        [DIVIDE] = "/",    [REMAINDER] = "%",    [AND] = "&",
                                        [XOR] = "^",       [SHIFT_RIGHT] = ">>", [LESS] = "<",
                                        [AT_LEAST] = ">=", [EQUAL] = "==",       [UNEQUAL] = "!="};

static void print_list(struct printer *printer, struct statement *list);

static void begin_line(struct printer *printer) {
  fprintf(printer->out, "\n%*s", 2 * printer->depth, "");
  printer->lines++;
}

// Begins a line, which whatever is printed next continues.
__attribute__((format(printf, 2, 3))) static void line(struct printer *printer, const char *format,
                                                       ...) {
  begin_line(printer);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(printer->out, format, arguments);
  va_end(arguments);
}

static void print_expression(struct printer *printer, const struct expression *expression);

static void print_operand(struct printer *printer, const struct expression *operand) {
  bool is_bare = !operand->left || operand->kind == FUNCTION;
  fputs(is_bare ? "" : "(", printer->out);
  print_expression(printer, operand);
  fputs(is_bare ? "" : ")", printer->out);
}

// Positions are ints, as in most real code, and never negative. What may overflow is unsigned.
static void print_expression(struct printer *printer, const struct expression *expression) {
  FILE *out = printer->out;
  switch (expression->kind) {
  case LITERAL:
    fprintf(out, expression->value > 0xfff0 ? "%#xU" : "%u", expression->value);
    break;
  case ARGUMENT:
    if (printer->in_callee)
      fprintf(out, "opaque(%d)", (int)expression->value);
    else
      fprintf(out, "n%td", expression - printer->kernel->expressions);
    break;
  case VARIABLE:
    fputs(variable_names[expression->value], out);
    break;
  case FUNCTION:
    fprintf(out, "%s(", functions[expression->value].name);
    print_expression(printer, expression->left);
    fputs(", ", out);
    print_expression(printer, expression->right);
    fputs(")", out);
    break;
  default:
    fputs(expression->most > INT32_MAX && expression->left->most <= INT32_MAX ? "(u32)" : "", out);
    print_operand(printer, expression->left);
    fprintf(out, " %s ", operators[expression->kind]);
    print_operand(printer, expression->right);
  }
}

static void print_access(struct printer *printer, const struct statement *statement) {
  const struct access *access = &statement->access;
  const char *target = variable_names[statement->target];
  if (statement->kind == LOAD)
    line(printer, "LOAD(%s, ", target);
  else if (statement->kind == STORE)
    line(printer, "STORE(");
  else if (access->keeps_old_value)
    line(printer, "FETCH(%s, %s, ", target, update_names[access->update]);
  else
    line(printer, "UPDATE(%s, ", update_names[access->update]);
  fprintf(printer->out, "u%u, %s, ", 8 * access->width, buffer_names[access->buffer]);
  print_expression(printer, access->index);
  if (statement->kind != LOAD) {
    fputs(", ", printer->out);
    print_expression(printer, statement->value);
  }
  fputs(");", printer->out);
}

// Ends the line with the statement's condition and `closing`.
static void print_tests(struct printer *printer, struct statement *statement, const char *closing) {
  const char *joint = statement->any_suffices ? " || " : " && ";
  statement->line = printer->lines;
  for (unsigned i = 0; i < statement->test_count; i++) {
    fprintf(printer->out, "%sTEST(", i ? joint : "");
    print_expression(printer, statement->tests[i].condition);
    fputs(")", printer->out);
  }
  fputs(closing, printer->out);
}

static void print_arm(struct printer *printer, struct statement *arm) {
  fputs(" FENCE;", printer->out);
  printer->depth++;
  print_list(printer, arm);
  printer->depth--;
}

static void print_if(struct printer *printer, struct statement *statement) {
  line(printer, "if (");
  print_tests(printer, statement, ") {");
  print_arm(printer, statement->arms[0]);
  if (statement->arms[1]) {
    line(printer, "} else {");
    print_arm(printer, statement->arms[1]);
  }
  line(printer, "}");
}

static void print_switch(struct printer *printer, struct statement *statement) {
  line(printer, "switch (");
  print_tests(printer, statement, ") {");
  for (unsigned arm = 0; arm < statement->arm_count; arm++) {
    bool is_default = arm + 1 == statement->arm_count;
    for (unsigned value = 0; value < CASE_VALUES && !is_default; value++)
      if (statement->arm_of_case[value] == arm)
        line(printer, "case %u:", value);
    if (is_default)
      line(printer, "default:");
    print_arm(printer, statement->arms[arm]);
  }
  line(printer, "}");
}

static void print_assignment(struct printer *printer, const struct statement *statement) {
  line(printer, "%s = ", variable_names[statement->target]);
  print_expression(printer, statement->value);
  fputs(";", printer->out);
}

static void print_loop(struct printer *printer, struct statement *loop) {
  const char *counter = variable_names[loop->target];
  print_assignment(printer, loop);
  if (loop->kind == DO) {
    line(printer, "ROLLED do {");
    print_arm(printer, loop->arms[0]);
    line(printer, "} while (%s = ", counter);
    print_expression(printer, loop->advanced);
    fputs(", ", printer->out);
    print_tests(printer, loop, ");");
    return;
  }
  line(printer, "ROLLED for (; ");
  print_tests(printer, loop, "; ");
  fprintf(printer->out, "%s = fenced(", counter);
  print_expression(printer, loop->advanced);
  fputs(")) {", printer->out);
  print_arm(printer, loop->arms[0]);
  line(printer, "}");
}

static void print_statement(struct printer *printer, struct statement *statement) {
  switch (statement->kind) {
  case ASSIGN:
    print_assignment(printer, statement);
    break;
  case IF:
    print_if(printer, statement);
    break;
  case SWITCH:
    print_switch(printer, statement);
    break;
  case FOR:
  case DO:
    print_loop(printer, statement);
    break;
  case BREAK:
    line(printer, "break;");
    break;
  case CONTINUE:
    line(printer, "continue;");
    break;
  case SYNCHRONIZE:
    line(printer, "BARRIER;");
    break;
  case RETURN:
    line(printer, printer->in_callee ? "return gather(a, b);" : "return;");
    break;
  case CALL:
    line(printer, "a = k%u_callee%u(in, out, %s, a, b);", printer->kernel->number,
         statement->callee, printer->kernel->bytes[TILE] ? "tile" : "nullptr");
    break;
  default:
    print_access(printer, statement);
    statement->line = printer->lines;
  }
}

static void print_list(struct printer *printer, struct statement *list) {
  for (; list; list = list->next)
    print_statement(printer, list);
}

static void print_callee(struct printer *printer, unsigned index) {
  line(printer, "CALLEE k%u_callee%u(const u8 *in, u8 *out, u8 *tile, u32 a, u32 b) {",
       printer->kernel->number, index);
  printer->depth++;
  printer->in_callee = true;
  line(printer, "CALLEE_VARIABLES(%s, %u);", printer->kernel->position_type, SMALL_VALUES);
  print_list(printer, printer->kernel->callees[index]);
  line(printer, "return gather(a, b);");
  printer->in_callee = false;
  printer->depth--;
  line(printer, "}");
}

// Continues a list with the kernel's own parameters, or with their values.
static void print_arguments(struct printer *printer, bool as_values) {
  const struct kernel *kernel = printer->kernel;
  for (unsigned i = 0; i < kernel->expression_count; i++)
    if (kernel->expressions[i].kind == ARGUMENT)
      fprintf(printer->out, as_values ? ", %d" : ", int n%d",
              (int)(as_values ? kernel->expressions[i].value : i));
}

static void print_launcher(struct printer *printer) {
  const struct kernel *kernel = printer->kernel;
  line(printer, "static void launch_k%u(const u8 *in, u8 *out) {", kernel->number);
  line(printer, "  LAUNCH(k%u, dim3(%u, %u, %u), dim3(%u, %u, %u), %u, in + %u, out + %u",
       kernel->number, kernel->grid.x, kernel->grid.y, kernel->grid.z, kernel->block.x,
       kernel->block.y, kernel->block.z, kernel->phase_count, kernel->skew[INPUT],
       kernel->skew[OUTPUT]);
  print_arguments(printer, true);
  fputs(");", printer->out);
  line(printer, "}");
  line(printer, "static const size_t k%u_output_bytes = %u;", kernel->number,
       kernel->bytes[OUTPUT] + (kernel->skew[OUTPUT] ? MOST_SKEW : 0));
}

void print_kernel(struct printer *printer, struct kernel *kernel) {
  printer->kernel = kernel;
  begin_line(printer);
  for (unsigned i = 0; i < kernel->callee_count; i++)
    print_callee(printer, i);
  line(printer, "KERNEL k%u(const u8 *in, u8 *out", kernel->number);
  print_arguments(printer, false);
  fputs(") {", printer->out);
  printer->depth++;
  line(printer, "KERNEL_VARIABLES(%s, %u);", kernel->position_type, SMALL_VALUES);
  if (kernel->bytes[TILE])
    line(printer, "TILE(%u);", kernel->bytes[TILE]);
  for (unsigned phase = 0; phase < kernel->phase_count; phase++) {
    if (phase)
      line(printer, "BARRIER;");
    line(printer, "PHASE(%u) {", phase);
    print_arm(printer, kernel->phases[phase]);
    line(printer, "}");
  }
  printer->depth--;
  line(printer, "}");
  print_launcher(printer);
}

void print_opening(struct printer *printer, enum kernel_kind kind, uint32_t seed) {
  fprintf(printer->out, "// Generated from seed %u.", seed);
  printer->lines = 1;
  if (kind == AFFINE)
    line(printer, "#define UNFENCED");
  line(printer, "#include \"dialect.cuh\"");
}

void print_main(struct printer *printer, unsigned kernels) {
  begin_line(printer);
  line(printer, "int main() {");
  for (unsigned i = 0; i < kernels; i++)
    line(printer, "  run(\"k%u\", launch_k%u, k%u_output_bytes);", i, i, i);
  line(printer, "}\n");
}
