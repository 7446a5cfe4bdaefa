// Tells whether two units have the same code for a kernel.
#ifndef WARPTALLY_TOUCHES_LIKENESS_H
#define WARPTALLY_TOUCHES_LIKENESS_H

#include <stdbool.h>

// Whether two results of rewrite_twin differ only by where in their units the functions were.
bool is_same_code(const char *left, const char *right);

#endif
