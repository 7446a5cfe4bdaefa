#include "graphs/outline.h"

#include "support/compare.h"
#include "support/hash.h"
#include <stdlib.h>

static bool append_nodes(struct outline *outline, CUgraph graph) {
  size_t count = 0;
  if (driver.cuGraphGetNodes(graph, NULL, &count))
    return false;
  if (!count)
    return true;
  struct outline_node *nodes = reallocarray(outline->nodes, outline->count + count, sizeof *nodes);
  if (!nodes)
    return false;
  outline->nodes = nodes;
  CUgraphNode *handles = (CUgraphNode *)calloc(count, sizeof(CUgraphNode));
  bool is_read = handles && !driver.cuGraphGetNodes(graph, handles, &count);
  for (size_t i = 0; is_read && i < count; i++, outline->count++) {
    struct outline_node *node = &nodes[outline->count];
    *node = (struct outline_node){.handle = handles[i], .index = outline->count};
    is_read = !driver.cuGraphNodeGetType(node->handle, &node->type);
  }
  free((void *)handles);
  return is_read;
}

static bool sort_by_handle(struct outline *outline) {
  outline->by_handle = calloc(outline->count + 1, sizeof *outline->by_handle);
  if (!outline->by_handle)
    return false;
  for (size_t i = 0; i < outline->count; i++)
    outline->by_handle[i] = outline->nodes[i];
  qsort(outline->by_handle, outline->count, sizeof *outline->by_handle, compare_first_pointers);
  return true;
}

bool outline_read(struct outline *outline, CUgraph graph) {
  *outline = (struct outline){0};
  bool is_read = append_nodes(outline, graph);
  for (size_t i = 0; is_read && i < outline->count; i++) {
    CUgraph child = NULL;
    if (outline->nodes[i].type == CU_GRAPH_NODE_TYPE_GRAPH)
      is_read = !driver.cuGraphChildGraphNodeGetGraph(outline->nodes[i].handle, &child) &&
                append_nodes(outline, child);
  }
  if (is_read && sort_by_handle(outline))
    return true;
  outline_release(outline);
  return false;
}

void outline_release(struct outline *outline) {
  free(outline->nodes);
  free(outline->by_handle);
  *outline = (struct outline){0};
}

const struct outline_node *outline_find(const struct outline *outline, CUgraphNode handle) {
  const struct outline_node key = {.handle = handle};
  return outline->count
             ? bsearch(&key, outline->by_handle, outline->count, sizeof key, compare_first_pointers)
             : NULL;
}

static uint64_t hash_number(uint64_t hash, uint64_t number) {
  return hash_bytes(hash, (const char *)&number, sizeof number);
}

bool outline_hash(const struct outline *outline, uint64_t *hash) {
  // Two nodes may be joined by an edge for each of a kernel's ports.
  size_t room = 3 * outline->count + 1;
  CUgraphNode *needs = (CUgraphNode *)calloc(room, sizeof(CUgraphNode));
  CUgraphEdgeData *edges = calloc(room, sizeof *edges);
  bool is_read = needs && edges;
  *hash = EMPTY_HASH;
  for (size_t i = 0; is_read && i < outline->count; i++) {
    CUgraphNode node = outline->nodes[i].handle;
    size_t count = 0;
    is_read = !driver.cuGraphNodeGetDependencies(node, NULL, NULL, &count) && count <= room &&
              (!count || !driver.cuGraphNodeGetDependencies(node, needs, edges, &count));
    *hash = hash_number(hash_number(*hash, outline->nodes[i].type), count);
    for (size_t j = 0; is_read && j < count; j++) {
      const struct outline_node *need = outline_find(outline, needs[j]);
      *hash = hash_number(*hash, need ? need->index : SIZE_MAX);
    }
  }
  free((void *)needs);
  free(edges);
  return is_read;
}
