// A graph's nodes in one array, so that those of a graph and of its copy correspond by index.
#ifndef WARPTALLY_GRAPHS_OUTLINE_H
#define WARPTALLY_GRAPHS_OUTLINE_H

#include "backend/driver.h"

struct outline_node {
  CUgraphNode handle; // First, as the key.
  CUgraphNodeType type;
  size_t index;
};

// All zeros is an empty one.
struct outline {
  struct outline_node *nodes; // The graph's own as they were added, then its child graphs'.
  struct outline_node *by_handle;
  size_t count;
};

// On failure the outline is empty.
bool outline_read(struct outline *outline, CUgraph graph);
void outline_release(struct outline *outline);

// Null if the node is not in it.
const struct outline_node *outline_find(const struct outline *outline, CUgraphNode handle);

// A hash of the nodes' types and edges, in order. The graph must still exist.
bool outline_hash(const struct outline *outline, uint64_t *hash);

#endif
