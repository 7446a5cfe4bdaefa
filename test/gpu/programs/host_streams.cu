#include "host.cuh"

#include <atomic>
#include <thread>

__global__ void await(const volatile int *flag) {
  while (!*flag) {
  }
}

static int *new_flag() {
  int *flag = nullptr;
  OK(cudaMallocHost(&flag, sizeof *flag));
  *flag = 0;
  return flag;
}

static void append_on_host(void *value) {
  *static_cast<int *>(value) = *static_cast<int *>(value) * 10 + 9;
}

static void events(cudaStream_t stream) {
  cudaEvent_t start = new_event();
  cudaEvent_t end = new_event(cudaEventBlockingSync);
  cudaEvent_t untimed = nullptr;
  float time = -1;
  TRY(cudaEventCreateWithFlags(&untimed, 64));
  TRY(cudaEventCreateWithFlags(&untimed, cudaEventInterprocess));
  TRY(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  TRY(cudaEventQuery(start));
  TRY(cudaEventSynchronize(start));
  TRY(cudaStreamWaitEvent(stream, start));
  TRY(cudaStreamWaitEvent(stream, start, 8));
  TRY(cudaEventElapsedTime(&time, start, end));
  TRY(cudaEventRecord(nullptr));
  TRY(cudaEventRecordWithFlags(end, stream, cudaEventRecordExternal));
  for (cudaEvent_t event : {start, untimed, end})
    OK(cudaEventRecord(event, stream));
  TRY(cudaEventSynchronize(end));
  TRY(cudaEventElapsedTime(&time, start, untimed));
  TRY(cudaEventElapsedTime(&time, start, end));
  SHOW(time >= 0);
  TRY(cudaEventDestroy(start));
  TRY(cudaEventDestroy(nullptr));
}

void streams() {
  cudaStream_t stream = nullptr;
  unsigned flags = 0;
  int priority = 0;
  int greatest = 0;
  TRY(cudaStreamCreateWithFlags(&stream, 8));
  TRY(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  TRY(cudaStreamGetFlags(stream, &flags));
  TRY(cudaStreamGetPriority(stream, &priority));
  TRY(cudaDeviceGetStreamPriorityRange(nullptr, &greatest));
  SHOW(flags * 10 + (priority == greatest));
  TRY(cudaStreamDestroy(nullptr));
  TRY(cudaStreamDestroy(cudaStreamPerThread));
  events(stream);

  // The legacy stream orders the work of blocking streams, and an event that of any two.
  int *value = new_flag();
  cudaStream_t blocking = new_stream();
  cudaEvent_t event = new_event();
  append(value, 1, blocking);
  OK(cudaStreamDestroy(blocking));
  append(value, 2);
  append(value, 3, cudaStreamPerThread);
  OK(cudaEventRecord(event, cudaStreamPerThread));
  OK(cudaStreamWaitEvent(stream, event));
  OK(cudaEventDestroy(event));
  OK(cudaLaunchHostFunc(stream, append_on_host, value));
  append(value, 4, stream);
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  SHOW(*value);

  auto call_back = [](cudaStream_t, cudaError_t status, void *) {
    printf("called back with %s\n", cudaGetErrorName(status));
  };
  TRY(cudaStreamAddCallback(stream, call_back, nullptr, 1));
  OK(cudaStreamAddCallback(stream, call_back, nullptr, 0));
  TRY(cudaStreamSynchronize(stream));
  TRY(cudaLaunchHostFunc(stream, nullptr, nullptr));

  OK(cudaLaunchHostFunc(stream, [](void *) { TRY(cudaFree(nullptr)); }, nullptr));
  OK(cudaStreamSynchronize(stream));

  cudaSetDevice(99);
  std::thread([] { SHOW(cudaPeekAtLastError()); }).join();
  SHOW(cudaGetLastError());
}

// Work that waits for the host holds up only what is ordered after it.
void waiting() {
  int *flag = new_flag();
  int *value = new_value();
  cudaStream_t held = new_stream();
  cudaStream_t other = new_stream();
  cudaEvent_t start = new_event();
  cudaEvent_t end = new_event();
  float time = 0;
  append(value, 1, other);
  OK(cudaEventRecord(start, held));
  await<<<1, 1, 0, held>>>(flag);
  append(value, 3, held);
  OK(cudaEventRecord(end, held));
  append(value, 2, other);
  TRY(cudaStreamSynchronize(other));
  TRY(cudaStreamQuery(held));
  TRY(cudaStreamQuery(nullptr));
  TRY(cudaEventQuery(end));
  TRY(cudaEventElapsedTime(&time, start, end));
  *static_cast<volatile int *>(flag) = 1;
  TRY(cudaStreamSynchronize(nullptr));
  TRY(cudaEventQuery(end));
  SHOW(take(value));

  static std::atomic<bool> may_return;
  auto linger = [](void *) {
    while (!may_return)
      std::this_thread::yield();
  };
  TRY(cudaLaunchHostFunc(held, linger, nullptr));
  TRY(cudaStreamQuery(held));
  may_return = true;
  TRY(cudaStreamSynchronize(held));
}

void spinning() {
  LAUNCH(await<<<1, 1>>>(new_flag()));
}
