// A graph is counted only while CUPTI tells of every change to it. Whatever becomes of CUPTI, a
// replay never runs with parameters that a change out of the hooks' sight has replaced.
// RUN: %fake_cc %s -o %t
// DEFINE: %{try} = warptally run --exact --quiet -o %t.profile -- %t
// DEFINE: %{check} = FileCheck %s --check-prefixes
// RUN: (%fake %{try} && %report %t.profile) | %{check}=COUNTED,ALL -DWHY='was changed'
// RUN: (%fake %{try} finalize && %report %t.profile) | %{check}=COUNTED,ALL -DWHY='without CUPTI'
// RUN: (%fake WARPTALLY_CUPTI=none %{try} && %report %t.profile) | %{check}=OWN,ALL -DWHY='without CUPTI'
// RUN: (%fake FAKE_CUDA=busy-cupti %{try} && %report %t.profile) | %{check}=OWN,ALL -DWHY='without CUPTI'
// COUNTED: replay __wt_twin_step 1
// OWN: replay step 1
// ALL-NEXT: replay step 2
// OWN: step - - 2 0
// ALL: Not measured:
// ALL: step, {{.*}}[[WHY]]
//
// A graph that nothing out of sight can reach is counted all the same.
// RUN: %fake FAKE_CUDA=busy-cupti %{try} private graph | %{check}=PRIVATE
// PRIVATE: replay __wt_twin_step 1

#include <dlfcn.h>

extern "C" __global__ void step(int /*value*/) {}

int main(int argc, char ** /*argv*/) {
  int value = 1;
  void *arguments[] = {&value};
  const cudaKernelNodeParams launch = {reinterpret_cast<void *>(step), 1, 1, 0, arguments, nullptr};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
  if (argc > 2) {
    cudaGraphExec_t own = nullptr;
    cudaGraphInstantiate(&own, graph);
    return cudaGraphLaunch(own, nullptr);
  }
  cudaGraphInstantiate(&executable, graph);
  cudaGraphExecKernelNodeSetParams(executable, node, &launch);
  cudaGraphLaunch(executable, nullptr);

  // As a profiler in the program may, when it is done.
  if (argc > 1)
    reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "cuptiFinalize"))();
  value = 2;
  reinterpret_cast<decltype(&cudaGraphExecKernelNodeSetParams)>(
      dlsym(RTLD_DEFAULT, "cudaGraphExecKernelNodeSetParams"))(executable, node, &launch);
  cudaGraphLaunch(executable, nullptr);
}
