// The graphs of fake_cuda.h, for cudart and the driver alike. A graph has one node, which runs a
// kernel whose one parameter is an int, and one object stands for both.
#include "fake_cuda.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cupti.h>
#include <stdio.h>
#include <stdlib.h>

struct graph {
  struct fake_function *function;
  int value;
  CUdeviceptr slot;
  void *arguments[2];
};

static void *copy_of(const void *graph) {
  struct graph *copy = malloc(sizeof *copy);
  if (!copy)
    abort();
  *copy = *(const struct graph *)graph;
  return copy;
}

static void set_kernel(void *node, void *function, void **arguments) {
  struct graph *graph = node;
  *graph = (struct graph){.function = function, .value = *(int *)arguments[0]};
  if (fake_is_twin(function))
    graph->slot = *(CUdeviceptr *)arguments[1];
}

static void **arguments_of(struct graph *graph) {
  graph->arguments[0] = &graph->value;
  graph->arguments[1] = &graph->slot;
  return graph->arguments;
}

cudaError_t cudaGraphCreate(cudaGraph_t *pGraph, unsigned flags) {
  *pGraph = copy_of(&(struct graph){0});
  return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *pNodeParams) {
  cudaFunction_t function = NULL;
  cudaGetFuncBySymbol(&function, pNodeParams->func);
  set_kernel(node, function, pNodeParams->kernelParams);
  return cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *pGraphNode, cudaGraph_t graph,
                                   const cudaGraphNode_t *pDependencies, size_t numDependencies,
                                   const struct cudaKernelNodeParams *pNodeParams) {
  *pGraphNode = (cudaGraphNode_t)graph;
  return cudaGraphKernelNodeSetParams(*pGraphNode, pNodeParams);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags) {
  *pGraphExec = copy_of(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t hGraphExec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *pNodeParams) {
  fake_call_back(CUPTI_DRIVER_TRACE_CBID_cuGraphExecKernelNodeSetParams_v2, (void *)&hGraphExec);
  return cudaGraphKernelNodeSetParams((cudaGraphNode_t)hGraphExec, pNodeParams);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  struct graph *graph = (struct graph *)graphExec;
  printf("replay %s %d\n", graph->function->symbol, graph->value);
  fake_launch(graph->function, (struct wt_dim3){1, 1, 1}, (struct wt_dim3){1, 1, 1}, 0,
              arguments_of(graph));
  return cudaSuccess;
}

CUresult cuGraphLaunch(CUgraphExec hGraphExec, CUstream hStream) {
  return (CUresult)cudaGraphLaunch(hGraphExec, hStream);
}

CUresult cuGraphClone(CUgraph *phGraphClone, CUgraph originalGraph) {
  return GIVE(phGraphClone, copy_of(originalGraph));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *phGraphExec, CUgraph hGraph,
                                     unsigned long long flags) {
  return GIVE(phGraphExec, copy_of(hGraph));
}

CUresult cuGraphGetNodes(CUgraph hGraph, CUgraphNode *nodes, size_t *numNodes) {
  if (nodes)
    *nodes = (CUgraphNode)hGraph;
  return GIVE(numNodes, 1);
}

CUresult cuGraphNodeGetType(CUgraphNode hNode, CUgraphNodeType *type) {
  return GIVE(type, CU_GRAPH_NODE_TYPE_KERNEL);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode hNode, CUgraphNode *dependencies,
                                    CUgraphEdgeData *edgeData, size_t *numDependencies) {
  return GIVE(numDependencies, 0);
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode hNode, CUDA_KERNEL_NODE_PARAMS *nodeParams) {
  struct graph *graph = (struct graph *)hNode;
  *nodeParams = (CUDA_KERNEL_NODE_PARAMS){(CUfunction)graph->function,        1, 1, 1, 1, 1, 1,
                                          .kernelParams = arguments_of(graph)};
  return CUDA_SUCCESS;
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec hGraphExec, CUgraphNode hNode,
                                        const CUDA_KERNEL_NODE_PARAMS *nodeParams) {
  set_kernel(hGraphExec, nodeParams->func, nodeParams->kernelParams);
  return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char **name, CUfunction hfunc) {
  return GIVE(name, ((struct fake_function *)hfunc)->symbol);
}
