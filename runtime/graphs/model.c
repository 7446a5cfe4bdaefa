#include "graphs/model.h"

#include "graphs/lines.h"
#include "graphs/watch.h"
#include "hooks/arguments.h"
#include "launch/examples.h"
#include "memory/uses.h"
#include "session/session.h"
#include <driver_types.h>
#include <stdlib.h>

static void drop_parts(struct executable *executable) {
  free(executable->parts);
  free(executable->tags);
  executable->parts = NULL;
  executable->tags = NULL;
  executable->part_count = 0;
}

// A replay that is still running goes on.
static void drop_second(struct executable *executable) {
  if (executable->second && context_exists(executable->context))
    driver.cuGraphExecDestroy(executable->second);
  executable->second = NULL;
}

static void drop_model(struct executable *executable) {
  drop_second(executable);
  if (executable->model && context_exists(executable->context))
    driver.cuGraphDestroy(executable->model);
  executable->model = NULL;
  outline_release(&executable->outline);
}

void model_give_up(struct executable *executable, enum skip reason) {
  CUstreamCaptureMode mode = driver_relax_capture();
  drop_model(executable);
  driver_restore_capture(mode);
  if (!executable->problem)
    executable->problem = reason;
}

void model_lose_nodes(struct executable *executable) {
  model_give_up(executable, SKIP_GRAPH_CHANGED);
  executable->is_known = false;
}

void model_release(struct executable *executable) {
  model_lose_nodes(executable);
  if (executable->last_replay && context_exists(executable->context))
    driver.cuEventDestroy(executable->last_replay);
  drop_parts(executable);
  outline_release(&executable->first);
  outline_release(&executable->latest);
  free(executable->nodes);
}

static CUkernelNodeAttrValue attribute_of(CUgraphNode node, CUkernelNodeAttrID id) {
  CUkernelNodeAttrValue value = {0};
  driver.cuGraphKernelNodeGetAttribute(node, id, &value);
  return value;
}

// Call with the session locked. Twins are loaded now, as their kernels are: a later load might wait
// for a kernel that waits for this graph.
static void set_kernel(struct graph_node *node, struct kernel *kernel) {
  node->twin = kernel ? twin_find(kernel) : NULL;
  node->kernel = node->twin ? kernel : NULL;
  if (!node->twin)
    return;
  kernel->is_in_executable = true;
  if (kernel->is_selected)
    twin_load(node->twin, kernel);
  else
    twin_load_table(node->twin, kernel);
}

static bool read_kernel(struct graph_node *node, CUgraphNode handle) {
  CUDA_KERNEL_NODE_PARAMS launch = {0};
  if (driver.cuGraphKernelNodeGetParams(handle, &launch))
    return false;
  node->is_kernel = node->is_outdated = true;
  node->geometry = (struct geometry){
      {launch.gridDimX, launch.gridDimY, launch.gridDimZ},
      {launch.blockDimX, launch.blockDimY, launch.blockDimZ},
      launch.sharedMemBytes,
      attribute_of(handle, CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative,
      attribute_of(handle, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim.x != 0};
  set_kernel(node, kernel_of_function(launch.func));
  node->reaches = uses_note_node(node->site, node->kernel, launch.kernelParams);
  if (node->kernel)
    examples_write_arguments(node->kernel, launch.kernelParams);
  return true;
}

// Without a model, a setter's own parameters still say what the node launches. Those for a node of
// any type begin with zeros, where a kernel node's own begin with its function.
static void read_setter(struct graph_node *node, const void *parameters) {
  struct cudaKernelNodeParams launch;
  memcpy(&launch, parameters, sizeof launch);
  if (!launch.func)
    memcpy(&launch, &((const struct cudaGraphNodeParams *)parameters)->kernel, sizeof launch);
  node->geometry.grid = (struct wt_dim3){launch.gridDim.x, launch.gridDim.y, launch.gridDim.z};
  node->geometry.block = (struct wt_dim3){launch.blockDim.x, launch.blockDim.y, launch.blockDim.z};
  node->geometry.shared_bytes = launch.sharedMemBytes;
  set_kernel(node, kernel_for_launch(launch.func));
  node->reaches = uses_note_node(node->site, node->kernel, launch.kernelParams);
}

static enum skip problem_of(const struct outline_node *node) {
  switch (node->type) {
  case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
  case CU_GRAPH_NODE_TYPE_MEM_FREE:
  case CU_GRAPH_NODE_TYPE_CONDITIONAL:
    return SKIP_GRAPH_NODES;
  case CU_GRAPH_NODE_TYPE_KERNEL:
    return attribute_of(node->handle, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE)
                   .deviceUpdatableKernelNode.deviceUpdatable
               ? SKIP_GRAPH_ON_DEVICE
               : SKIP_NONE;
  default:
    return SKIP_NONE;
  }
}

// The nodes stay enabled or disabled.
static bool read_nodes(struct executable *executable, const struct outline *graph) {
  bool is_read = true;
  session_lock();
  for (size_t i = 0; is_read && i < graph->count; i++) {
    const struct outline_node *source = &graph->nodes[i];
    struct graph_node *node = &executable->nodes[i];
    *node = (struct graph_node){.is_disabled = node->is_disabled};
    if (!executable->problem)
      executable->problem = problem_of(source);
    executable->has_hidden_nodes |= source->type == CU_GRAPH_NODE_TYPE_CONDITIONAL;
    if (source->type == CU_GRAPH_NODE_TYPE_KERNEL) {
      node->site = lines_find(source->handle);
      is_read = read_kernel(node, source->handle);
    }
  }
  session_unlock();
  return is_read;
}

static void adopt(struct executable *executable, CUgraph graph, const struct outline *outline,
                  uint64_t hash) {
  drop_model(executable);
  drop_parts(executable);
  if (!read_nodes(executable, outline)) {
    model_lose_nodes(executable);
    return;
  }
  uint64_t model_hash = 0;
  if (!executable->problem &&
      (driver.cuGraphClone(&executable->model, graph) ||
       !outline_read(&executable->outline, executable->model) ||
       !outline_hash(&executable->outline, &model_hash) || model_hash != hash))
    model_give_up(executable, SKIP_GRAPH_REFUSED);
}

void model_instantiate(struct executable *executable, CUgraph graph, unsigned long long flags) {
  if (outline_read(&executable->first, graph) &&
      outline_hash(&executable->first, &executable->hash))
    executable->nodes = calloc(executable->first.count + 1, sizeof *executable->nodes);
  if (!executable->nodes) {
    model_give_up(executable, SKIP_GRAPH_REFUSED);
    return;
  }
  executable->is_known = true;
  executable->node_count = executable->first.count;
  executable->flags = flags & CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY;
  if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
    executable->problem = SKIP_GRAPH_ON_DEVICE;
  else if (!executable->is_private && !watch_is_complete())
    executable->problem = SKIP_GRAPH_UNWATCHED;
  adopt(executable, graph, &executable->first, executable->hash);
}

static bool has_disabled_node(const struct executable *executable) {
  for (size_t i = 0; i < executable->node_count; i++)
    if (executable->nodes[i].is_disabled)
      return true;
  return false;
}

// The driver pairs nodes by their edges. If the new graph lists them in another order, the old
// handles can't be placed in it.
void model_update(struct executable *executable, CUgraph graph) {
  uint64_t hash = 0;
  outline_release(&executable->latest);
  if (!executable->is_known || !outline_read(&executable->latest, graph) ||
      executable->latest.count != executable->node_count ||
      !outline_hash(&executable->latest, &hash) ||
      (hash != executable->hash && has_disabled_node(executable))) {
    model_lose_nodes(executable);
    return;
  }
  if (hash != executable->hash)
    outline_release(&executable->first);
  executable->hash = hash;
  adopt(executable, graph, &executable->latest, hash);
}

// Gives up if the node is not known.
static const struct outline_node *find_node(struct executable *executable, CUgraphNode handle) {
  const struct outline_node *node = outline_find(&executable->latest, handle);
  if (!node)
    node = outline_find(&executable->first, handle);
  if (node && executable->is_known && node->type != CU_GRAPH_NODE_TYPE_GRAPH)
    return node;
  model_lose_nodes(executable);
  return NULL;
}

void model_enable_node(struct executable *executable, CUgraphNode node, bool is_enabled) {
  const struct outline_node *found = find_node(executable, node);
  if (!found || executable->nodes[found->index].is_disabled != is_enabled)
    return;
  executable->nodes[found->index].is_disabled = !is_enabled;
  drop_parts(executable);
  drop_second(executable);
}

// The program's cudart does this, because only that knows what its symbols and stubs mean. A
// failure would replace an error that the program has yet to see, so then it is not tried.
static bool repeat_setter(CUgraphNode node, const uint64_t *arguments) {
  struct {
    int (*set)(CUgraphNode, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
    int (*peek_at_last_error)(void);
    int (*get_last_error)(void);
  } cudart;
  memcpy(&cudart, arguments + WT_SETTER_FUNCTIONS, sizeof cudart);
  if (cudart.peek_at_last_error())
    return false;
  if (!cudart.set(node, arguments[2], arguments[3], arguments[4], arguments[5], arguments[6]))
    return true;
  cudart.get_last_error();
  return false;
}

void model_set_node(struct executable *executable, CUgraphNode node, const uint64_t *arguments) {
  const struct outline_node *found = find_node(executable, node);
  if (!found)
    return;
  CUgraphNode own = executable->model ? executable->outline.nodes[found->index].handle : NULL;
  bool is_set = own && repeat_setter(own, arguments);
  if (found->type != CU_GRAPH_NODE_TYPE_KERNEL) {
    drop_second(executable);
    if (!is_set)
      model_give_up(executable, SKIP_GRAPH_CHANGED);
    return;
  }
  drop_parts(executable);
  session_lock();
  bool is_read = is_set && read_kernel(&executable->nodes[found->index], own);
  if (!is_read)
    read_setter(&executable->nodes[found->index], pointer_in(arguments[2]));
  session_unlock();
  if (!is_read)
    model_give_up(executable, SKIP_GRAPH_CHANGED);
}
