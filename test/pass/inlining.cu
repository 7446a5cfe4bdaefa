// Probes are calls, unless a call would make ptxas run the twin otherwise than its kernel.
// RUN: %device_ir %s > %t.ll
// RUN: awk '/^define/ { name = match($0, /@__wt_twin_[^(]*/) ? substr($0, RSTART + 11, RLENGTH - 11) : "" } \
// RUN:      /@__wt_probe_/ { calls[name] = 1 } /red.global.add.u32/ { reduces[name] = 1 } \
// RUN:      /^}/ && name { print name ":", calls[name] ? "calls" : "inlines", reduces[name] ? "red" : "" }' %t.ll \
// RUN:   | FileCheck %s --match-full-lines

#define KERNEL extern "C" __global__ void
#define UNEVENLY _Pragma("unroll 1") for (unsigned i = threadIdx.x; i < count; i += 40)

// CHECK: plain_loop: calls
KERNEL plain_loop(int *data, unsigned count) {
  UNEVENLY data[i * i] = 1;
}

// CHECK-NEXT: unused_atomic: calls red
KERNEL unused_atomic(int *data, unsigned count) {
  UNEVENLY atomicAdd(data + i * i, 1);
}

// CHECK-NEXT: used_atomic: inlines
KERNEL used_atomic(int *data, unsigned count) {
  UNEVENLY data[atomicAdd(data + i * i, 1)] = 1;
}

// CHECK-NEXT: shared_atomic: inlines
KERNEL shared_atomic(unsigned count) {
  extern __shared__ int bins[];
  UNEVENLY atomicAdd(bins + i * i, 1);
}

// CHECK-NEXT: volatile_load: inlines
KERNEL volatile_load(int *out, const volatile int *in, unsigned count) {
  UNEVENLY out[i] = in[i * i];
}

// No lane waits while this loop runs.
// CHECK-NEXT: even_loop: calls
KERNEL even_loop(int *data, unsigned count) {
#pragma unroll 1
  for (unsigned i = 0; i < count; i++)
    data[atomicAdd(data + i * threadIdx.x, 1)] = 1;
}

// The kernel's own lanes drift here.
// CHECK-NEXT: spins: calls
KERNEL spins(const volatile int *flags) {
  while (!flags[threadIdx.x * threadIdx.x]) {
  }
}

__device__ __noinline__ void mark(int *data) {
  data[threadIdx.x * threadIdx.x] = 1;
}

// CHECK-NEXT: has_callee: inlines
KERNEL has_callee(int *data) {
  mark(data);
}
