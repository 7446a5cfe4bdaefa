// Probes never come between a product and its sum, so a twin fuses exactly what its kernel fuses.
// RUN: %clang %plugin -O3 -gline-tables-only --cuda-device-only -S %s -o %t.ptx
// RUN: awk '/\.entry/ { name = $3 } /^\t(fma|mul|add)\..*f32/ { count[name] = count[name] " " $1 } \
// RUN:   END { print count["chain("]; print count["__wt_twin_chain("] }' %t.ptx > %t.ops
// RUN: grep -c fma %t.ops | FileCheck %s --check-prefix=BOTH
// RUN: uniq %t.ops | wc -l | FileCheck %s --check-prefix=SAME
// BOTH: 2
// SAME: 1

// With three loads to a step, batches of probes end in the middle of steps.
extern "C" __global__ void chain(const volatile float *in, float *out) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 30; i += 3) {
    float product = in[threadIdx.x * i] * in[threadIdx.x * (i + 1)];
    sum = sum * in[threadIdx.x * (i + 2)] + product;
  }
  *out = sum;
}
