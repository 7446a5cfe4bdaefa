// What is proved gets no probe. Each case has a neighbour for which the proof must fail.
// RUN: %device_ir %s | %probes | FileCheck %s --match-full-lines

#include <cassert>

#define KERNEL extern "C" __global__ void
#define ROLLED _Pragma("unroll 1")

// A branch that all lanes take alike is not watched.
// CHECK: uniform_branch: flush_trips flush_trips/alike passage/alike
KERNEL uniform_branch(const int *flags) {
  ROLLED for (int i = 0; i < 100; i++) {
    if (flags[i])
      asm volatile("");
  }
}

// CHECK-NEXT: divergent_branch:{{( flush_[a-z/]+)+}} passage/alike
// CHECK-NEXT: divergent_branch in loops: lead split
KERNEL divergent_branch(int bit) {
  ROLLED for (int i = 0; i < 100; i++) {
    if ((i + threadIdx.x) & bit)
      asm volatile("");
  }
}

// Nor is an address that they share.
// CHECK-NEXT: uniform_address: passage/alike
KERNEL uniform_address(int *out, const int *in) {
  out[in[blockIdx.x]] = 1;
}

// CHECK-NEXT: counter_of_uneven_loop: {{.*}} global/alike {{.*}}
KERNEL counter_of_uneven_loop(int *out) {
  unsigned i = 0;
  ROLLED for (; i * i < threadIdx.x; i++) {
    asm volatile("");
  }
  out[i] = 1;
}

// The blocks before and after a branch have one count.
// CHECK-NEXT: one_cohort: fork passage/alike
KERNEL one_cohort(int *out, const int *in) {
  if (in[blockIdx.x] > threadIdx.x)
    asm volatile("");
  *out = 1;
}

// CHECK-NEXT: hazard_between: fork passage passage/alike
KERNEL hazard_between(int *out, const int *in) {
  if (in[blockIdx.x] > threadIdx.x)
    __syncwarp();
  *out = 1;
}

// Equal steps are measured after the loop.
// CHECK-NEXT: affine_loop: flush_trips/alike passage/alike sweep_global/alike
KERNEL affine_loop(int *out, int pitch) {
  ROLLED for (int i = 0; i < 100; i++) {
    out[threadIdx.x * 3 + i * pitch] = 1;
  }
}

// CHECK-NEXT: square_loop: flush_costs/alike flush_trips/alike passage/alike
// CHECK-NEXT: square_loop in loops: tally_global/alike
KERNEL square_loop(int *out) {
  ROLLED for (int i = 0; i < 100; i++) {
    out[threadIdx.x * 3 + i * i] = 1;
  }
}

// The way out may gather lanes from several runs of the inner loop.
// CHECK-NEXT: leaves_two_loops:{{( flush_[a-z/]+)+}} passage/alike
// CHECK-NEXT: leaves_two_loops in loops: lead lead lead lead lead split tally_global
KERNEL leaves_two_loops(int *out, const int *in) {
  ROLLED for (unsigned round = 0;; round++) {
    if ((round + threadIdx.x) % 3 == 0) {
      ROLLED for (unsigned i = 0; i < 100; i++) {
        out[threadIdx.x * 3 + i] = 1;
        if (in[i] == round)
          return;
      }
    }
    asm volatile("");
  }
}

extern __shared__ int tile[];

// If all lanes have no conflict, the probe is skipped for any of them.
// CHECK-NEXT: trial: {{.*}} has_conflicts {{.*}}
// CHECK-NEXT: trial in loops: lead shared4/alike split
KERNEL trial(int pitch) {
  ROLLED for (int i = 0; i < 100; i++) {
    if ((i + threadIdx.x) % 3)
      tile[threadIdx.x * pitch + i] = 1;
  }
}

// CHECK-NEXT: no_trial:{{( flush_[a-z/]+)+}} passage/alike
// CHECK-NEXT: no_trial in loops: lead split tally_shared4/alike
KERNEL no_trial(int pitch) {
  ROLLED for (int i = 0; i < 100; i++) {
    if ((i + threadIdx.x) % 3)
      tile[threadIdx.x * (pitch ^ i)] = 1;
  }
}

// The first block counts what doesn't depend on the block.
// CHECK-NEXT: alike: fork/alike global/alike passage/alike
KERNEL alike(int *out) {
  if (threadIdx.x < 5)
    out[threadIdx.x * 3 + blockIdx.x * 8] = 1;
}

// CHECK-NEXT: address_of_its_block: fork/alike global passage/alike
KERNEL address_of_its_block(int *out) {
  if (threadIdx.x < 5)
    out[threadIdx.x * 3 + blockIdx.x] = 1;
}

// CHECK-NEXT: branch_of_its_block: fork global passage/alike
KERNEL branch_of_its_block(int *out) {
  if (threadIdx.x < blockIdx.x)
    out[threadIdx.x * 3] = 1;
}

// CHECK-NEXT: cancels_blocks: fork passage
KERNEL cancels_blocks(unsigned answer, unsigned barrier) {
  if (threadIdx.x == 0)
    asm volatile("clusterlaunchcontrol.try_cancel.async.b128 [%0], [%1];" ::"r"(answer),
                 "r"(barrier));
}

// After a barrier, only a change of lanes is counted, and only where there can be one.
// CHECK-NEXT: whole_at_barrier: passage/alike
KERNEL whole_at_barrier(int *out) {
  out[0] = 1;
  __syncthreads();
  out[1] = 1;
}

// CHECK-NEXT: apart_at_barrier: flush_divergence flush_passages passage passage/alike regroup
// CHECK-NEXT: apart_at_barrier in loops: lead split
KERNEL apart_at_barrier(int *out, const volatile int *flag) {
  while (!*flag) {
  }
  out[0] = 1;
  __syncthreads();
  out[1] = 1;
}

// An assertion that fails ends the launch, so it parts no lanes.
// CHECK-NEXT: asserts: fork passage/alike
KERNEL asserts(int *out, unsigned count) {
  assert(blockIdx.x < count);
  *out = 1;
}

// A test of a pointer's space is no branch once that is known.
// CHECK-NEXT: tests_space: passage/alike
KERNEL tests_space(int *out) {
  if (__isGlobal(out + blockIdx.x))
    *out = 1;
  else
    asm volatile("");
}
