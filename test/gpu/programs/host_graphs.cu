#include "host.cuh"

#include <thread>

static size_t nodes_of(cudaGraph_t graph) {
  size_t count = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &count));
  return count;
}

static int status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  OK(cudaStreamIsCapturing(stream, &status));
  return status;
}

// Makes a call during a capture, and shows what it did to the capture.
#define CAPTURING(mode, ...)                                                                       \
  do {                                                                                             \
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureMode##mode));                               \
    TRY(__VA_ARGS__);                                                                              \
    printf("  " #mode ", status %d, ", status_of(stream));                                         \
    show("end", cudaStreamEndCapture(stream, &graph));                                             \
  } while (false)

template <class Call> static cudaError_t on_other_thread(Call call) {
  cudaError_t status = cudaSuccess;
  std::thread([&] { status = call(); }).join();
  return status;
}

static void capture_errors(int *value, cudaStream_t stream, cudaStream_t other) {
  cudaGraph_t graph = nullptr;
  cudaEvent_t event = new_event();
  void *data = nullptr;
  int host = 0;
  float time = 0;
  cudaEvent_t timed = new_event();
  OK(cudaEventRecord(timed));
  OK(cudaEventSynchronize(timed));
  auto allocate = [&] { return cudaMalloc(&data, 4); };
  TRY(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  TRY(cudaStreamEndCapture(stream, &graph));
  CAPTURING(Global, cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CAPTURING(Relaxed, cudaStreamSynchronize(stream));
  CAPTURING(Relaxed, cudaStreamQuery(stream));
  CAPTURING(Relaxed, cudaDeviceSynchronize());
  CAPTURING(Global, cudaStreamSynchronize(other));
  CAPTURING(Global, cudaStreamQuery(other));
  CAPTURING(Global, cudaEventQuery(event));
  CAPTURING(Global, cudaEventSynchronize(event));
  CAPTURING(Global, allocate());
  CAPTURING(Relaxed, allocate());
  CAPTURING(Global, cudaFree(data));
  CAPTURING(Global, cudaMallocHost(&data, 4));
  CAPTURING(Global, on_other_thread(allocate));
  CAPTURING(ThreadLocal, on_other_thread(allocate));
  CAPTURING(Global, cudaMemcpy(&host, value, 4, cudaMemcpyDeviceToHost));
  CAPTURING(Relaxed, cudaMemsetAsync(value, 0, 4, cudaStreamLegacy));
  CAPTURING(Global, cudaEventElapsedTime(&time, timed, timed));
  CAPTURING(Global, (cudaStreamQuery(stream), cudaMemsetAsync(value, 0, 4, stream)));
  CAPTURING(Global, cudaStreamAddCallback(stream, [](auto, auto, auto) {}, nullptr, 0));
  CAPTURING(Global, (cudaEventRecord(event, other), cudaStreamWaitEvent(stream, event)));
  CAPTURING(Relaxed, (cudaEventRecord(event, stream), cudaEventQuery(event)));
  CAPTURING(Global, cudaFree(nullptr));
  CAPTURING(Global, cudaMemcpyAsync(&host, value, 4, cudaMemcpyDeviceToHost, other));
  CAPTURING(Global, cudaStreamWaitEvent(stream, new_event()));
  auto fork = [&] {
    OK(cudaEventRecord(event, stream));
    return cudaStreamWaitEvent(other, event);
  };
  CAPTURING(Global, fork());
  CAPTURING(Global, (fork(), cudaMemsetAsync(value, 0, 4, other)));
  CAPTURING(Global, (fork(), cudaStreamEndCapture(other, &graph)));
  SHOW(status_of(other));
  TRY(cudaEventSynchronize(event));
  TRY(cudaStreamWaitEvent(other, event));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  TRY(on_other_thread([&] { return cudaStreamEndCapture(stream, &graph); }));
}

void captures() {
  int *value = new_value();
  cudaStream_t stream = new_stream();
  cudaStream_t other = new_stream(cudaStreamNonBlocking);
  cudaEvent_t event = new_event();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  static int results[2];
  TRY(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append(value, 1, stream);
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(other, event));
  SHOW(status_of(other));
  append(value, 2, other);
  OK(cudaEventRecord(event, other));
  OK(cudaStreamWaitEvent(stream, event));
  TRY(cudaMemcpyAsync(results, value, 4, cudaMemcpyDeviceToHost, stream));
  TRY(cudaLaunchHostFunc(stream, [](void *) { results[1] += results[0]; }, nullptr));
  TRY(cudaStreamEndCapture(stream, &graph));
  SHOW(nodes_of(graph));
  SHOW(take(value));
  TRY(cudaGraphInstantiate(&runnable, graph));
  TRY(cudaGraphDestroy(graph));
  TRY(cudaGraphLaunch(runnable, stream));
  TRY(cudaGraphLaunch(runnable, other));
  TRY(cudaGraphExecDestroy(runnable));
  SHOW(take(value));
  SHOW(results[1]);
  capture_errors(value, stream, other);
}

void graphs() {
  int *value = new_value();
  int digit = 1;
  int result = 0;
  void *arguments[] = {static_cast<void *>(&value), &digit};
  cudaKernelNodeParams launch = {reinterpret_cast<void *>(scale_and_add<10>), 1, 1, 0, arguments};
  const cudaMemsetParams fill = {value, 0, 700, 4, 1, 1};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t first = nullptr;
  cudaGraphNode_t second = nullptr;
  cudaGraphNode_t last = nullptr;
  cudaGraphExec_t runnable = nullptr;
  auto run = [&] {
    OK(cudaGraphLaunch(runnable, nullptr));
    OK(cudaStreamSynchronize(nullptr));
    return result;
  };
  TRY(cudaGraphCreate(&graph, 1));
  TRY(cudaGraphCreate(&graph, 0));
  TRY(cudaGraphAddKernelNode(&second, graph, nullptr, 0, &launch));
  TRY(cudaGraphAddMemsetNode(&first, graph, nullptr, 0, &fill));
  TRY(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  TRY(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  TRY(cudaGraphAddMemcpyNode1D(&last, graph, &second, 1, &result, value, 4, cudaMemcpyDefault));
  TRY(cudaGraphInstantiate(&runnable, graph));
  SHOW(run());
  digit = 2;
  TRY(cudaGraphExecKernelNodeSetParams(runnable, second, &launch));
  TRY(cudaGraphExecKernelNodeSetParams(runnable, first, &launch));
  SHOW(run());

  TRY(cudaGraphNodeSetEnabled(runnable, second, 0));
  SHOW(run());
  TRY(cudaGraphNodeSetEnabled(runnable, second, 1));

  cudaGraphExecUpdateResultInfo update = {};
  digit = 3;
  TRY(cudaGraphKernelNodeSetParams(second, &launch));
  SHOW(run());
  TRY(cudaGraphExecUpdate(runnable, graph, &update));
  SHOW(run());
  cudaKernelNodeParams kept = {};
  TRY(cudaGraphKernelNodeGetParams(second, &kept));
  SHOW(*static_cast<int *>(kept.kernelParams[1]));

  cudaGraph_t outer = nullptr;
  cudaGraphNode_t child = nullptr;
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  size_t count = 0;
  TRY(cudaGraphClone(&outer, graph));
  TRY(cudaGraphAddEmptyNode(&child, outer, &last, 1));
  TRY(cudaGraphNodeFindInClone(&child, last, outer));
  digit = 4;
  TRY(cudaGraphKernelNodeSetParams(second, &launch));
  TRY(cudaGraphAddChildGraphNode(&child, outer, &child, 1, graph));
  TRY(cudaGraphNodeGetType(child, &type));
  SHOW(type);
  TRY(cudaGraphGetEdges(outer, nullptr, nullptr, nullptr, &count));
  SHOW(count);
  TRY(cudaGraphGetRootNodes(outer, nullptr, &count));
  SHOW(count);
  TRY(cudaGraphExecUpdate(runnable, outer, &update));
  SHOW(update.result);
  TRY(cudaGraphInstantiate(&runnable, outer));
  SHOW(run());

  launch.blockDim = 2048;
  TRY(cudaGraphAddKernelNode(&child, graph, nullptr, 0, &launch));
  TRY(cudaGraphAddDependencies(graph, &last, &first, nullptr, 1));
  TRY(cudaGraphInstantiate(&runnable, graph));
  TRY(cudaGraphDestroyNode(second));
  TRY(cudaGraphInstantiate(&runnable, graph));
  SHOW(nodes_of(graph));
  TRY(cudaGraphLaunch(nullptr, nullptr));
}
