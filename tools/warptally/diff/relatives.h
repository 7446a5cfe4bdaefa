// For a kernel that no key pairs, the old one that it most likely comes from.
#ifndef WARPTALLY_DIFF_RELATIVES_H
#define WARPTALLY_DIFF_RELATIVES_H

#include "diff/steps.h"

// Its name without a template's arguments.
const char *template_of(struct arena *arena, const struct kernel *kernel);

// Of its lines with counts, and what those do, whatever their variables are called.
uint64_t hash_form(const struct kernel *kernel);

// Call after `pair_kernels`. It pairs kernels that were renamed, by their lines or counts, and
// further instances of a template. So an old kernel may be in several pairs, the first of which is
// its own.
void pair_relatives(const struct differ *differ);

#endif
