// A declaration and a demangler spell one signature in different ways.
#ifndef WARPTALLY_CHECK_SIGNATURES_H
#define WARPTALLY_CHECK_SIGNATURES_H

#include "support/arena.h"

// Without blanks, qualifiers, a result or the names of parameters, and with one spelling for each
// type of integer. Of other typedefs it knows nothing.
const char *plain_signature(struct arena *arena, const char *text);

#endif
