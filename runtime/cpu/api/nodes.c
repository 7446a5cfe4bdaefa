// Graphs' nodes: adding them, and changing them in a graph or in an executable one.
#include "cpu/api/boxes.h"
#include "cpu/api/entry.h"
#include "cpu/api/launches.h"
#include "cpu/device/graph.h"

// What a node is to do, or why it can't. The functions that take one use it up.
struct content {
  enum cudaGraphNodeType type;
  cudaError_t error;
  struct operation *operation;
};

static struct content of_kernel(const struct cudaKernelNodeParams *kernel) {
  struct content content = {cudaGraphNodeTypeKernel, cudaErrorInvalidValue, NULL};
  if (kernel && kernel->extra)
    stop_unsupported("a kernel node whose arguments are in `extra`");
  if (kernel)
    content.error = launch_describe(launch_of(kernel->func, kernel->gridDim, kernel->blockDim,
                                              kernel->kernelParams, kernel->sharedMemBytes),
                                    &content.operation);
  return content;
}

static struct content of_bytes(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
  struct content content = {.type = cudaGraphNodeTypeMemcpy};
  content.error = copy_describe(transfer_of_bytes(to, from, bytes), kind, &content.operation);
  return content;
}

static struct content of_box(const struct cudaMemcpy3DParms *box) {
  struct transfer copy;
  struct content content = {cudaGraphNodeTypeMemcpy, transfer_of_box(box, &copy), NULL};
  if (!content.error)
    content.error = copy_describe(copy, box->kind, &content.operation);
  return content;
}

static struct content of_fill(const struct cudaMemsetParams *fill) {
  static const uint32_t repeats[] = {[1] = 0x01010101, [2] = 0x00010001, [4] = 1};
  struct content content = {cudaGraphNodeTypeMemset, cudaErrorInvalidValue, NULL};
  size_t unit = fill ? fill->elementSize : 0;
  if (unit > 4 || !repeats[unit] || (uintptr_t)fill->dst % unit)
    return content;
  const struct transfer transfer = {.to = {.address = (uintptr_t)fill->dst, .pitch = fill->pitch},
                                    .extent = {fill->width * unit, fill->height, 1},
                                    .pattern = (fill->value & UINT32_MAX >> (32 - 8 * unit)) *
                                               repeats[unit]};
  content.error = fill_describe(transfer, &content.operation);
  return content;
}

static struct content of_host(const struct cudaHostNodeParams *host) {
  struct content content = {cudaGraphNodeTypeHost, require(host && host->fn), NULL};
  if (!content.error)
    content.operation = operation_new((struct operation){
        .kind = OPERATION_HOST_FUNCTION, .host = {.function = host->fn, .data = host->userData}});
  return content;
}

static cudaError_t add(cudaGraphNode_t *handle, cudaGraph_t graph_handle,
                       const cudaGraphNode_t *need_handles, size_t count, struct content content) {
  struct graph *graph = graph_find(graph_handle);
  struct list needs = {0};
  cudaError_t error =
      content.error ? content.error : require(handle && graph && (need_handles || !count));
  for (size_t i = 0; !error && i < count; i++) {
    struct node *need = node_find(need_handles[i]);
    error = require(need && need->graph == graph && !list_has(&needs, need));
    list_add(&needs, need);
  }
  if (error)
    operation_release(content.operation);
  else
    *handle = (cudaGraphNode_t)node_add(graph, content.type, content.operation, &needs);
  list_clear(&needs);
  return error;
}

static cudaError_t change(struct node *node, struct content content) {
  if (content.error || !node || node->type != content.type) {
    operation_release(content.operation);
    return content.error ? content.error : cudaErrorInvalidValue;
  }
  if (node->type == cudaGraphNodeTypeKernel) // An attribute, and so no parameter.
    content.operation->launch.is_cooperative = node->operation->launch.is_cooperative;
  operation_release(node->operation);
  node->operation = content.operation;
  return cudaSuccess;
}

static struct node *in_executable(cudaGraphExec_t executable, cudaGraphNode_t original) {
  return node_find_clone(executable_find_to_change(executable, false), original);
}

// Defines the three calls that every kind of node with parameters has.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define NODE_ENTRIES(kind, suffix, content, arguments, ...)                                        \
  ENTRY(cudaGraphAdd##kind##Node##suffix,                                                          \
        (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *needs, size_t count,    \
         __VA_ARGS__),                                                                             \
        (node, graph, needs, count, UNWRAP arguments)) {                                           \
    return add(node, graph, needs, count, content arguments);                                      \
  }                                                                                                \
  ENTRY(cudaGraph##kind##NodeSetParams##suffix, (cudaGraphNode_t node, __VA_ARGS__),               \
        (node, UNWRAP arguments)) {                                                                \
    return change(node_find(node), content arguments);                                             \
  }                                                                                                \
  ENTRY(cudaGraphExec##kind##NodeSetParams##suffix,                                                \
        (cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__),                           \
        (executable, node, UNWRAP arguments)) {                                                    \
    return change(in_executable(executable, node), content arguments);                             \
  }
#define UNWRAP(...) __VA_ARGS__
// NOLINTEND(bugprone-macro-parentheses)

NODE_ENTRIES(Kernel, , of_kernel, (kernel), const struct cudaKernelNodeParams *kernel)
NODE_ENTRIES(Memcpy, , of_box, (box), const struct cudaMemcpy3DParms *box)
NODE_ENTRIES(Memcpy, 1D, of_bytes, (to, from, bytes, direction), void *to, const void *from,
             size_t bytes, enum cudaMemcpyKind direction)
NODE_ENTRIES(Memset, , of_fill, (fill), const struct cudaMemsetParams *fill)
NODE_ENTRIES(Host, , of_host, (host), const struct cudaHostNodeParams *host)

ENTRY(cudaGraphAddEmptyNode,
      (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *needs, size_t count),
      (node, graph, needs, count)) {
  return add(node, graph, needs, count, (struct content){.type = cudaGraphNodeTypeEmpty});
}

ENTRY(cudaGraphAddChildGraphNode,
      (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *needs, size_t count,
       cudaGraph_t model),
      (node, graph, needs, count, model)) {
  if (!graph_find(model))
    return cudaErrorInvalidValue;
  struct graph *child = graph_clone(graph_find(model), GRAPH_LENT);
  cudaError_t error =
      add(node, graph, needs, count, (struct content){.type = cudaGraphNodeTypeGraph});
  if (error)
    graph_destroy(child);
  else
    node_set_child(node_find(*node), child);
  return error;
}

static struct content of_any(const struct cudaGraphNodeParams *any) {
  if (!any)
    return (struct content){.error = cudaErrorInvalidValue};
  const struct cudaKernelNodeParamsV2 *kernel = &any->kernel;
  const struct cudaMemsetParamsV2 *fill = &any->memset;
  switch (any->type) {
  case cudaGraphNodeTypeKernel:
    return of_kernel(&(struct cudaKernelNodeParams){kernel->func, kernel->gridDim, kernel->blockDim,
                                                    kernel->sharedMemBytes, kernel->kernelParams,
                                                    kernel->extra});
  case cudaGraphNodeTypeMemcpy:
    return of_box(&any->memcpy.copyParams);
  case cudaGraphNodeTypeMemset:
    return of_fill(&(struct cudaMemsetParams){fill->dst, fill->pitch, fill->value,
                                              fill->elementSize, fill->width, fill->height});
  case cudaGraphNodeTypeHost:
    return of_host(&(struct cudaHostNodeParams){any->host.fn, any->host.userData});
  case cudaGraphNodeTypeEmpty:
    return (struct content){.type = cudaGraphNodeTypeEmpty};
  default:
    stop_at_call("graph nodes of type %d are not supported on the CPU executor", any->type);
  }
}

ENTRY(cudaGraphAddNode,
      (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *needs,
       const cudaGraphEdgeData *edges, size_t count, struct cudaGraphNodeParams *any),
      (node, graph, needs, edges, count, any)) {
  require_plain_edges(edges, count);
  if (any && any->type == cudaGraphNodeTypeGraph && !any->graph.ownership)
    return cudaGraphAddChildGraphNode_body(node, graph, needs, count, any->graph.graph);
  return add(node, graph, needs, count, of_any(any));
}

ENTRY(cudaGraphNodeSetParams, (cudaGraphNode_t node, struct cudaGraphNodeParams *any),
      (node, any)) {
  return change(node_find(node), of_any(any));
}

ENTRY(cudaGraphExecNodeSetParams,
      (cudaGraphExec_t executable, cudaGraphNode_t node, struct cudaGraphNodeParams *any),
      (executable, node, any)) {
  return change(in_executable(executable, node), of_any(any));
}

ENTRY(cudaGraphExecChildGraphNodeSetParams,
      (cudaGraphExec_t executable, cudaGraphNode_t handle, cudaGraph_t model),
      (executable, handle, model)) {
  const struct node *node = in_executable(executable, handle);
  struct node *culprit = NULL;
  return require(node && node->child && graph_find(model) &&
                 !graph_update(node->child, graph_find(model), &culprit));
}

ENTRY(cudaGraphChildGraphNodeGetGraph, (cudaGraphNode_t handle, cudaGraph_t *graph),
      (handle, graph)) {
  const struct node *node = node_find(handle);
  return node && node->child ? GIVE(graph, (cudaGraph_t)node->child) : cudaErrorInvalidValue;
}

// A capture's streams and events refer to its nodes.
ENTRY(cudaGraphDestroyNode, (cudaGraphNode_t handle), (handle)) {
  struct node *node = node_find(handle);
  if (!node || (node->graph->role == GRAPH_LENT && !node->graph->parent))
    return cudaErrorInvalidValue;
  node_destroy(node);
  return cudaSuccess;
}

ENTRY(cudaGraphNodeGetType, (cudaGraphNode_t handle, enum cudaGraphNodeType *type),
      (handle, type)) {
  const struct node *node = node_find(handle);
  return node ? GIVE(type, node->type) : cudaErrorInvalidValue;
}

ENTRY(cudaGraphKernelNodeGetParams, (cudaGraphNode_t handle, struct cudaKernelNodeParams *kernel),
      (handle, kernel)) {
  const struct node *node = node_find(handle);
  if (!node || node->type != cudaGraphNodeTypeKernel || !kernel)
    return cudaErrorInvalidValue;
  const struct launch *launch = &node->operation->launch;
  *kernel =
      (struct cudaKernelNodeParams){.func = (void *)launch->key,
                                    .gridDim = {launch->grid.x, launch->grid.y, launch->grid.z},
                                    .blockDim = {launch->block.x, launch->block.y, launch->block.z},
                                    .sharedMemBytes = (unsigned)launch->shared_bytes,
                                    .kernelParams = launch->arguments};
  return cudaSuccess;
}

ENTRY(cudaGraphNodeSetEnabled,
      (cudaGraphExec_t executable, cudaGraphNode_t handle, unsigned is_enabled),
      (executable, handle, is_enabled)) {
  struct node *node = in_executable(executable, handle);
  if (!node || node->type > cudaGraphNodeTypeMemset)
    return cudaErrorInvalidValue;
  node->is_disabled = !is_enabled;
  return cudaSuccess;
}

ENTRY(cudaGraphNodeGetEnabled,
      (cudaGraphExec_t executable, cudaGraphNode_t handle, unsigned *is_enabled),
      (executable, handle, is_enabled)) {
  const struct node *node = node_find_clone(executable_find(executable), handle);
  return node ? GIVE(is_enabled, !node->is_disabled) : cudaErrorInvalidValue;
}
