// Writes kernels in the dialect of dialect.cuh, with one access or one condition to a line.
#ifndef WARPTALLY_GENERATED_PRINTER_H
#define WARPTALLY_GENERATED_PRINTER_H

#include "tree.h"
#include <stdio.h>

struct printer {
  FILE *out;
  unsigned lines;
  const struct kernel *kernel;
  unsigned depth;
  bool in_callee;
};

void print_opening(struct printer *printer, enum kernel_kind kind, uint32_t seed);
// Gives each statement its line.
void print_kernel(struct printer *printer, struct kernel *kernel);
void print_main(struct printer *printer, unsigned kernels);

#endif
