// Writes programs as CUDA, for support/ to run.
#ifndef WARPTALLY_GENERATED_HOST_PRINTER_H
#define WARPTALLY_GENERATED_HOST_PRINTER_H

#include "program.h"

void print_opening(void);
void print_program(const struct program *program, unsigned seed, const struct outcome *outcome);
void print_closing(unsigned first_seed, unsigned count);

#endif
