// Predicts a kernel's counts from its tree. Lanes that part at a statement meet again at its end.
#ifndef WARPTALLY_GENERATED_MODEL_H
#define WARPTALLY_GENERATED_MODEL_H

#include "tree.h"

// Fills in each statement's counts and each test's ways. Fails only for lack of memory.
bool run_model(struct kernel *kernel);

#endif
