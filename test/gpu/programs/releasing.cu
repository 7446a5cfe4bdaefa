// What the runtime must get right when it releases proved buffers. The case that is named prints
// "ok" or "WRONG", and the MiB that had been released when it looked.
#include "check.cuh"
#include <atomic>
#include <thread>
#include <warptally/early_free.h>

constexpr size_t bytes = size_t{1} << 20;
constexpr int words = 256;

static std::atomic<size_t> released;

// A call through this is one that the compiler can neither follow nor hook.
template <typename F> static F *unseen(F *function) {
  F *volatile hidden = function;
  asm volatile("" : : "r"(&hidden) : "memory");
  return hidden;
}

__global__ void fill(int *to, int value) {
  to[threadIdx.x] = value;
}

__global__ void step(int *to, const int *from) {
  to[threadIdx.x] = from[threadIdx.x] + 1;
}

__global__ void step_when(const volatile int *flag, int *to, const int *from) {
  while (!*flag) {
  }
  to[threadIdx.x] = from[threadIdx.x] + 1;
}

__global__ void fault() {
  __trap();
}

static int *filled(int value, size_t size = bytes) {
  int *buffer = nullptr;
  OK(cudaMalloc(&buffer, size));
  fill<<<1, words>>>(buffer, value);
  return buffer;
}

static bool holds(const int *buffer, int value) {
  int last = 0;
  OK(cudaMemcpy(&last, buffer + words - 1, sizeof last, cudaMemcpyDeviceToHost));
  return last == value;
}

static cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

struct outcome {
  bool is_right;
  size_t released;
};

// The kernel waits for the host, and the allocation would like its buffer.
static outcome polling(bool is_on_dead_buffer) {
  int *flag = nullptr;
  OK(cudaMallocHost(&flag, sizeof *flag));
  *flag = 1;
  cudaStream_t stream = new_stream();
  cudaStream_t other = new_stream();
  int *dead = filled(1);
  int *in = filled(1);
  int *out = filled(0);
  step_when<<<1, words>>>(flag, out, in); // Loading a kernel may wait for the others.
  step<<<1, words>>>(out, in);
  OK(cudaDeviceSynchronize());
  *flag = 0;
  if (is_on_dead_buffer) {
    step_when<<<1, words, 0, stream>>>(flag, out, dead);
  } else {
    int *unproved = unseen(+[](int *pointer) { return pointer; })(filled(1));
    OK(cudaDeviceSynchronize());
    step_when<<<1, words, 0, stream>>>(flag, unproved, unproved);
    step<<<1, words, 0, other>>>(out, dead);
  }
  int *more = nullptr;
  OK(cudaMalloc(&more, 64 * bytes));
  size_t seen = released;
  *const_cast<volatile int *>(flag) = 1;
  OK(cudaDeviceSynchronize());
  step<<<1, words>>>(more, in);
  bool is_right = holds(out, 2) && holds(more, 2);
  for (int *buffer : {dead, in, out, more})
    OK(cudaFree(buffer));
  return {is_right, seen};
}

// A wait for a blocking stream must not come to include later work of the legacy stream.
static outcome polling_in_legacy() {
  int *flag = nullptr;
  cudaStream_t stream = nullptr;
  OK(cudaMallocHost(&flag, sizeof *flag));
  OK(cudaStreamCreate(&stream));
  int *unproved = unseen(+[](int *pointer) { return pointer; })(filled(1));
  int *proved = filled(1);
  *flag = 1;
  step_when<<<1, words>>>(flag, unproved, proved); // Loaded before it has to wait.
  OK(cudaDeviceSynchronize());
  *flag = 0;
  step<<<1, words, 0, stream>>>(proved, proved);
  step_when<<<1, words>>>(flag, unproved, unproved);
  OK(unseen(cudaStreamSynchronize)(stream));
  *const_cast<volatile int *>(flag) = 1;
  bool is_right = holds(proved, 2) && holds(unproved, 3);
  OK(cudaDeviceSynchronize());
  return {is_right, released};
}

// Code without hooks captures a use, so the graph may run it at any time.
static outcome captured_unseen() {
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  int *in = filled(1);
  int *out = filled(0);
  OK(cudaDeviceSynchronize());
  OK(unseen(cudaStreamBeginCapture)(stream, cudaStreamCaptureModeGlobal));
  step<<<1, words, 0, stream>>>(out, in);
  OK(unseen(cudaStreamEndCapture)(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  int *junk = filled(9);
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaDeviceSynchronize());
  size_t seen = released;
  bool is_right = holds(out, 2) && holds(junk, 9);
  for (int *buffer : {in, out, junk})
    OK(cudaFree(buffer));
  return {is_right, seen};
}

// A release and the program's own free fall into a capture that has nothing to do with them.
static outcome beside_capture() {
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  cudaStream_t other = new_stream();
  int *dead = filled(1);
  OK(cudaDeviceSynchronize());
  OK(unseen(cudaStreamBeginCapture)(stream, cudaStreamCaptureModeRelaxed));
  OK(cudaMemsetAsync(dead, 0, bytes, other));
  int *more = nullptr;
  OK(cudaMalloc(&more, 64 * bytes));
  OK(cudaFree(more));
  size_t seen = released;
  OK(cudaFree(dead));
  return {cudaStreamEndCapture(stream, &graph) == cudaSuccess, seen};
}

// The stream of a use is gone before the last use.
static outcome stream_destroyed() {
  cudaStream_t stream = new_stream();
  int *in = filled(1);
  int *out = filled(0);
  OK(cudaDeviceSynchronize());
  step<<<1, words, 0, stream>>>(out, in);
  OK(unseen(cudaStreamDestroy)(stream));
  bool is_right = holds(in, 1);
  int *more = filled(9, 64 * bytes);
  size_t seen = released;
  OK(cudaDeviceSynchronize());
  is_right &= holds(out, 2) && holds(more, 9);
  for (int *buffer : {in, out, more})
    OK(cudaFree(buffer));
  return {is_right, seen};
}

// One line frees a released buffer and the one that may have got its address, in either order.
static outcome shared_address(bool newer_first) {
  int *older = filled(1);
  bool is_right = holds(older, 1);
  int *newer = filled(2);
  is_right &= holds(newer, 2);
  OK(cudaFree(newer_first ? newer : older));
  int *junk = filled(9);
  size_t seen = released;
  OK(cudaFree(newer_first ? older : newer));
  is_right &= holds(junk, 9);
  OK(cudaFree(junk));
  return {is_right, seen};
}

void far_step(int *to, const int *from, int words, cudaStream_t stream);
void far_keep(const int *buffer);
void far_step_from_kept(int *to, int words);
void far_pass_on(const int *buffer);

void near_keep(const int *buffer) {
  far_keep(buffer);
}

// Only the other file knows the stream of the last use.
static outcome lent() {
  int *in = filled(1);
  int *out = filled(0);
  OK(cudaDeviceSynchronize());
  far_step(out, in, words, new_stream());
  int *junk = filled(9);
  size_t seen = released;
  OK(cudaDeviceSynchronize());
  return {holds(out, 2) && holds(junk, 9), seen};
}

static outcome lent_and_kept(bool is_passed_on) {
  int *direct = filled(1);
  int *indirect = filled(2);
  int *out = filled(0);
  if (is_passed_on)
    far_pass_on(indirect);
  else
    far_keep(direct);
  OK(cudaDeviceSynchronize());
  size_t seen = released;
  far_step_from_kept(out, words);
  return {holds(out, is_passed_on ? 3 : 2), seen};
}

static outcome state_kept() {
  int *dead = filled(1);
  bool is_right = cudaSetDevice(1 << 20) == cudaErrorInvalidDevice;
  OK(cudaMemset(dead, 0, bytes));
  OK(cudaDeviceSynchronize());
  size_t seen = released;
  OK(cudaFree(dead));
  return {is_right && cudaGetLastError() == cudaErrorInvalidDevice, seen};
}

static outcome fault_reported() {
  int *dead = filled(1);
  OK(cudaDeviceSynchronize());
  fault<<<1, 1>>>();
  size_t seen = released;
  return {cudaFree(dead) == cudaErrorLaunchFailure, seen};
}

// Nothing of the old context may be freed in the new one, whatever its addresses.
static outcome after_reset() {
  int *lost = filled(1);
  int *also_lost = filled(1);
  OK(unseen(cudaDeviceReset)());
  int *fresh = filled(2);
  bool is_right = lost != also_lost;
  int *junk = filled(9);
  size_t seen = released;
  is_right &= holds(fresh, 2) && holds(junk, 9);
  return {is_right, seen};
}

// The second trip's buffer may get the address of the first's, which was released and then reset.
static outcome same_line_after_reset() {
  int *copy = nullptr;
  for (volatile int trip = 0; trip < 2; trip = trip + 1) {
    int *buffer = filled(7);
    if (!trip) {
      OK(cudaDeviceSynchronize());
      OK(cudaDeviceReset());
      continue;
    }
    OK(cudaMallocHost(&copy, sizeof *copy));
    *copy = 0;
    OK(cudaMemcpyAsync(copy, buffer, sizeof *copy, cudaMemcpyDeviceToHost));
    OK(cudaFree(buffer));
  }
  return {*copy == 7, released};
}

static outcome in_threads() {
  std::atomic<int> wrong{0};
  auto work = [&] {
    for (int round = 0; round < 8; round++) {
      int *in = filled(round);
      int *out = filled(0);
      step<<<1, words>>>(out, in);
      OK(cudaDeviceSynchronize());
      int *junk = filled(-1);
      wrong += !holds(out, round + 1);
      OK(cudaFree(junk));
      OK(cudaFree(in));
      OK(cudaFree(out));
    }
  };
  std::thread first(work), second(work), third(work);
  first.join(), second.join(), third.join();
  return {!wrong, released >= 8 * bytes ? 8 * bytes : released.load()};
}

// Only the first 32 of them are worth it.
static outcome small_in_a_loop() {
  for (int trip = 0; trip < 100; trip++) {
    int *buffer = filled(trip, bytes / 4);
    OK(cudaDeviceSynchronize());
    OK(cudaFree(buffer));
  }
  return {true, released};
}

static outcome by_hand() {
  void *buffer = filled(1, 3 * bytes);
  void *managed = nullptr, *pinned = nullptr, *pooled = nullptr, *none = nullptr;
  void *inside = static_cast<char *>(buffer) + 8;
  OK(cudaMallocManaged(&managed, bytes));
  OK(cudaMallocHost(&pinned, bytes));
  OK(cudaMallocAsync(&pooled, bytes, nullptr));
  size_t refused = wt_early_free(nullptr);
  for (void **pointer : {&managed, &pinned, &pooled, &none, &inside})
    refused += wt_early_free(pointer);
  size_t given = wt_early_free(&buffer);
  refused += wt_early_free(&buffer);
  size_t seen = released;
  int *later = filled(2);
  OK(cudaFree(buffer));
  return {!refused && given == seen && holds(later, 2) && !cudaGetLastError(), seen};
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    outcome (*run)();
  } cases[] = {{"polls-on-it", [] { return polling(true); }},
               {"polls-beside-it", [] { return polling(false); }},
               {"captured-unseen", captured_unseen},
               {"beside-capture", beside_capture},
               {"stream-destroyed", stream_destroyed},
               {"older-first", [] { return shared_address(false); }},
               {"newer-first", [] { return shared_address(true); }},
               {"lent", lent},
               {"kept", [] { return lent_and_kept(false); }},
               {"passed-on", [] { return lent_and_kept(true); }},
               {"state-kept", state_kept},
               {"fault-reported", fault_reported},
               {"after-reset", after_reset},
               {"same-line-after-reset", same_line_after_reset},
               {"polls-in-legacy", polling_in_legacy},
               {"in-threads", in_threads},
               {"small-in-a-loop", small_in_a_loop},
               {"by-hand", by_hand}};
  wt_on_release(
      [](size_t count, void *total) { *static_cast<std::atomic<size_t> *>(total) += count; },
      &released);
  for (const auto &each : cases) {
    if (argc == 2 && !strcmp(argv[1], each.name)) {
      outcome got = each.run();
      printf("%s %zu\n", got.is_right ? "ok" : "WRONG", got.released / bytes);
    }
  }
}
