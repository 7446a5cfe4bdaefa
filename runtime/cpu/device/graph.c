#include "cpu/device/graph.h"

#include "cpu/device/stopping.h"
#include "cpu/device/user_objects.h"
#include <stdlib.h>

static struct map graphs;
static struct map nodes;
static uint64_t last_node_id;
static void (*watcher)(const void *executable, bool is_destroyed);

struct graph *graph_create(enum graph_role role) {
  struct graph *graph = allocate(sizeof *graph);
  graph->role = role;
  map_put(&graphs, graph, graph);
  return graph;
}

struct node *node_add(struct graph *graph, enum cudaGraphNodeType type, struct operation *operation,
                      const struct list *needs) {
  struct node *node = allocate(sizeof *node);
  *node = (struct node){.graph = graph, .type = type, .operation = operation, .id = ++last_node_id};
  EACH(struct node, need, *needs)
    list_add(&node->needs, need);
  list_add(&graph->nodes, node);
  map_put(&nodes, node, node);
  return node;
}

void node_set_child(struct node *node, struct graph *child) {
  node->child = child;
  child->parent = node->graph;
}

// The graph's earlier references last until its launches have ended.
static void replace_objects(struct graph *graph, const struct list *objects) {
  struct list earlier = graph->objects;
  graph->objects = (struct list){0};
  EACH(struct user_object, object, *objects) {
    object->references++;
    list_add(&graph->objects, object);
  }
  const struct graph *top = graph;
  while (top->parent)
    top = top->parent;
  EACH(struct user_object, object, earlier)
    user_object_release(object, top->last_launch);
  list_clear(&earlier);
}

struct graph *graph_clone(const struct graph *graph, enum graph_role role) {
  struct graph *clone = graph_create(role);
  replace_objects(clone, &graph->objects);
  EACH(struct node, node, graph->nodes) {
    struct node *copy =
        node_add(clone, node->type, operation_retain(node->operation), &(struct list){0});
    copy->original_id = node->id;
    if (node->child)
      node_set_child(copy, graph_clone(node->child, GRAPH_LENT));
    node->image = copy;
  }
  EACH(struct node, node, graph->nodes)
    EACH(struct node, need, node->needs)
      list_add(&((struct node *)node->image)->needs, need->image);
  return clone;
}

static void free_node(struct node *node) {
  map_remove(&nodes, node);
  operation_release(node->operation);
  if (node->child)
    graph_destroy(node->child);
  list_clear(&node->needs);
  free(node);
}

void node_destroy(struct node *node) {
  list_remove(&node->graph->nodes, node);
  EACH(struct node, other, node->graph->nodes)
    list_remove(&other->needs, node);
  free_node(node);
}

void graph_destroy(struct graph *graph) {
  map_remove(&graphs, graph);
  replace_objects(graph, &(struct list){0});
  EACH(struct node, node, graph->nodes)
    free_node(node);
  list_clear(&graph->nodes);
  list_clear(&graph->order);
  work_release(graph->last_launch);
  free(graph);
}

void graphs_reset(void) {
  for (struct graph *graph; (graph = map_any(&graphs));) {
    while (graph->parent)
      graph = graph->parent;
    graph_destroy(graph);
  }
}

struct graph *graph_find(cudaGraph_t handle) {
  struct graph *graph = map_get(&graphs, handle);
  return graph && graph->role != GRAPH_EXECUTABLE ? graph : NULL;
}

struct graph *executable_find(cudaGraphExec_t handle) {
  struct graph *graph = map_get(&graphs, handle);
  return graph && graph->role == GRAPH_EXECUTABLE ? graph : NULL;
}

struct graph *executable_find_to_change(cudaGraphExec_t handle, bool destroys) {
  if (watcher)
    watcher(handle, destroys);
  return executable_find(handle);
}

void executables_watch(void (*notice)(const void *executable, bool is_destroyed)) {
  watcher = notice;
}

struct node *node_find(cudaGraphNode_t handle) {
  return map_get(&nodes, handle);
}

// A clone has its nodes in the order of their originals' ids, and then those that were added later.
static int compare_original(const void *wanted, const void *item) {
  uint64_t id = ((const struct node *)wanted)->id;
  uint64_t other = (*(struct node *const *)item)->original_id;
  return other ? (id > other) - (id < other) : -1;
}

struct node *node_find_clone(const struct graph *clone, cudaGraphNode_t original) {
  const struct node *wanted = node_find(original);
  if (!clone || !clone->nodes.count || !wanted)
    return NULL;
  struct node **found = (struct node **)bsearch(
      wanted, (void *)clone->nodes.items, clone->nodes.count, sizeof(void *), compare_original);
  struct node *node = found ? *found : NULL;
  for (size_t i = 0; !node && wanted->graph->parent && i < clone->nodes.count; i++)
    node = node_find_clone(((struct node *)clone->nodes.items[i])->child, original);
  return node;
}

void require_plain_edges(const cudaGraphEdgeData *edges, size_t count) {
  for (size_t i = 0; edges && i < count; i++)
    if (edges[i].type || edges[i].from_port || edges[i].to_port)
      stop_unsupported("a graph edge with a port or a type");
}

// Lists the ends and all that they need, each after its own needs. False if there is a cycle. A
// node's mark is one more than the number of its needs that have been followed.
static bool list_ancestry(const struct graph *graph, const struct list *ends, struct list *order) {
  const size_t listed = SIZE_MAX;
  struct list path = {0};
  bool has_cycle = false;
  EACH(struct node, node, graph->nodes)
    node->mark = 0;
  for (size_t started = 0; !has_cycle && (path.count || started < ends->count);) {
    struct node *node = path.count ? path.items[path.count - 1] : NULL;
    if (node && node->mark > node->needs.count) {
      node->mark = listed;
      list_add(order, path.items[--path.count]);
      continue;
    }
    struct node *next = node ? node->needs.items[node->mark++ - 1] : ends->items[started++];
    has_cycle = next->mark && next->mark != listed;
    if (!next->mark) {
      next->mark = 1;
      list_add(&path, next);
    }
  }
  list_clear(&path);
  return !has_cycle;
}

bool graph_sort(struct graph *graph) {
  EACH(struct node, node, graph->nodes)
    if (node->child && !graph_sort(node->child))
      return false;
  return list_ancestry(graph, &graph->nodes, &graph->order);
}

bool graph_leads_to(const struct graph *graph, const struct list *ends) {
  struct list ancestry = {0};
  bool leads = list_ancestry(graph, ends, &ancestry) && ancestry.count == graph->nodes.count;
  list_clear(&ancestry);
  return leads;
}

static bool has_same_needs(const struct node *old, const struct node *node) {
  bool is_same = old->needs.count == node->needs.count;
  for (size_t i = 0; is_same && i < node->needs.count; i++)
    is_same = ((struct node *)node->needs.items[i])->image == old->needs.items[i];
  return is_same;
}

// Makes each node's image its counterpart in the executable graph.
static enum cudaGraphExecUpdateResult match(const struct graph *executable,
                                            const struct graph *graph, struct node **culprit) {
  if (executable->nodes.count != graph->nodes.count)
    return cudaGraphExecUpdateErrorTopologyChanged;
  for (size_t i = 0; i < graph->nodes.count; i++)
    ((struct node *)graph->nodes.items[i])->image = executable->nodes.items[i];
  EACH(struct node, node, graph->nodes) {
    const struct node *old = node->image;
    *culprit = node;
    if (!has_same_needs(old, node))
      return cudaGraphExecUpdateErrorTopologyChanged;
    if (old->type != node->type)
      return cudaGraphExecUpdateErrorNodeTypeChanged;
    enum cudaGraphExecUpdateResult result =
        node->child ? match(old->child, node->child, culprit) : cudaGraphExecUpdateSuccess;
    if (result)
      return result;
  }
  *culprit = NULL;
  return cudaGraphExecUpdateSuccess;
}

static void hand_over_operations(struct graph *executable, const struct graph *graph) {
  replace_objects(executable, &graph->objects);
  EACH(struct node, node, graph->nodes) {
    struct node *old = node->image;
    operation_retain(node->operation);
    operation_release(old->operation);
    old->operation = node->operation;
    if (node->child)
      hand_over_operations(old->child, node->child);
  }
}

enum cudaGraphExecUpdateResult graph_update(struct graph *executable, const struct graph *graph,
                                            struct node **culprit) {
  *culprit = NULL;
  enum cudaGraphExecUpdateResult result = match(executable, graph, culprit);
  if (!result)
    hand_over_operations(executable, graph);
  return result;
}

// Returns work that is done when the whole graph is, with a reference.
static struct work *add_work(const struct graph *graph, struct work *start) {
  struct list all = {0};
  list_add(&all, start);
  EACH(struct node, node, graph->order) {
    struct list needs = {0};
    list_add(&needs, start);
    EACH(struct node, need, node->needs)
      list_add(&needs, need->image);
    struct work *work =
        work_add(node->is_disabled ? NULL : operation_retain(node->operation), &needs);
    list_clear(&needs);
    node->image = node->child ? add_work(node->child, work) : work;
    if (node->child)
      work_release(work);
    list_add(&all, node->image);
  }
  struct work *end = work_add(NULL, &all);
  list_clear(&all);
  EACH(struct node, node, graph->order)
    work_release(node->image);
  return end;
}

// Launches of one executable graph never overlap.
void graph_launch(struct graph *executable, struct stream *stream) {
  struct work *end = add_work(executable, stream_append(stream, NULL, executable->last_launch));
  work_release(executable->last_launch);
  executable->last_launch = end;
  queue_submit(stream_append(stream, NULL, end));
}
