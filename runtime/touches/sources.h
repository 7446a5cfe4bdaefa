// The PTX that a loaded program or library holds. Call with the session locked.
#ifndef WARPTALLY_TOUCHES_SOURCES_H
#define WARPTALLY_TOUCHES_SOURCES_H

#include "touches/units.h"

// Visits the units with twins of the file that `address` lies in, for as long as `visit` returns
// true. Those that are cheapest to read come first.
void sources_visit(const void *address, bool (*visit)(const struct unit *unit, void *state),
                   void *state);

#endif
