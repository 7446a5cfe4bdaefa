#include "tree.h"

#include "arithmetic.h"
#include <stdlib.h>

#define NAMED(function) {#function, function}
const struct function functions[FUNCTIONS] = {
    NAMED(float_sum),       NAMED(float_product),   NAMED(float_quotient), NAMED(float_fused),
    NAMED(float_root),      NAMED(double_quotient), NAMED(high_product),   NAMED(rotated),
    NAMED(signed_quotient), NAMED(bits_apart)};

struct statement *new_statement(struct kernel *kernel, enum statement_kind kind) {
  if (kernel->statement_count == LENGTH(kernel->statements))
    abort();
  struct statement *statement = &kernel->statements[kernel->statement_count++];
  *statement = (struct statement){.kind = kind};
  return statement;
}

struct expression *new_expression(struct kernel *kernel, struct expression contents) {
  if (kernel->expression_count == LENGTH(kernel->expressions))
    abort();
  struct expression *expression = &kernel->expressions[kernel->expression_count++];
  *expression = contents;
  return expression;
}

struct expression *literal(struct kernel *kernel, uint32_t value) {
  return new_expression(kernel,
                        (struct expression){.kind = LITERAL, .value = value, .most = value});
}

static uint64_t lesser(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static uint64_t most_of(uint64_t left, enum expression_kind kind, uint64_t right) {
  switch (kind) {
  case ADD:
    return left + right;
  case MULTIPLY:
    return left * right;
  case SUBTRACT:
  case SHIFT_RIGHT:
    return left;
  case DIVIDE:
    return left / right;
  case REMAINDER:
    return lesser(left, right - 1);
  case AND:
    return lesser(left, right);
  case XOR:
    return UINT64_MAX >> __builtin_clzll(left | right | 1);
  case FUNCTION:
    return UINT32_MAX;
  default:
    return 1;
  }
}

struct expression *binary(struct kernel *kernel, struct expression *left, enum expression_kind kind,
                          struct expression *right) {
  uint32_t most = lesser(most_of(left->most, kind, right->most), UINT32_MAX);
  return new_expression(
      kernel, (struct expression){.kind = kind, .most = most, .left = left, .right = right});
}

struct expression *with(struct kernel *kernel, struct expression *left, enum expression_kind kind,
                        uint32_t right) {
  if ((kind == ADD && right == 0) || (kind == MULTIPLY && right == 1) ||
      (kind == REMAINDER && left->most < right))
    return left;
  return binary(kernel, left, kind, literal(kernel, right));
}
