// The ways in which generated programs call CUDA.
#pragma once

#include "kernels.cuh"
#include <unistd.h>

#define NOINLINE static __attribute__((noinline))

struct Failure {};

#define OR_THROW(call)                                                                             \
  do {                                                                                             \
    if ((call) != cudaSuccess)                                                                     \
      throw Failure();                                                                             \
  } while (0)

NOINLINE u32 *obtain() {
  u32 *p = nullptr;
  CHECK(cudaMalloc(&p, BYTES));
  return p;
}

static cudaError_t obtain_into(u32 **p) {
  return cudaMalloc(p, BYTES);
}

static u32 *obtain_pitched() {
  u32 *p;
  size_t pitch;
  CHECK(cudaMallocPitch(&p, &pitch, BYTES, 1));
  return p;
}

NOINLINE void discard(u32 *p) {
  CHECK(cudaFree(p));
}

static void run_out() {
  void *p;
  CHECK(cudaGetLastError());
  if (cudaMalloc(&p, size_t(1) << 46) != cudaErrorMemoryAllocation)
    GIVE_UP("no lack of memory");
  cudaGetLastError();
}

static void fill_from_host(u32 *p, int byte) {
  char bytes[BYTES];
  memset(bytes, byte, BYTES);
  CHECK(cudaMemcpy(p, bytes, BYTES, cudaMemcpyHostToDevice));
}

static void look(const u32 *p) {
  u32 word;
  CHECK(cudaMemcpy(&word, p, sizeof word, cudaMemcpyDeviceToHost));
  checksum += scramble(word);
}

static void look_in_2d(const u32 *p) {
  u32 word;
  CHECK(cudaMemcpy2D(&word, sizeof word, p, sizeof word, sizeof word, 1, cudaMemcpyDefault));
  checksum += scramble(word);
}

static void look_if_on_device(const u32 *p) {
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, p));
  if (attributes.type == cudaMemoryTypeDevice)
    look(static_cast<u32 *>(attributes.devicePointer));
}

NOINLINE void launch_sum(const u32 *p) {
  sum<<<1, 1>>>(p);
}

static void launch_by_arguments(const u32 *p) {
  void *arguments[] = {&p};
  CHECK(cudaLaunchKernel(sum, 1, 1, arguments));
}

static void launch_extended(const u32 *p, cudaStream_t stream) {
  cudaLaunchConfig_t config = {1, 1, 0, stream};
  CHECK(cudaLaunchKernelEx(&config, sum, p));
}

static void copy_and_sum(const u32 *p, cudaStream_t stream) {
  CHECK(cudaMemcpyAsync(spare, p, sizeof *p, cudaMemcpyDeviceToDevice, stream));
  sum<<<1, 1, 0, stream>>>(spare);
}

// Gives the non-blocking stream, behind what the default stream has been given so far.
static cudaStream_t follow() {
  CHECK(cudaEventRecord(event));
  CHECK(cudaStreamWaitEvent(side, event));
  return side;
}

// The new stream follows the default one, and the non-blocking one follows it.
static cudaStream_t sum_on_new_stream(const u32 *p) {
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECK(cudaEventRecord(event));
  CHECK(cudaStreamWaitEvent(stream, event));
  sum<<<1, 1, 0, stream>>>(p);
  CHECK(cudaEventRecord(event, stream));
  CHECK(cudaStreamWaitEvent(side, event));
  return stream;
}

static u32 *fetch(u32 *const *cell) {
  u32 *p;
  CHECK(cudaMemcpy(&p, cell, sizeof p, cudaMemcpyDeviceToHost));
  return p;
}

static u32 *fetch_stashed(int slot) {
  u32 *p;
  CHECK(cudaMemcpyFromSymbol(&p, stashed, sizeof p, slot * sizeof p));
  return p;
}

static void upload(Pair pair, u32 **cells) {
  CHECK(cudaMemcpyAsync(cells, &pair, sizeof pair, cudaMemcpyDefault));
}

static void begin_capture() {
  CHECK(cudaStreamBeginCapture(recorder, cudaStreamCaptureModeGlobal));
}

static void end_capture(int slot) {
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(recorder, &graph));
  keep_graph(graph, slot);
}

static void add_node(u32 *p, int slot) {
  void *arguments[] = {&p};
  cudaKernelNodeParams parameters = {reinterpret_cast<void *>(sum), 1, 1, 0, arguments, nullptr};
  cudaGraph_t graph;
  cudaGraphNode_t node;
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  keep_graph(graph, slot);
}

// From either of these until `unblock`, the device waits for the host.
static void block_by_kernel() {
  *is_unblocked = 0;
  await_host<<<1, 1, 0, side>>>(is_unblocked);
}

static void block_by_callback() {
  *is_unblocked = 0;
  auto await = [](void *) {
    for (int naps = 0; !__atomic_load_n(is_unblocked, __ATOMIC_ACQUIRE); usleep(1000))
      if (++naps == 10'000) {
        checksum++;
        return;
      }
  };
  CHECK(cudaLaunchHostFunc(side, await, nullptr));
}

static void unblock() {
  __atomic_store_n(is_unblocked, 1, __ATOMIC_RELEASE);
  CHECK(cudaStreamSynchronize(side));
}
