// A long run shows one line on a terminal, and takes it away before the program prints.
// RUN: %plain_cc %s -o %t
// RUN: python3 %S/Inputs/on_terminal.py %preload WARPTALLY_CPU_THREADS=1 %t >%t.seen
// RUN: FileCheck %s <%t.seen
// RUN: grep -A 1 '^<draw>' %t.seen | not grep -vE '^(<draw>|<erase>|--)'
// RUN: python3 %S/Inputs/on_terminal.py %preload WARPTALLY_QUIET=on %t sleep \
// RUN:   | FileCheck %s --check-prefix=SILENT
// RUN: %preload WARPTALLY_CPU_THREADS=1 %t sleep 2>&1 | FileCheck %s --check-prefix=SILENT
// SILENT-NOT: simulating
// SILENT: done

#include <chrono>
#include <cstdio>
#include <thread>

using namespace std::chrono_literals;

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

// One that was held up was not brief.
static std::chrono::nanoseconds launch_briefly() {
  auto start = std::chrono::steady_clock::now();
  linger<<<1, 1>>>(1000000L);
  auto taken = std::chrono::steady_clock::now() - start;
  return taken < 2ms ? 1ms : 0ms;
}

int main(int argc, char ** /*argv*/) {
  // CHECK-NOT: simulating
  // CHECK: early
  brief<<<1, 1>>>();
  puts("early");

  // CHECK: warptally: simulating, {{[0-9]+}} launches so far
  // CHECK: short ones
  if (argc > 1)
    std::this_thread::sleep_for(2100ms);
  for (auto spent = 0ns; argc == 1 && spent < 2100ms;)
    spent += launch_briefly();
  puts("short ones");

  // CHECK: <draw>warptally: simulating linger<long>, launch {{[0-9]+}}, {{[1-9][0-9]}}% of blocks
  // CHECK: <erase>
  // CHECK-NEXT: done
  linger<<<50, 1>>>(10000000L);
  puts("done");
}
