// The lines that put kernels into the program's graphs. Call with the session locked.
#ifndef WARPTALLY_GRAPHS_LINES_H
#define WARPTALLY_GRAPHS_LINES_H

#include "backend/driver.h"
#include "hooks/sites.h"
#include "launch/kernels.h"

// The kernel is null if the plugin never saw it.
void lines_note_node(CUgraphNode node, struct kernel *kernel, struct site *site);
// The same for the launch that the stream has just captured.
void lines_note_capture(CUstream stream, struct kernel *kernel, struct site *site);

// Gives a fresh copy of a graph the lines of its original.
void lines_copy(CUgraph copy, CUgraph original);
// Call before the graph is destroyed.
void lines_forget(CUgraph graph);

// Null if the node was added out of the hooks' sight.
struct site *lines_find(CUgraphNode node);

#endif
