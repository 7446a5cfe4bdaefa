// Launches `step` three times, and then ends in the way that its argument names.
#include "check.cuh"

#include <cassert>
#include <csignal>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdexcept>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

__global__ void step(float *data) {
  data[threadIdx.x] += 1;
}

__global__ void again(float *data) {
  data[threadIdx.x] += 2;
}

__global__ void fault(float *nowhere) {
  *nowhere = 1;
}

__global__ void endless(float *data) {
  for (;;)
    atomicAdd(data, 1);
}

static float *buffer;
static char *self;
static const char *operand;

static void launch_steps(int count) {
  if (!buffer)
    buffer = new_buffer();
  for (int i = 0; i < count; i++)
    step<<<1, 32>>>(buffer);
}

static void work(int count = 3) {
  launch_steps(count);
  OK(cudaDeviceSynchronize());
}

#include "endings_children.cuh"
#include "endings_signals.cuh"

// A shell's status does not tell a signal from an exit.
static int watch(char **words) {
  unsetenv("WARPTALLY");
  for (int number : {SIGINT, SIGQUIT, SIGHUP, SIGPIPE})
    signal(number, SIG_DFL);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, words[0], nullptr, nullptr, words, environ) ||
      waitpid(child, &status, 0) < 0)
    return 1;
  printf(WIFSIGNALED(status) ? "signal %d\n" : "status %d\n",
         WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
  return 0;
}

// With a second thread, the C library finds this with the heap locked.
static void damage_heap() {
  void *volatile first = malloc(4096);
  void *volatile second = malloc(4096);
  free(first);
  free(first); // NOLINT(clang-analyzer-unix.Malloc)
  free(second);
}

// The capture lasts until the profile has been written in the background.
static void capture_slowly() {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  again<<<1, 32, 0, stream>>>(buffer);
  usleep(1300000);
  OK(cudaStreamEndCapture(stream, &graph));
}

static void reuse_descriptors() {
  closefrom(3);
  int own = open("own", O_WRONLY | O_CREAT, 0666);
  for (int number = 200; own >= 0 && number < 210; number++)
    dup2(own, number);
  _exit(0);
}

// Each try writes the totals anew.
static void fail_to_exec() {
  for (long i = strtol(operand, nullptr, 10); i > 0; i--) {
    for (int threads = 1; threads <= 64; threads++)
      again<<<1, threads>>>(buffer);
    if (execl("/nonexistent", "nothing", nullptr) != -1 || errno != ENOENT)
      exit(1);
  }
  OK(cudaFree(buffer));
}

struct way {
  const char *name;
  void (*end)();
};

static constexpr way after_work[] = {
    {"return", [] { OK(cudaFree(buffer)); }},
    {"exit", [] { launch_steps(2), exit(7); }},
    {"reset", [] { launch_steps(2), cudaDeviceReset(), _exit(0); }},
    {"fault", [] { fault<<<1, 1>>>(nullptr), cudaDeviceSynchronize(), abort(); }},
    {"abort", abort},
    {"assert", [] { assert(!buffer); }},
    {"throw", [] { throw std::runtime_error("thrown"); }},
    {"segfault", [] { *static_cast<volatile char *>(getenv("NOT_SET")) = 0; }},
    {"heap", damage_heap},
    {"thread-abort", [] { std::thread(abort).join(); }},
    {"_exit", [] { _exit(0); }},
    {"quick_exit", [] { quick_exit(7); }},
    {"pthread_exit", [] { pthread_exit(nullptr); }},
    {"descriptors", reuse_descriptors},
    {"capture", capture_slowly},
    {"failed-exec", fail_to_exec},
    {"idle", [] { printf("%d\n", getpid()), fflush(stdout), sleep(60); }},
    {"signal", [] { send_soon(), sleep(60); }},
    {"endless", wait_for_endless},
    {"storm", storm},
    {"storm-exit", [] { storm_until([](int) { exit(7); }); }},
    {"storm-_exit", [] { storm_until([](int) { _exit(7); }); }},
    {"reraise", reraise},
    {"one-shot", one_shot},
    {"abort-handler", [] { signal(SIGABRT, say_handled), abort(); }},
    {"suspend", suspend},
    {"fork-after", fork_after},
    {"system", run_through_shell},
    {"exec", [] { execl(self, self, "steps", "5", nullptr); }},
};

static constexpr way whole[] = {
    {"steps", [] { work(static_cast<int>(strtol(operand, nullptr, 10))), cudaFree(buffer); }},
    {"actions", show_actions},
    {"fork-before", fork_before},
    {"spawn", spawn_first},
    {"daemon", daemonise},
};

int main(int argc, char **argv) {
  self = argv[0];
  operand = argc > 2 ? argv[2] : "0";
  const std::string name = argc > 1 ? argv[1] : "";
  if (name == "watch")
    return watch(argv + 2);
  for (const way &each : after_work)
    if (name == each.name)
      return work(), each.end(), 0;
  for (const way &each : whole)
    if (name == each.name)
      return each.end(), 0;
  return 2;
}
