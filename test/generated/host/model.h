// Runs a program on each of its inputs in turn, with no CUDA.
#ifndef WARPTALLY_GENERATED_HOST_MODEL_H
#define WARPTALLY_GENERATED_HOST_MODEL_H

#include "program.h"

// False unless the program is right: it reads only what it has filled, uses nothing that it has
// freed, has no race, and stays small. Every statement must run too, which shows that it compiles.
bool run_model(const struct program *program, struct outcome *outcome);

#endif
