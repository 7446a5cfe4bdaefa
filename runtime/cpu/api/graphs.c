// Whole graphs: their shape, and how they are made executable and launched.
#include "cpu/api/entry.h"
#include "cpu/device/graph.h"
#include <string.h>

ENTRY(cudaGraphCreate, (cudaGraph_t * handle, unsigned flags), (handle, flags)) {
  return flags ? cudaErrorInvalidValue : GIVE(handle, (cudaGraph_t)graph_create(GRAPH_PROGRAMS));
}

ENTRY(cudaGraphClone, (cudaGraph_t * clone, cudaGraph_t handle), (clone, handle)) {
  const struct graph *graph = graph_find(handle);
  if (!graph)
    return cudaErrorInvalidValue;
  EACH(struct node, node, graph->nodes)
    if (node->type == cudaGraphNodeTypeMemAlloc || node->type == cudaGraphNodeTypeMemFree)
      return cudaErrorNotSupported;
  return GIVE(clone, (cudaGraph_t)graph_clone(graph, GRAPH_PROGRAMS));
}

ENTRY(cudaGraphNodeFindInClone,
      (cudaGraphNode_t * handle, cudaGraphNode_t original, cudaGraph_t clone),
      (handle, original, clone)) {
  struct node *node = node_find_clone(graph_find(clone), original);
  return node ? GIVE(handle, (cudaGraphNode_t)node) : cudaErrorInvalidValue;
}

static cudaError_t destroy_if(struct graph *graph, enum graph_role role) {
  if (!graph || graph->role != role)
    return cudaErrorInvalidValue;
  graph_destroy(graph);
  return cudaSuccess;
}

ENTRY(cudaGraphDestroy, (cudaGraph_t handle), (handle)) {
  return destroy_if(graph_find(handle), GRAPH_PROGRAMS);
}

ENTRY(cudaGraphExecDestroy, (cudaGraphExec_t handle), (handle)) {
  return destroy_if(executable_find_to_change(handle, true), GRAPH_EXECUTABLE);
}

// With no array, gives the count. Otherwise `count` is its room, which is filled up with nulls.
static cudaError_t give_nodes(const struct list *list, cudaGraphNode_t *nodes,
                              cudaGraphEdgeData *edges, size_t *count) {
  if (!count)
    return cudaErrorInvalidValue;
  for (size_t i = 0; nodes && i < *count; i++)
    nodes[i] = i < list->count ? list->items[i] : NULL;
  if (edges)
    memset(edges, 0, *count * sizeof *edges);
  if (!nodes || *count > list->count)
    *count = list->count;
  return cudaSuccess;
}

// Gives the nodes that follow `need` directly or, if it is null, no node at all.
static cudaError_t give_followers(const struct graph *graph, const struct node *need,
                                  cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, size_t *count) {
  if (!graph)
    return cudaErrorInvalidValue;
  struct list followers = {0};
  EACH(struct node, node, graph->nodes)
    if (need ? list_has(&node->needs, need) : !node->needs.count)
      list_add(&followers, node);
  cudaError_t error = give_nodes(&followers, nodes, edges, count);
  list_clear(&followers);
  return error;
}

ENTRY(cudaGraphGetNodes, (cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count),
      (handle, nodes, count)) {
  const struct graph *graph = graph_find(handle);
  return graph ? give_nodes(&graph->nodes, nodes, NULL, count) : cudaErrorInvalidValue;
}

ENTRY(cudaGraphGetRootNodes, (cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count),
      (handle, nodes, count)) {
  return give_followers(graph_find(handle), NULL, nodes, NULL, count);
}

ENTRY(cudaGraphNodeGetDependencies,
      (cudaGraphNode_t handle, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, size_t *count),
      (handle, nodes, edges, count)) {
  const struct node *node = node_find(handle);
  return node ? give_nodes(&node->needs, nodes, edges, count) : cudaErrorInvalidValue;
}

ENTRY(cudaGraphNodeGetDependentNodes,
      (cudaGraphNode_t handle, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, size_t *count),
      (handle, nodes, edges, count)) {
  const struct node *node = node_find(handle);
  return give_followers(node ? node->graph : NULL, node, nodes, edges, count);
}

ENTRY(cudaGraphGetEdges,
      (cudaGraph_t handle, cudaGraphNode_t *from, cudaGraphNode_t *to, cudaGraphEdgeData *edges,
       size_t *count),
      (handle, from, to, edges, count)) {
  const struct graph *graph = graph_find(handle);
  if (!graph || !count || !from != !to)
    return cudaErrorInvalidValue;
  struct list earlier = {0};
  struct list later = {0};
  EACH(struct node, node, graph->nodes) {
    EACH(struct node, need, node->needs) {
      list_add(&earlier, need);
      list_add(&later, node);
    }
  }
  give_nodes(&earlier, from, NULL, &(size_t){*count});
  give_nodes(&later, to, edges, count);
  list_clear(&earlier);
  list_clear(&later);
  return cudaSuccess;
}

static cudaError_t change_edges(const struct graph *graph, const cudaGraphNode_t *from,
                                const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                size_t count, bool adds) {
  if (!graph || (count && (!from || !to)))
    return cudaErrorInvalidValue;
  require_plain_edges(edges, count);
  for (size_t i = 0; i < count; i++) {
    struct node *earlier = node_find(from[i]);
    struct node *later = node_find(to[i]);
    if (!earlier || !later || earlier == later || earlier->graph != graph ||
        later->graph != graph || list_has(&later->needs, earlier) == adds)
      return cudaErrorInvalidValue;
    if (adds)
      list_add(&later->needs, earlier);
    else
      list_remove(&later->needs, earlier);
  }
  return cudaSuccess;
}

ENTRY(cudaGraphAddDependencies,
      (cudaGraph_t handle, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
       const cudaGraphEdgeData *edges, size_t count),
      (handle, from, to, edges, count)) {
  return change_edges(graph_find(handle), from, to, edges, count, true);
}

ENTRY(cudaGraphRemoveDependencies,
      (cudaGraph_t handle, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
       const cudaGraphEdgeData *edges, size_t count),
      (handle, from, to, edges, count)) {
  return change_edges(graph_find(handle), from, to, edges, count, false);
}

ENTRY(cudaGraphInstantiateWithFlags,
      (cudaGraphExec_t * handle, cudaGraph_t model, unsigned long long flags),
      (handle, model, flags)) {
  const struct graph *graph = graph_find(model);
  if (!handle || !graph ||
      flags & ~(unsigned long long)(cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                    cudaGraphInstantiateFlagDeviceLaunch |
                                    cudaGraphInstantiateFlagUseNodePriority))
    return cudaErrorInvalidValue;
  struct graph *executable = graph_clone(graph, GRAPH_EXECUTABLE);
  if (!graph_sort(executable)) {
    graph_destroy(executable);
    return cudaErrorInvalidValue;
  }
  *handle = (cudaGraphExec_t)executable;
  return cudaSuccess;
}

ENTRY(cudaGraphInstantiate, (cudaGraphExec_t * handle, cudaGraph_t model, unsigned long long flags),
      (handle, model, flags)) {
  return cudaGraphInstantiateWithFlags_body(handle, model, flags);
}

STREAM_ENTRY(cudaGraphInstantiateWithParams,
             (cudaGraphExec_t * handle, cudaGraph_t model, cudaGraphInstantiateParams *how),
             (handle, model, how)) {
  if (!how)
    return cudaErrorInvalidValue;
  cudaError_t error = cudaGraphInstantiateWithFlags_body(
      handle, model, how->flags & ~(unsigned long long)cudaGraphInstantiateFlagUpload);
  how->errNode_out = NULL;
  how->result_out = error ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
  return error;
}

ENTRY(cudaGraphExecUpdate,
      (cudaGraphExec_t handle, cudaGraph_t model, cudaGraphExecUpdateResultInfo *outcome),
      (handle, model, outcome)) {
  struct graph *executable = executable_find_to_change(handle, false);
  const struct graph *graph = graph_find(model);
  if (!executable || !graph || !outcome)
    return cudaErrorInvalidValue;
  struct node *culprit = NULL;
  *outcome = (cudaGraphExecUpdateResultInfo){.result = graph_update(executable, graph, &culprit)};
  outcome->errorNode = (cudaGraphNode_t)culprit;
  return outcome->result ? cudaErrorGraphExecUpdateFailure : cudaSuccess;
}

STREAM_ENTRY(cudaGraphUpload, (cudaGraphExec_t handle, cudaStream_t stream), (handle, stream)) {
  return executable_find(handle) ? stream_submit(call_stream(stream), NULL, false)
                                 : cudaErrorInvalidValue;
}

STREAM_ENTRY(cudaGraphLaunch, (cudaGraphExec_t handle, cudaStream_t stream_handle),
             (handle, stream_handle)) {
  struct graph *executable = executable_find(handle);
  struct stream *stream = NULL;
  cudaError_t error =
      executable ? stream_open(call_stream(stream_handle), &stream) : cudaErrorInvalidValue;
  if (error)
    return error;
  if (stream->capture)
    stop_unsupported("capturing cudaGraphLaunch");
  graph_launch(executable, stream);
  return cudaSuccess;
}
