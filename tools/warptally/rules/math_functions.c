#include "rules/math_functions.h"

#include <string.h>

static const struct math_function functions[] = {
    {"sin", "__sinf", {24, 0, 1, 0}, {2, 0, 1, 0}},
    {"cos", "__cosf", {24, 0, 1, 0}, {2, 0, 1, 0}},
    {"sincos", "__sincosf", {16, 0, 0.5, 0}, {1.5, 0, 1, 0}},
    {"tan", "__tanf", {28, 0, 2, 0}, {8, 0, 3, 0}},
    {"tanh", "__tanhf", {18, 0, 2, 0}, {1, 0, 1, 0}},
    {"exp", "__expf", {9, 0, 1, 0}, {5, 0, 1, 0}},
    {"exp10", "__exp10f", {10, 0, 1, 0}, {5, 0, 1, 0}},
    {"log", "__logf", {22, 0, 0, 0}, {5, 0, 1, 0}},
    {"log2", "__log2f", {24, 0, 0, 0}, {4, 0, 1, 0}},
    {"log10", "__log10f", {23, 0, 0, 0}, {5, 0, 1, 0}},
    {"log1p", NULL, {26, 0, 0, 0}, {0, 0, 0, 0}},
    {"expm1", NULL, {24, 0, 2, 0}, {0, 0, 0, 0}},
    {"pow", "__powf", {60, 0, 3, 0}, {9, 0, 2, 0}},
    {"sqrt", "-prec-sqrt=false", {4, 0, 1, 0}, {4, 0, 1, 0}},
    {"rsqrt", NULL, {4, 0, 1, 0}, {0, 0, 0, 0}},
    {"exp2", NULL, {4, 0, 1, 0}, {0, 0, 0, 0}},
    {"fabs", NULL, {0, 0, 0, 0}, {0, 0, 0, 0}},
    {"fmin", NULL, {1, 0, 0, 0}, {0, 0, 0, 0}},
    {"fmax", NULL, {1, 0, 0, 0}, {0, 0, 0, 0}},
    {"floor", NULL, {1, 0, 1, 0}, {0, 0, 0, 0}},
};

const struct math_function *math_function_of(const struct step *step, bool *is_float) {
  for (size_t i = 0; step->kind == STEP_MATH && i < sizeof functions / sizeof *functions; i++) {
    size_t length = strlen(functions[i].name);
    if (strncmp(step->name, functions[i].name, length) != 0)
      continue;
    *is_float = !strcmp(step->name + length, "f");
    if (*is_float || !step->name[length])
      return &functions[i];
  }
  return NULL;
}
