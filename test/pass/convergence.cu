// ptxas lets the lanes of a loop drift apart if the loop reads an atomic's result or a volatile
// value. Probes do neither, or a twin would count more requests than its kernel makes.
// RUN: %clang %plugin -O3 -gline-tables-only --cuda-device-only -S -o - %s \
// RUN:   | FileCheck %s --implicit-check-not='{{atom\.|ld\.(volatile|relaxed|acquire|global\.c[gv])}}'

// CHECK: .entry __wt_twin_ragged
// CHECK: red.global.max
extern "C" __global__ void ragged(int *data, int stride) {
  for (unsigned i = 0; i < threadIdx.x; i++)
    data[threadIdx.x * stride + i] = 1;
}
