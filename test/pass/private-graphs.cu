// A graph is marked as private only if no code without hooks can get its handle.
// RUN: %host_ir %s | grep -E '^define|@wt_before_call\(ptr null, i32 [0-9]+, ptr null\)' \
// RUN:   | FileCheck %s --implicit-check-not=wt_before_call

extern "C" {

void elsewhere(void *);

// CHECK: define {{.*}} @local
// CHECK-NEXT: wt_before_call
void local(cudaGraph_t graph, cudaGraphNode_t node) {
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphNodeSetEnabled(executable, node, 0);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphExecDestroy(executable);
}

// CHECK: define {{.*}} @kept
// CHECK-NEXT: wt_before_call
void kept(cudaGraph_t graph) {
  static cudaGraphExec_t executable;
  if (!executable)
    cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0);
  cudaGraphLaunch(executable, nullptr);
}

// CHECK: define {{.*}} @passed
void passed(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  elsewhere(executable);
}

// CHECK: define {{.*}} @pointed_to
void pointed_to(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  elsewhere(static_cast<void *>(&executable));
  cudaGraphInstantiate(&executable, graph);
}

// CHECK: define {{.*}} @returned
cudaGraphExec_t returned(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  return executable;
}

cudaGraphExec_t exported;
// CHECK: define {{.*}} @visible
void visible(cudaGraph_t graph) {
  cudaGraphInstantiate(&exported, graph);
}
}
