// Notices changes to executable graphs that no hook sees: by files built without the plugin, or
// through the driver. A model that missed one would compute with old parameters.
#ifndef WARPTALLY_GRAPHS_WATCH_H
#define WARPTALLY_GRAPHS_WATCH_H

#include <stdbool.h>

// Call without the session's lock once there is a graph. It passes what it notices to
// executables.h.
void watch_start(void);

// The calling thread's changes to this graph are the hooks' to follow, until it names none.
void watch_expect(const void *executable);

// Whether every change since watch_start has been noticed. Once false, it stays so.
bool watch_is_complete(void);

#endif
