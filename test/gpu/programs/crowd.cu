// Other threads give the GPU work from before the first allocation until after the runtime's exit
// handler. The argument picks the work; with `endless` the program leaves a kernel running.
#include "check.cuh"

#include <atomic>
#include <string>
#include <thread>
#include <unistd.h>

constexpr int thread_count = 8;
constexpr int row = 1024;
__device__ char rooms[thread_count][256 * row];

__global__ void step(float *data) {
  for (long long start = clock64(); clock64() - start < 100000;) { // Long enough to be sampled.
  }
  data[threadIdx.x] += 1; // @step
}

__global__ void busy(char *room) {
  room[threadIdx.x]++;
}

__global__ void endless(float *data) {
  for (;;)
    atomicAdd(data, 1);
}

static std::atomic<bool> is_over;
static std::atomic<int> started;
static std::thread threads[thread_count];

static cudaGraphExec_t new_graph(char *room) {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  void *arguments[] = {static_cast<void *>(&room)};
  const cudaKernelNodeParams launch = {
      reinterpret_cast<void *>(busy), 1, 32, 0, arguments, nullptr};
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
  OK(cudaGraphInstantiate(&executable, graph));
  return executable;
}

static void work(const std::string &way, char *room) {
  cudaError_t (*volatile launch_unseen)(const void *, dim3, dim3, void **, size_t, cudaStream_t) =
      cudaLaunchKernel;
  void *arguments[] = {static_cast<void *>(&room)};
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudaGraphExec_t graph = way == "graphs" ? new_graph(room) : nullptr;
  for (int round = 0; !is_over; round++) {
    if (way == "launches") {
      busy<<<1, 32, 0, stream>>>(room);
    } else if (way == "graphs") {
      OK(cudaGraphLaunch(graph, stream));
    } else if (way == "unseen") {
      OK(launch_unseen(reinterpret_cast<void *>(busy), 1, 32, arguments, 0, stream));
    } else if (way == "memsets") {
      OK(cudaMemsetAsync(room, 1, 100001, stream));
      OK(cudaMemset2DAsync(room, row, 1, 33, 33, stream));
    } else if (way == "copies") {
      OK(cudaMemcpyAsync(room, room + 128 * row, 40001, cudaMemcpyDefault, stream));
      OK(cudaMemcpy2DAsync(room, row, room + 128 * row, row, 33, 33, cudaMemcpyDefault, stream));
    }
    started += !round;
    if (way == "memsets" || way == "copies")
      usleep(100); // Or the driver never lets an allocation or a new stream have its turn.
  }
  OK(cudaStreamSynchronize(stream));
}

static void end_work() {
  is_over = true;
  for (std::thread &thread : threads)
    thread.join();
  puts("ended");
}

int main(int, char **argv) {
  char *room = nullptr;
  OK(cudaGetSymbolAddress(reinterpret_cast<void **>(&room), rooms));
  atexit(end_work);
  for (int i = 0; i < thread_count; i++)
    threads[i] = std::thread(work, argv[1], room + i * sizeof *rooms);
  while (started < thread_count)
    std::this_thread::yield();
  float *data = new_buffer();
  for (int i = 0; i < 100; i++)
    step<<<1, 64>>>(data);
  float first = 0;
  OK(cudaMemcpy(&first, data, sizeof first, cudaMemcpyDeviceToHost));
  printf("%.0f\n", first);
  if (!strcmp(argv[1], "endless"))
    endless<<<1, 1>>>(data);
}
