// A library whose kernel has the same name in every build, but not the same code.
#include <cstdio>

#ifndef AMOUNT
#define AMOUNT 1
#endif

__global__ void step(int *sums) {
  sums[threadIdx.x * size_t{AMOUNT}] += AMOUNT;
}

// Prints what the earlier libraries' kernels have added up, and leaves three launches in flight.
extern "C" void launch(int **sums) {
  int first = 0;
  if (!*sums) {
    cudaMalloc(sums, 4096);
    cudaMemset(*sums, 0, 4096);
  }
  cudaMemcpy(&first, *sums, sizeof first, cudaMemcpyDeviceToHost);
  printf("%d\n", first);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  step<<<1, 32, 0, cudaStreamPerThread>>>(*sums);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  step<<<1, 32>>>(*sums);
  step<<<1, 32>>>(*sums);
}
