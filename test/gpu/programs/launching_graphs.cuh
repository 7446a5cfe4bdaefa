// Graphs that stay as they were instantiated.
#pragma once

#include "launching.cuh"

#include <unistd.h>

// The graph goes before its replays, and the executable one while they run.
inline void captured(int times) {
  int *sums = new_sums();
  cudaGraph_t graph = capture([&] {
    add<0><<<2, 32>>>(sums, 1); // @first
    OK(cudaMemsetAsync(sums + 64, 0, 4));
    add<0><<<3, 32>>>(sums, 10); // @second
    add<1><<<8, 64>>>(sums, 100);
  });
  cudaGraphExec_t executable = instantiate(graph);
  size_t nodes = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  printf("%zu\n", nodes);
  OK(cudaGraphDestroy(graph));
  replay(executable, times);
  OK(cudaGraphExecDestroy(executable));
  show(sums);
}

inline void by_hand() {
  int *sums = new_sums();
  cudaGraph_t inner = nullptr;
  cudaGraph_t outer = nullptr;
  cudaGraph_t clone = nullptr;
  cudaGraphNode_t nodes[4];
  OK(cudaGraphCreate(&inner, 0));
  OK(cudaGraphCreate(&outer, 0));
  OK(cudaGraphAddKernelNode(nodes, inner, nullptr, 0, Adding(add<0>, sums, 1).get())); // @inner
  OK(cudaGraphAddChildGraphNode(nodes + 1, outer, nullptr, 0, inner));
  cudaGraphNodeParams child = {cudaGraphNodeTypeGraph};
  child.graph.graph = inner;
  OK(cudaGraphAddNode(nodes + 2, outer, nodes + 1, nullptr, 1, &child));
  Adding last(add<1>, sums, 10);
  cudaGraphNodeParams kernel = {cudaGraphNodeTypeKernel};
  kernel.kernel.func = last.get()->func;
  kernel.kernel.gridDim = 1;
  kernel.kernel.blockDim = 32;
  kernel.kernel.kernelParams = last.get()->kernelParams;
  OK(cudaGraphAddNode(nodes + 3, outer, nodes + 2, nullptr, 1, &kernel)); // @outer
  OK(cudaGraphClone(&clone, outer));
  OK(cudaGraphDestroy(inner));
  OK(cudaGraphDestroy(outer));

  cudaGraphExec_t executables[3] = {instantiate(clone)};
  OK(cudaGraphInstantiateWithFlags(executables + 1, clone,
                                   cudaGraphInstantiateFlagUseNodePriority));
  cudaGraphInstantiateParams how = {cudaGraphInstantiateFlagUpload};
  OK(cudaGraphInstantiateWithParams(executables + 2, clone, &how));
  for (cudaGraphExec_t executable : executables)
    replay(executable);
  show(sums);
}

// With sampling the first and third replay are counted, and the second is not. All are queued while
// the first waits, and were they to overlap, their digits would be lost.
inline void in_order() {
  int *sums = new_sums();
  int *gate = nullptr;
  OK(cudaMallocHost(&gate, sizeof(int)));
  *gate = 0;
  cudaGraphExec_t executable = instantiate(capture([&] {
    add<0><<<1, 32>>>(sums, 1);
    hold<<<1, 1>>>(gate, sums);
  }));
  for (int i = 0; i < 3; i++)
    OK(cudaGraphLaunch(executable, new_stream()));
  usleep(50000);
  *static_cast<volatile int *>(gate) = 2;
  show(sums);
}

// While this thread captures in each mode, new threads add to the capture and use other graphs.
inline void beside_capture() {
  int *sums = new_sums();
  int *others = new_sums();
  cudaStream_t stream = new_stream();
  cudaStream_t other = new_stream();
  cudaGraph_t earlier = capture([&] { add<1><<<1, 32>>>(others, 1); });
  for (cudaStreamCaptureMode mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
                                     cudaStreamCaptureModeRelaxed}) {
    cudaGraphExec_t executable = instantiate(earlier);
    cudaGraph_t graph = nullptr;
    OK(cudaStreamBeginCapture(stream, mode));
    std::thread([&] { add<0><<<1, 32, 0, stream>>>(sums, 1); }).join();
    std::thread([&] { OK(cudaGraphLaunch(executable, other)); }).join();
    OK(cudaGraphLaunch(executable, other));
    OK(cudaStreamEndCapture(stream, &graph));
    replay(instantiate(graph), 2);
  }
  show(sums);
  show(others);
}

// The profile is saved meanwhile, with the counts and the time of the launch before.
inline void slow_capture() {
  int *sums = new_sums();
  add<0><<<1, 32>>>(sums, 1);
  replay(instantiate(capture([&] {
    add<0><<<1, 32>>>(sums, 1);
    usleep(1300000);
  })));
  show(sums);
}

inline void across_reset() {
  for (int i = 0; i < 2; i++) {
    int *sums = new_sums();
    replay(instantiate(capture([&] { add<0><<<1, 32>>>(sums, 1); })), 2);
    OK(cudaDeviceReset());
  }
}

inline void for_device() {
  int *sums = new_sums();
  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphInstantiate(&executable, capture([&] { add<0><<<1, 32>>>(sums, 1); }),
                          cudaGraphInstantiateFlagDeviceLaunch));
  replay(executable, 3);
  show(sums);
}

inline void allocating() {
  int *sums = new_sums();
  cudaGraph_t graph = capture([&] {
    int *scratch = nullptr;
    OK(cudaMallocAsync(&scratch, 4096, nullptr));
    OK(cudaMemcpyAsync(scratch, sums, 4096, cudaMemcpyDeviceToDevice));
    add<0><<<1, 32>>>(scratch, 1);
    OK(cudaMemcpyAsync(sums, scratch, 4096, cudaMemcpyDeviceToDevice));
    OK(cudaFreeAsync(scratch, nullptr));
  });
  cudaGraphExec_t executable = instantiate(graph);
  OK(cudaGraphDestroy(graph));
  replay(executable, 3);
  OK(cudaGraphExecDestroy(executable));
  show(sums);
}

inline void conditional() {
  int *sums = new_sums();
  cudaGraph_t graph = capture([&] { add<0><<<1, 32>>>(sums, 10); });
  cudaGraphNodeParams choice = {cudaGraphNodeTypeConditional};
  OK(cudaGraphConditionalHandleCreate(&choice.conditional.handle, graph, 1,
                                      cudaGraphCondAssignDefault));
  choice.conditional.size = 1;
  cudaGraphNode_t nodes[3];
  size_t count = 1;
  OK(cudaGraphGetNodes(graph, nodes, &count));
  OK(cudaGraphAddNode(nodes + 1, graph, nodes, nullptr, 1, &choice));
  OK(cudaGraphAddKernelNode(nodes + 2, choice.conditional.phGraph_out[0], nullptr, 0,
                            Adding(add<1>, sums, 100).get()));
  replay(instantiate(graph), 2);
  show(sums);
}
