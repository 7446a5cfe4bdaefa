// The driver functions that warptally's runtime needs for graphs. The handles are cudart's.
#include "cpu/api/driver.h"
#include "cpu/api/entry.h"
#include "cpu/device/graph.h"

static CUresult own_cuFuncGetName(const char **name, CUfunction function) {
  return FOR_RUNTIME(cudaFuncGetName(name, function));
}

static CUresult own_cuEventCreate(CUevent *event, unsigned flags) {
  return FOR_RUNTIME(cudaEventCreateWithFlags(event, flags));
}

static CUresult own_cuEventDestroy(CUevent event) {
  return FOR_RUNTIME(cudaEventDestroy(event));
}

static CUresult own_cuEventRecord(CUevent event, CUstream stream) {
  return FOR_RUNTIME(cudaEventRecord(event, stream));
}

static CUresult own_cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return FOR_RUNTIME(cudaStreamWaitEvent(stream, event, flags));
}

static CUresult own_cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
                                           cuuint64_t *id, CUgraph *graph,
                                           const CUgraphNode **needs, const CUgraphEdgeData **edges,
                                           size_t *count) {
  enum cudaStreamCaptureStatus found = cudaStreamCaptureStatusNone;
  unsigned long long number = 0;
  CUresult error = FOR_RUNTIME(cudaStreamGetCaptureInfo(stream, &found, &number, graph, needs,
                                                        (const cudaGraphEdgeData **)edges, count));
  *status = (CUstreamCaptureStatus)found;
  GIVE_IF_ASKED(id, number);
  return error;
}

static CUresult own_cuGraphClone(CUgraph *clone, CUgraph graph) {
  return FOR_RUNTIME(cudaGraphClone(clone, graph));
}

static CUresult own_cuGraphDestroy(CUgraph graph) {
  return FOR_RUNTIME(cudaGraphDestroy(graph));
}

static CUresult own_cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  return FOR_RUNTIME(cudaGraphGetNodes(graph, nodes, count));
}

static CUresult own_cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
  enum cudaGraphNodeType found = cudaGraphNodeTypeEmpty;
  CUresult error = FOR_RUNTIME(cudaGraphNodeGetType(node, &found));
  *type = (CUgraphNodeType)found;
  return error;
}

static CUresult own_cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *needs,
                                               CUgraphEdgeData *edges, size_t *count) {
  return FOR_RUNTIME(cudaGraphNodeGetDependencies(node, needs, (cudaGraphEdgeData *)edges, count));
}

static CUresult own_cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *graph) {
  return FOR_RUNTIME(cudaGraphChildGraphNodeGetGraph(node, graph));
}

// False unless it is a kernel node.
static bool get_launch(CUgraphNode handle, struct launch *launch) {
  device_lock();
  const struct node *node = node_find(handle);
  bool is_kernel = node && node->type == cudaGraphNodeTypeKernel;
  if (is_kernel)
    *launch = node->operation->launch;
  device_unlock();
  return is_kernel;
}

static CUresult own_cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *kernel) {
  struct launch launch;
  if (!get_launch(node, &launch))
    return CUDA_ERROR_INVALID_VALUE;
  *kernel = (CUDA_KERNEL_NODE_PARAMS){.func = (CUfunction)launch.kernel,
                                      .gridDimX = launch.grid.x,
                                      .gridDimY = launch.grid.y,
                                      .gridDimZ = launch.grid.z,
                                      .blockDimX = launch.block.x,
                                      .blockDimY = launch.block.y,
                                      .blockDimZ = launch.block.z,
                                      .sharedMemBytes = (unsigned)launch.shared_bytes,
                                      .kernelParams = launch.arguments};
  return CUDA_SUCCESS;
}

// No other attribute changes what a launch does here, so none is kept.
static CUresult own_cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID id,
                                                  CUkernelNodeAttrValue *value) {
  struct launch launch;
  if (id != CU_LAUNCH_ATTRIBUTE_COOPERATIVE || !get_launch(node, &launch))
    return CUDA_ERROR_INVALID_VALUE;
  value->cooperative = launch.is_cooperative;
  return CUDA_SUCCESS;
}

static CUresult own_cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                                unsigned long long flags) {
  return FOR_RUNTIME(cudaGraphInstantiateWithFlags(executable, graph, flags));
}

static CUresult own_cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                   const CUDA_KERNEL_NODE_PARAMS *kernel) {
  const struct cudaKernelNodeParams same = {
      .func = kernel->func,
      .gridDim = {kernel->gridDimX, kernel->gridDimY, kernel->gridDimZ},
      .blockDim = {kernel->blockDimX, kernel->blockDimY, kernel->blockDimZ},
      .sharedMemBytes = kernel->sharedMemBytes,
      .kernelParams = kernel->kernelParams,
      .extra = kernel->extra};
  return FOR_RUNTIME(cudaGraphExecKernelNodeSetParams(executable, node, &same));
}

static CUresult own_cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node,
                                          unsigned is_enabled) {
  return FOR_RUNTIME(cudaGraphNodeSetEnabled(executable, node, is_enabled));
}

static CUresult own_cuGraphExecDestroy(CUgraphExec executable) {
  return FOR_RUNTIME(cudaGraphExecDestroy(executable));
}

static CUresult own_cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  CUresult error = FOR_RUNTIME(cudaGraphLaunch(executable, stream));
  stop_if_stopping();
  return error;
}

void *find_graph_function(const char *symbol) {
  const struct function_slot functions[] = {DRIVER_GRAPH_FUNCTIONS(OWN_FUNCTION)};
  return find_among(functions, sizeof functions / sizeof *functions, symbol);
}
