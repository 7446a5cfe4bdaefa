// Lines that nvcc takes and clang refuses, but that can be said another way with the same meaning.
// The user's files stay as they are.
#ifndef WARPTALLY_CC_MENDING_H
#define WARPTALLY_CC_MENDING_H

#include "cc/plan.h"
#include <stdio.h>

// Gives the flags with which clang reads copies of the sources, in which the lines that `messages`
// refuse are mended. None if there is no such line.
words mend_sources(const struct plan *plan, FILE *messages);

#endif
