// A long run shows one line on a terminal, and takes it away before the program prints.
// RUN: %plain_cc %s -o %t
// RUN: python3 %S/Inputs/on_terminal.py %preload WARPTALLY_CPU_THREADS=1 %t | FileCheck %s
// RUN: python3 %S/Inputs/on_terminal.py %preload WARPTALLY_QUIET=on %t \
// RUN:   | FileCheck %s --check-prefix=SILENT
// RUN: %preload WARPTALLY_CPU_THREADS=1 %t 2>&1 | FileCheck %s --check-prefix=SILENT
// SILENT-NOT: simulating
// SILENT: done

#include <chrono>
#include <cstdio>
#include <thread>

__global__ void brief() {}

template <class Unit> __global__ void linger(Unit nanoseconds) {
  auto now = [] {
    Unit time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (Unit start = now(); now() - start < nanoseconds;) {
  }
}

int main() {
  // CHECK-NOT: simulating
  // CHECK: early
  brief<<<1, 1>>>();
  puts("early");
  std::this_thread::sleep_for(std::chrono::milliseconds(2100));

  // CHECK-NEXT: <draw>warptally: simulating brief, launch 2, 0% of blocks
  // CHECK: <erase>
  // CHECK-NEXT: short ones
  for (int i = 0; i < 100; i++)
    brief<<<1, 1>>>();
  cudaDeviceSynchronize();
  puts("short ones");

  // CHECK: <draw>warptally: simulating linger<long>, launch 102, {{[1-9][0-9]}}% of blocks
  // CHECK: <erase>
  // CHECK-NEXT: done
  linger<<<50, 1>>>(10000000L);
  puts("done");
}
