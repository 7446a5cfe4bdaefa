// --probe-all proves nothing, or comparing with it would show nothing: every block is counted, and
// every branch and access probed where it stands, by all of a launch's blocks.
// RUN: %device_ir %s | %probes | FileCheck %s --match-full-lines --check-prefix=PROVED
// RUN: %cpu_cc --probe-all --cuda-device-only -S -emit-llvm %s -o - | %probes \
// RUN:   | FileCheck %s --match-full-lines

// PROVED: provable: flush_trips/alike global/alike passage/alike sweep_global/alike
// PROVED-NOT: {{.+}}
// CHECK: provable: flush_divergence flush_passages global global passage passage
// CHECK-NEXT: provable in loops: global lead split
extern "C" __global__ void provable(int *out, const int *in) {
  int first = in[0];
#pragma unroll 1
  for (int i = 0; i < 100; i++)
    out[threadIdx.x + i * 32] = first;
  out[threadIdx.x + 4096] = 1;
}
