// The runtime's own executable graph, with twins. Call with the executable's lock and without the
// session's, in the relaxed mode of capture.
#ifndef WARPTALLY_GRAPHS_SECOND_H
#define WARPTALLY_GRAPHS_SECOND_H

#include "graphs/executable.h"

// Launches it, with a twin for each node whose part has a slot, and queues the slots' way back. If
// that fails, nothing has happened that the program can see, and the parts say why.
bool second_launch(struct executable *executable, CUstream stream);

// Launches of one executable graph wait for one another, even on different streams. These two,
// around a launch of the program's own, make the two graphs behave as one.
void second_before_own_launch(const struct executable *executable, CUstream stream);
void second_after_own_launch(struct executable *executable, CUstream stream);

#endif
