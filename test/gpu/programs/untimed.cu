// Launches a large grid 1,000 times, at first a larger one of the same group. Code that no hook
// sees adds 500 from the `same` thread, or 5,000 of another kernel from a `second` one. The last
// launch may come `late`, when all before it has been saved, and a `graph` may add 100 replays.
#include <cstring>
#include <thread>
#include <unistd.h>

extern "C" __global__ void large(float *out) {
  if (out)
    *out = 1;
}

extern "C" __global__ void beside(float *out) {
  if (out)
    *out = 2;
}

static void launch_unhooked(void (*kernel)(float *), unsigned blocks) {
  cudaError_t (*volatile launch)(const void *, dim3, dim3, void **, size_t, cudaStream_t) =
      cudaLaunchKernel;
  float *nowhere = nullptr;
  void *arguments[] = {static_cast<void *>(&nowhere)};
  launch(reinterpret_cast<const void *>(kernel), blocks, 1024, arguments, 0, nullptr);
}

static cudaGraphExec_t make_graph() {
  float *nowhere = nullptr;
  void *arguments[] = {static_cast<void *>(&nowhere)};
  const cudaKernelNodeParams launch = {
      reinterpret_cast<void *>(beside), 1, 32, 0, arguments, nullptr};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
  cudaGraphInstantiate(&executable, graph);
  return executable;
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  cudaGraphExec_t graph = strcmp(mode, "graph") ? nullptr : make_graph();
  std::thread second;
  for (int i = 0; i < 1000; i++) {
    const unsigned blocks = i < 32 ? 8000 : 4100;
    if (i == 999 && !strcmp(mode, "late"))
      usleep(2200000);
    large<<<blocks, 1024>>>(nullptr);
    if (graph && i % 10 == 0)
      cudaGraphLaunch(graph, nullptr);
    if (i % 2 && !strcmp(mode, "same"))
      launch_unhooked(large, 4100);
    if (i == 200 && !strcmp(mode, "second"))
      second = std::thread([] {
        for (int j = 0; j < 5000; j++)
          launch_unhooked(beside, 1);
      });
  }
  if (second.joinable())
    second.join();
  return cudaDeviceSynchronize();
}
