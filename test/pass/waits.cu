// A kernel whose blocks wait for one another is marked as such, and its twin gets few enough
// registers to fit as many blocks. Other loops are not taken for waits.
// RUN: %device_ir -fgpu-rdc %s > %t.ll
// RUN: sed -nE 's/^@__wt_table_([^ ]+) = .*c"WTBL\\01\\00\\00\\00\\(..).*/\1 \2/p' %t.ll > %t.flags
// RUN: FileCheck %s --match-full-lines < %t.flags
// RUN: llc -mcpu=sm_90 -mattr=+ptx80 %t.ll -o %t.ptx && ptxas -c -arch=sm_90 %t.ptx -o %t.cubin
// RUN: FileCheck %s --check-prefix=CAP < %t.ptx

#define KERNEL extern "C" __global__ void

// CHECK: on_volatile 08
// CAP-LABEL: .entry __wt_twin_on_volatile(
// CAP: .maxnreg 32
KERNEL on_volatile(const volatile int *flag) {
  while (!*flag) {
  }
}

// CHECK-NEXT: on_atomic 08
// CAP-LABEL: .entry __wt_twin_on_atomic(
// CAP: .maxntid 256
// CAP-NEXT: .maxnreg 32
KERNEL __launch_bounds__(256) on_atomic(int *count) {
  while (atomicAdd(count, 0) < gridDim.x) {
  }
}

// A cap would replace bounds that allow no more.
// CHECK-NEXT: on_swap 08
// CAP-LABEL: .entry __wt_twin_on_swap(
// CAP-NOT: .maxnreg
// CAP: {
KERNEL __launch_bounds__(1024, 2) on_swap(int *count, int goal) {
  while (atomicCAS(count, goal, goal) != goal) {
  }
}

// CHECK-NEXT: on_assembly 08
KERNEL on_assembly(int *flags) {
  for (int seen = 0, block = 0; block < gridDim.x; block += seen)
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(flags + block));
}

// CHECK-NEXT: in_assembly 08
KERNEL in_assembly(int *flag) {
  asm volatile("{ .reg .pred p; .reg .b32 r; again: ld.volatile.global.u32 r, [%0];"
               "setp.eq.u32 p, r, 0; @p bra again; }" ::"l"(flag));
}

// CHECK-NEXT: with_fence 08
KERNEL with_fence(const int *flag) {
  for (int tries = 0; *flag + tries < 1000000; tries++)
    __threadfence();
}

// CHECK-NEXT: with_barrier 08
KERNEL with_barrier(const int *flag) {
  while (__syncthreads_and(!*flag)) {
  }
}

// CHECK-NEXT: through_shared 08
KERNEL through_shared(const volatile int *flag) {
  __shared__ int seen;
  do {
    __syncthreads();
    if (!threadIdx.x)
      seen = *flag;
    __syncthreads();
  } while (!seen);
}

// CHECK-NEXT: through_branch 08
KERNEL through_branch(const volatile int *flags, int *out) {
  for (unsigned next = 0; next < gridDim.x;)
    if (flags[next])
      out[next++] = 1;
}

__device__ __noinline__ int peek(const volatile int *flag) {
  return *flag;
}

// CHECK-NEXT: through_call 08
// CAP-LABEL: .entry __wt_twin_through_call(
// CAP: .maxnreg 32
KERNEL through_call(const int *flag) {
  while (!peek(flag)) {
  }
}

// One instruction's operands cannot be spilled.
// CHECK-NEXT: with_wide 08
// CAP-LABEL: .entry __wt_twin_with_wide(
// CAP: .maxnreg 40
KERNEL with_wide(const volatile int *flag, long *x) {
  asm(""
      : "+l"(x[0]), "+l"(x[1]), "+l"(x[2]), "+l"(x[3]), "+l"(x[4]), "+l"(x[5]), "+l"(x[6]),
        "+l"(x[7]));
  while (!*flag) {
  }
}

__device__ void elsewhere();

// CHECK-NEXT: out_of_sight 10
KERNEL out_of_sight() {
  elsewhere();
}

// CHECK-NEXT: retry 00
// CAP-LABEL: .entry __wt_twin_retry(
// CAP-NOT: .maxnreg
// CAP: {
KERNEL __launch_bounds__(256) retry(int *product) {
  for (int seen = *product, expected = seen + 1; seen != expected;) {
    expected = seen;
    seen = atomicCAS(product, expected, expected * 3);
  }
}

// CHECK-NEXT: probe 00
KERNEL probe(int *table, int key) {
  for (int at = key % 97; atomicCAS(table + at, 0, key);)
    at = (at + 1) % 97;
}

// CHECK-NEXT: queue 00
KERNEL queue(int *next, int *out, int count) {
  for (int at = atomicAdd(next, 1); at < count; at = atomicAdd(next, 1))
    out[at] = 1;
}

// CHECK-NEXT: relax 00
KERNEL relax(const int *starts, int *distances, int *changed) {
  for (int edge = starts[threadIdx.x]; edge < starts[threadIdx.x + 1]; edge++)
    if (atomicMin(distances + edge, 5) > 5)
      changed[edge] = 1;
}

// CHECK-NEXT: within_block 00
KERNEL within_block(int *turn) {
  __shared__ volatile int ready;
  ready = threadIdx.x;
  while (!ready || atomicAdd_block(turn, 0)) {
  }
}

// CHECK-NEXT: {{.*}}look_back{{.*}} 00
namespace cub::detail {
__global__ void look_back(const volatile int *tiles) {
  while (!tiles[blockIdx.x - 1]) {
  }
}
} // namespace cub::detail
