// The program's executable graphs, by their handles. Call without the session's lock.
//
// Each has a lock of its own, which comes before the session's. It is held across the program's
// launch of that graph, whose launches are in order anyway.
#ifndef WARPTALLY_GRAPHS_EXECUTABLES_H
#define WARPTALLY_GRAPHS_EXECUTABLES_H

#include "graphs/executable.h"

// These two give one that is locked, or null. An earlier one of the same handle is removed.
struct executable *executables_add(CUgraphExec handle, struct context *context);
struct executable *executables_take(CUgraphExec handle);
void executables_put_back(struct executable *executable);

// Both let go of the runtime's copies, and so of the user objects that these hold.
void executables_remove(CUgraphExec handle);
void executables_remove_on(CUdevice device);

// A change that was made out of the hooks' sight. This may be called from inside the driver.
void executables_note_unseen(const void *handle, bool is_destroyed);

#endif
