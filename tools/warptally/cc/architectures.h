// The GPUs to build for.
#ifndef WARPTALLY_CC_ARCHITECTURES_H
#define WARPTALLY_CC_ARCHITECTURES_H

#include "support/words.h"

// Adds the names in a value of -code, or in one of -gencode. False if that is malformed.
void take_codes(struct arena *arena, const char *value, words *names);
bool take_generate_code(struct arena *arena, const char *value, words *names);

// Turns the names into sm_NN, each once and at least one. Says what is wrong if it fails, and
// with `explains` also what it changed.
bool choose_architectures(struct arena *arena, words *names, bool explains);

// Adds this machine's GPU unless it runs the machine code of a chosen one.
void add_native_architecture(struct arena *arena, words *chosen);

// Those of CUDA 13, each as `prefix` and its number.
words all_architectures(struct arena *arena, const char *prefix);
// Every sm_NN that a library may hold code for.
words linkable_architectures(struct arena *arena);

#endif
