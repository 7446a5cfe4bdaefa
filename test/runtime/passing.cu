// Launches that are not counted take no lock, and still are all accounted for.
// RUN: %fake_cc -O2 %s -o %t
// DEFINE: %{totals} = %report --format json %t.profile | jq -r '.kernels[] \
// DEFINE:   | "\(.launches) at \([.launched_at[] | "\(.line):\(.count)"] | sort | join(" ")) \([.unmeasured[].reason])"'

// RUN: %fake WARPTALLY_OUTPUT=%t.profile %t locks
// RUN: %status 1 %fake WARPTALLY_EXACT=on WARPTALLY_OUTPUT=%t.profile %t locks

// RUN: %fake WARPTALLY_OUTPUT=%t.profile %t exit && %{totals} | FileCheck %s
// RUN: %status 134 %fake WARPTALLY_OUTPUT=%t.profile %t abort && %{totals} | FileCheck %s
// RUN: %fake WARPTALLY_KERNEL=other WARPTALLY_OUTPUT=%t.profile %t exit
// RUN: %report %t.profile | FileCheck %s --check-prefix=FILTERED
// FILTERED: step, 40002 launches: left out by --kernel

// The arguments of a kernel that is left out are still known.
// RUN: %report --format json %t.profile | jq -e '.memory | (.peaks.may_be_lower | not) and \
// RUN:   (.lifetimes[0] | .first_use != null and (.last_use_is_presumed | not))'

// Launches that pass after a save are in the next.
// RUN: %fake WARPTALLY_OUTPUT=%t.profile %t pause && %{totals} | FileCheck %s

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <string>
#include <thread>
#include <unistd.h>

static thread_local int locks;
static float *buffer;

extern "C" bool fake_is_delivering();

extern "C" int pthread_mutex_lock(pthread_mutex_t *mutex) {
  static auto *const lock =
      reinterpret_cast<int (*)(pthread_mutex_t *)>(dlsym(RTLD_NEXT, "pthread_mutex_lock"));
  Dl_info caller;
  locks += !fake_is_delivering() && dladdr(__builtin_return_address(0), &caller) &&
           strstr(caller.dli_fname, "libwarptally");
  return lock(mutex);
}

extern "C" __global__ void step(float *out) {
  out[threadIdx.x] = 1;
}

static void launch(size_t shared_bytes = 0) {
  // CHECK: 40002 at [[#@LINE+1]]:20002 [[#@LINE+7]]:20000 [
  step<<<1, 32, shared_bytes>>>(buffer);
}

static void launch_from_two_lines() {
  for (int i = 0; i < 5000; i++) {
    launch();
    step<<<1, 32>>>(buffer + i);
  }
}

int main(int /*argc*/, char **argv) {
  const std::string way = argv[1];
  cudaMalloc(&buffer, 1 << 20);
  if (way == "locks") {
    launch_from_two_lines();
    return locks > 1000;
  }
  std::thread threads[4];
  for (std::thread &thread : threads)
    thread = std::thread(launch_from_two_lines);
  for (std::thread &thread : threads)
    thread.join();

  launch(1 << 20);
  if (cudaGetLastError() == cudaSuccess)
    return 1;
  cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal);
  launch();
  cudaStreamEndCapture(nullptr, nullptr);
  launch();
  if (way == "pause")
    usleep(1200000);
  launch();
  if (way == "abort")
    abort();
}
