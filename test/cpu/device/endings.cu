// A launch that can't go on is ended, with the reason and the line.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s endings.cu && %cpu_cc endings.cu -o endings
// RUN: for what in barriers count phase mask assertion trap stack call; do %cpu -o profile ./endings $what 2>&1 \
// RUN:   | FileCheck %s --check-prefix=${what^^} || exit 1; done
// RUN: for what in modifier counter; do %status 2 %cpu -o profile ./endings $what \
// RUN:   | FileCheck %s --check-prefix=${what^^} --implicit-check-not=cudaSuccess || exit 1; done
// RUN: %cpu -o profile ./endings unreached 2>&1 | grep cudaSuccess

#include <cassert>
#include <cstdio>
#include <cstring>

__global__ void barriers(int /*one*/) {
  if (threadIdx.x < 32) // NOLINT(bugprone-branch-clone): it does not read assembly.
    // BARRIERS: endings.cu:[[#@LINE+2]]: barriers: this barrier can never complete: it needs 2 warps and has 1
    // BARRIERS: cudaErrorLaunchFailure
    asm volatile("bar.sync 1;");
  else
    asm volatile("bar.sync 2;");
}

__global__ void count(int /*one*/) {
  // COUNT: endings.cu:[[#@LINE+1]]: count: this barrier can never complete: it needs 3 warps and has 2
  asm volatile("bar.sync 1, 96;");
}

__global__ void phase(int one) {
  __shared__ long barrier;
  if (!threadIdx.x)
    __nvvm_mbarrier_init(&barrier, 64 + one);
  __syncthreads();
  long token = __nvvm_mbarrier_arrive(&barrier);
  // PHASE: endings.cu:[[#@LINE+1]]: phase: this barrier can never complete: 1 of its 65 arrivals
  while (!__nvvm_mbarrier_test_wait(&barrier, token)) {
  }
}

__global__ void mask(int /*one*/) {
  // MASK: endings.cu:[[#@LINE+2]]: mask: this can never complete: its mask, 0xffffffff, names lanes that wait somewhere else
  if (threadIdx.x % 32 < 16)
    __syncwarp();
  __syncthreads();
}

__global__ void assertion(int one) {
  // ASSERTION-DAG: endings.cu:[[#@LINE+3]]: void assertion(int): block: [0,0,0], thread: [5,0,0] Assertion `threadIdx.x != 4 + one` failed.
  // ASSERTION-DAG: endings.cu:[[#@LINE+2]]: assertion: assertion `threadIdx.x != 4 + one` failed
  // ASSERTION: cudaErrorAssert
  assert(threadIdx.x != 4 + one);
}

__global__ void trap(int /*one*/) {
  // TRAP: endings.cu:[[#@LINE+1]]: trap: the kernel trapped
  __trap();
}

__device__ __noinline__ int descend(int step) { // NOLINT(misc-no-recursion)
  // STACK: endings.cu:[[#@LINE+1]]: stack: calls are nested 2048 deep
  return step ? descend(step + 1) / step + step : 0;
}

__global__ void stack(int one) {
  printf("%d\n", descend(one));
}

__device__ void (*nothing)(); // NOLINT(bugprone-dynamic-static-initializers)

__global__ void call(int /*one*/) {
  // CALL: endings.cu:[[#@LINE+1]]: call: call through a null pointer
  nothing();
}

// An opcode that runs, in a form that does not.
__global__ void modifier(int one) {
  __shared__ unsigned long long barrier;
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(&barrier));
  // MODIFIER: endings.cu:[[#@LINE+2]]: modifier: the PTX instruction st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 is not supported
  if (one)
    asm volatile(
        "st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], 0, [%0];" ::"r"(address));
}

__global__ void counter(int /*one*/) {
  // COUNTER: endings.cu:[[#@LINE+1]]: counter: the PTX name %pm0 is not supported
  asm volatile("{ .reg .u32 events; mov.u32 events, %pm0; }");
}

int main(int /*argc*/, char **argv) {
#define KERNEL(name)                                                                               \
  {                                                                                                \
    #name, name                                                                                    \
  }
  const struct {
    const char *name;
    void (*run)(int);
  } kernels[] = {KERNEL(barriers),  KERNEL(count),  KERNEL(phase), KERNEL(mask),
                 KERNEL(assertion), KERNEL(trap),   KERNEL(stack), KERNEL(call),
                 KERNEL(modifier),  KERNEL(counter)};
  for (const auto &kernel : kernels)
    if (!strcmp(argv[1], kernel.name))
      kernel.run<<<1, 64>>>(1);
  if (!strcmp(argv[1], "unreached"))
    modifier<<<1, 64>>>(0);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
