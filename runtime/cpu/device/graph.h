// Graphs of operations. An executable graph is a sorted clone.
#ifndef WARPTALLY_CPU_DEVICE_GRAPH_H
#define WARPTALLY_CPU_DEVICE_GRAPH_H

#include "cpu/device/streams.h"

enum graph_role {
  GRAPH_PROGRAMS,
  GRAPH_LENT, // The program may see it, but a capture or a node owns it.
  GRAPH_EXECUTABLE,
};

struct graph {
  enum graph_role role;
  struct graph *parent;
  struct list nodes;   // In the order in which they were added.
  struct list order;   // Once it is sorted: each node after those that it needs.
  struct list objects; // One entry for each reference to a user object.
  struct work *last_launch;
};

struct node {
  struct graph *graph;
  enum cudaGraphNodeType type;
  struct operation *operation;
  struct graph *child;
  struct list needs;
  uint64_t id;
  uint64_t original_id; // Of the node that it is a clone of.
  bool is_disabled;
  // For whichever function is walking the graph.
  size_t mark;
  void *image;
};

struct graph *graph_create(enum graph_role role);
struct graph *graph_clone(const struct graph *graph, enum graph_role role);
void graph_destroy(struct graph *graph);
void graphs_reset(void);

// Each gives null for a handle that is not valid.
struct graph *graph_find(cudaGraph_t handle);
struct graph *executable_find(cudaGraphExec_t handle);
// The same for one that is about to be changed or destroyed, which the watcher hears of.
struct graph *executable_find_to_change(cudaGraphExec_t handle, bool destroys);
void executables_watch(void (*notice)(const void *executable, bool is_destroyed));
struct node *node_find(cudaGraphNode_t handle);
// Looks in child graphs too.
struct node *node_find_clone(const struct graph *clone, cudaGraphNode_t original);

// Takes over the operation's reference.
struct node *node_add(struct graph *graph, enum cudaGraphNodeType type, struct operation *operation,
                      const struct list *needs);
void node_set_child(struct node *node, struct graph *child);
void node_destroy(struct node *node);

// Stops the run at an edge that has a port or a type.
void require_plain_edges(const cudaGraphEdgeData *edges, size_t count);

// False if there is a cycle.
bool graph_sort(struct graph *graph);
// Whether every node is one of `ends`, or comes before one.
bool graph_leads_to(const struct graph *graph, const struct list *ends);
// Gives an executable graph the operations of one with the same shape, or changes nothing.
enum cudaGraphExecUpdateResult graph_update(struct graph *executable, const struct graph *graph,
                                            struct node **culprit);
void graph_launch(struct graph *executable, struct stream *stream);

#endif
