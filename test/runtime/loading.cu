// A library with kernels is loaded by one thread while another makes the first CUDA call, and its
// counts outlive it. Loaded again, its kernel is reported as the same, with both times.
// RUN: %fake_cc -shared -fPIC -DLIBRARY %s -o %t.so
// RUN: %fake_cc -rdynamic %s -o %t
// RUN: %fake timeout 30 warptally run --quiet -o %t.profile -- %t %t.so
// RUN: %report %t.profile | FileCheck %s
// CHECK: in_library 6.00 us{{.*}} 2 2 24
// CHECK-NOT: in_library

#include <atomic>
#include <dlfcn.h>
#include <thread>
#include <unistd.h>

extern std::atomic<bool> is_loading;

#ifdef LIBRARY
extern "C" __global__ void in_library(float *out) {
  *out = 1;
}

extern "C" void launch() {
  in_library<<<1, 32>>>(nullptr);
}

// Holds the loader's lock, before the library's kernels are registered, while the runtime starts.
#pragma clang diagnostic ignored "-Wprio-ctor-dtor"
__attribute__((constructor(50))) static void dawdle() {
  is_loading = true;
  usleep(200000);
}
#else
std::atomic<bool> is_loading;

int main(int /*argc*/, char **argv) {
  void *library = nullptr;
  std::thread loader([&] { library = dlopen(argv[1], RTLD_NOW); });
  while (!is_loading)
    std::this_thread::yield();
  cudaFree(nullptr);
  loader.join();
  reinterpret_cast<void (*)()>(dlsym(library, "launch"))();
  dlclose(library);
  library = dlopen(argv[1], RTLD_NOW);
  reinterpret_cast<void (*)()>(dlsym(library, "launch"))();
  return dlclose(library);
}
#endif
