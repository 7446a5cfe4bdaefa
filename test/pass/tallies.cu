// Probes that run often add to registers, which are flushed where the outermost loop or the
// function is left. The copies that unrolling makes of a site share one tally.
// RUN: %device_ir %s | %probes | FileCheck %s --match-full-lines

#define KERNEL extern "C" __global__ void

// CHECK: in_a_loop: flush_costs flush_trips/alike passage/alike
// CHECK-NEXT: in_a_loop in loops: tally_global
KERNEL in_a_loop(float *out, unsigned pitch) {
#pragma unroll 1
  for (unsigned i = 0; i < 100; i++)
    out[(i ^ blockIdx.x) * threadIdx.x * pitch] = 1;
}

// CHECK-NEXT: unrolled: flush_costs flush_trips/alike passage/alike
// CHECK-NEXT: unrolled in loops: tally_global tally_global
KERNEL unrolled(float *out, unsigned pitch) {
#pragma unroll 2
  for (unsigned i = 0; i < 100; i++)
    out[(i ^ blockIdx.x) * threadIdx.x * pitch] = 1;
}

// CHECK-NEXT: unrolled_fully: flush_costs passage/alike tally_global tally_global tally_global
KERNEL unrolled_fully(float *out, unsigned pitch) {
  for (unsigned i = 0; i < 3; i++)
    out[(i ^ blockIdx.x) * threadIdx.x * pitch] = 1;
}

// A tally would spare too little.
// CHECK-NEXT: unrolled_twice: global global passage/alike
KERNEL unrolled_twice(float *out, unsigned pitch) {
  for (unsigned i = 0; i < 2; i++)
    out[(i ^ blockIdx.x) * threadIdx.x * pitch] = 1;
}
