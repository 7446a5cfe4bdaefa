// Executable graphs that change between replays.
#pragma once

#include "launching.cuh"

#include <unistd.h>

inline cudaGraphNode_t node_of(cudaGraph_t graph, size_t index) {
  cudaGraphNode_t nodes[4] = {};
  size_t count = 4;
  OK(cudaGraphGetNodes(graph, nodes, &count));
  return nodes[index];
}

inline void setters() {
  int *sums = new_sums();
  cudaGraph_t graph = capture([&] {
    OK(cudaMemsetAsync(sums, 0, 1));
    add<0><<<1, 32>>>(sums, 1);
  });
  cudaGraphExec_t executable = instantiate(graph);
  auto replay_and_show = [&] {
    replay(executable);
    show(sums);
  };
  replay_and_show();
  OK(cudaGraphExecKernelNodeSetParams(executable, node_of(graph, 1),
                                      Adding(add<0>, sums, 2, 4).get()));
  replay_and_show();
  const cudaMemsetParams fill = {sums, 0, 50, 1, 1, 1};
  OK(cudaGraphExecMemsetNodeSetParams(executable, node_of(graph, 0), &fill));
  replay_and_show();
  OK(cudaGraphNodeSetEnabled(executable, node_of(graph, 1), 0));
  replay_and_show();
  OK(cudaGraphExecKernelNodeSetParams(executable, node_of(graph, 1),
                                      Adding(add<1>, sums, 3).get()));
  OK(cudaGraphNodeSetEnabled(executable, node_of(graph, 1), 1));
  replay_and_show();
  // Neither a setter that fails nor one for the graph changes the executable one.
  printf("%s\n", cudaGraphExecMemsetNodeSetParams(executable, node_of(graph, 1), &fill) ? "refused"
                                                                                        : "set");
  cudaGetLastError();
  OK(cudaGraphKernelNodeSetParams(node_of(graph, 1), Adding(add<0>, sums, 9).get()));
  replay_and_show();
}

inline void updates() {
  int *sums = new_sums();
  auto adding = [&](int amount) {
    return capture([&] {
      add<0><<<1, 32>>>(sums, amount);
      add<1><<<1, 32>>>(sums, 1000);
    });
  };
  cudaGraph_t first = adding(1);
  cudaGraphExec_t executable = instantiate(first);
  replay(executable);
  OK(cudaGraphNodeSetEnabled(executable, node_of(first, 1), 0));
  cudaGraph_t later = adding(10);
  cudaGraphExecUpdateResultInfo outcome;
  OK(cudaGraphExecUpdate(executable, later, &outcome));
  OK(cudaGraphDestroy(later));
  replay(executable);
  OK(cudaGraphExecKernelNodeSetParams(executable, node_of(first, 0),
                                      Adding(add<0>, sums, 100).get()));
  replay(executable);
  show(sums);
}

inline void in_child() {
  int *sums = new_sums();
  cudaGraph_t outer = nullptr;
  cudaGraph_t inner = nullptr;
  cudaGraphNode_t node = nullptr;
  OK(cudaGraphCreate(&outer, 0));
  OK(cudaGraphAddChildGraphNode(&node, outer, nullptr, 0,
                                capture([&] { add<0><<<1, 32>>>(sums, 1); })));
  OK(cudaGraphChildGraphNodeGetGraph(node, &inner));
  cudaGraphExec_t executable = instantiate(outer);
  replay(executable);
  OK(cudaGraphExecKernelNodeSetParams(executable, node_of(inner, 0),
                                      Adding(add<0>, sums, 10).get()));
  replay(executable);
  OK(cudaGraphExecChildGraphNodeSetParams(executable, node,
                                          capture([&] { add<0><<<1, 32>>>(sums, 100); })));
  replay(executable);
  show(sums);
}

inline void unseen() {
  int *sums = new_sums();
  cudaGraph_t graph = capture([&] { add<0><<<1, 32>>>(sums, 1); });
  cudaGraphExec_t executable = instantiate(graph);
  replay(executable);
  OK(UNHOOKED(cudaGraphExecKernelNodeSetParams)(executable, node_of(graph, 0),
                                                Adding(add<0>, sums, 10).get()));
  replay(executable);
  show(sums);

  // The new graph is likely to get the handle of the old one.
  executable = instantiate(capture([&] { add<1><<<1, 32>>>(sums, 100); }));
  replay(executable);
  show(sums);
  OK(UNHOOKED(cudaGraphExecDestroy)(executable));
  OK(UNHOOKED(cudaGraphInstantiateWithFlags)(&executable, graph, 0));
  replay(executable);
  show(sums);
}

// A profiler in the program shuts CUPTI down, so that nothing tells of the change.
inline void finalized() {
  int *sums = new_sums();
  cudaGraph_t graph = capture([&] { add<0><<<1, 32>>>(sums, 1); });
  cudaGraphExec_t executable = instantiate(graph);
  replay(executable);
  OK(cudaDeviceSynchronize());
  reinterpret_cast<int (*)()>(dlsym(dlopen("libcupti.so.13", RTLD_NOW), "cuptiFinalize"))();
  OK(UNHOOKED(cudaGraphExecKernelNodeSetParams)(executable, node_of(graph, 0),
                                                Adding(add<0>, sums, 10).get()));
  replay(executable);
  show(sums);
}

inline std::atomic<int> released;

inline cudaGraph_t graph_with_object(int *sums) {
  cudaGraph_t graph = capture([&] { add<0><<<1, 32>>>(sums, 1); });
  cudaUserObject_t object = nullptr;
  OK(cudaUserObjectCreate(
      &object, nullptr, [](void *) { released++; }, 1, cudaUserObjectNoDestructorSync));
  OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  return graph;
}

// Destructors run on a thread of CUDA's.
inline void show_released(int expected) {
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < 5000 && released < expected; i++)
    usleep(1000);
  printf("%d\n", released.load());
}

inline void user_objects() {
  int *sums = new_sums();
  cudaGraph_t graph = graph_with_object(sums);
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  replay(executable);
  show_released(0);
  graph = graph_with_object(sums);
  cudaGraphExecUpdateResultInfo outcome;
  OK(cudaGraphExecUpdate(executable, graph, &outcome));
  OK(cudaGraphDestroy(graph));
  show_released(1);
  replay(executable);
  OK(cudaGraphExecDestroy(executable));
  show_released(2);
}
