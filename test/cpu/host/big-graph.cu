// Changing each node of a large graph takes time in proportion to the graph.
// RUN: %plain_cc %s -o %t
// RUN: %preload timeout 10 %t | FileCheck %s

#include <cstdio>
#include <vector>

int main() {
  std::vector<cudaGraphNode_t> nodes(200000);
  cudaGraph_t graph = nullptr;
  cudaGraph_t clone = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaMemsetParams fill = {.elementSize = 1, .width = 1, .height = 1};
  unsigned char *bytes = nullptr;
  cudaMallocHost(&bytes, nodes.size());
  cudaGraphCreate(&graph, 0);
  fill.dst = bytes;
  for (cudaGraphNode_t &node : nodes)
    cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill);
  cudaGraphInstantiate(&executable, graph);
  fill.value = 1;
  for (size_t i = nodes.size(); i--;) {
    fill.dst = bytes + i;
    cudaGraphExecMemsetNodeSetParams(executable, nodes[i], &fill);
  }
  cudaGraphLaunch(executable, nullptr);
  cudaDeviceSynchronize();
  size_t sum = 0;
  for (size_t i = 0; i < nodes.size(); i++)
    sum += bytes[i];
  // CHECK: 200000 cudaSuccess
  printf("%zu %s\n", sum, cudaGetErrorName(cudaGetLastError()));

  // Nodes that a clone gets later hide none of the others.
  cudaGraphNode_t first = nullptr;
  cudaGraphNode_t found = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddEmptyNode(&first, graph, nullptr, 0);
  cudaGraphClone(&clone, graph);
  for (int i = 0; i < 3; i++)
    cudaGraphAddEmptyNode(&found, clone, nullptr, 0);
  // CHECK: cudaSuccess cudaErrorInvalidValue
  printf("%s ", cudaGetErrorName(cudaGraphNodeFindInClone(&found, first, clone)));
  puts(cudaGetErrorName(cudaGraphNodeFindInClone(&found, nodes[0], clone)));
}
