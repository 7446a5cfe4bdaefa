// Makes a million launches in the way that the argument names, and prints the sum that they made
// and the process's peak resident memory in KiB.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <vector>

constexpr int launches = 1000000;

__device__ unsigned total;
__device__ float cells[1024];

template <int Name> __global__ void step() {
  if (blockIdx.x)
    return;
  cells[threadIdx.x] += Name;
  if (!threadIdx.x)
    atomicAdd(&total, 1);
}

static void same() {
  for (int i = 0; i < launches; i++)
    step<0><<<4, 64>>>();
}

// 500 grids with each of 1,024 block sizes.
static void shapes() {
  for (int i = 0; i < launches; i++)
    step<0><<<1 + i / 1024 * 7 % 500, 1 + i % 1024>>>();
}

static void threads() {
  std::vector<std::thread> all(16);
  for (std::thread &thread : all)
    thread = std::thread([] {
      for (int i = 0; i < launches / 16; i++)
        step<0><<<4, 64, 0, cudaStreamPerThread>>>();
      cudaStreamSynchronize(cudaStreamPerThread);
    });
  for (std::thread &thread : all)
    thread.join();
}

// Graphs of 20 launches of two kernels, each of which is instantiated and then replayed.
static void graphs(int replays) {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  for (int made = 0; made < launches / 20 / replays; made++) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int i = 0; i < 10; i++) {
      step<0><<<4, 64, 0, stream>>>();
      step<1><<<4, 64, 0, stream>>>();
    }
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    for (int i = 0; i < replays; i++)
      cudaGraphLaunch(executable, stream);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }
}

static long peak_kib() {
  char line[256];
  long peak = 0;
  FILE *status = fopen("/proc/self/status", "r");
  while (status && !peak && fgets(line, sizeof line, status))
    if (!strncmp(line, "VmHWM:", 6))
      peak = strtol(line + 6, nullptr, 10);
  if (status)
    fclose(status);
  return peak;
}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)();
  } ways[] = {{"same", same},
              {"shapes", shapes},
              {"threads", threads},
              {"replays", [] { graphs(50000); }},
              {"graphs", [] { graphs(10); }}};
  for (const auto &way : ways) {
    if (argc != 2 || strcmp(argv[1], way.name) != 0)
      continue;
    way.run();
    unsigned sum = 0;
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    printf("%u %ld\n", sum, peak_kib());
    return cudaGetLastError() != cudaSuccess;
  }
  return 2;
}
