// The math library's functions that have a cheaper form.
#ifndef WARPTALLY_RULES_MATH_FUNCTIONS_H
#define WARPTALLY_RULES_MATH_FUNCTIONS_H

#include "advice/model.h"

// The work is for each result, in sm_90's machine code.
struct math_function {
  const char *name;      // Of the double version; the float version's has an f behind it.
  const char *intrinsic; // Null if it has none.
  struct work as_float;
  struct work as_intrinsic;
};

// Null for a step that is of no such function.
const struct math_function *math_function_of(const struct step *step, bool *is_float);

#endif
