// A twin's registers are capped so that it keeps its kernel's occupancy, or at least room for 1,024
// threads. A kernel with no room for one more parameter gets a blank twin.
// RUN: %device_ir %s | FileCheck %s
// RUN: %clang %plugin -O3 -gline-tables-only -c %s -o %t.o

struct Huge {
  char bytes[32756];
};

extern "C" __global__ void small(float *out) {
  out[threadIdx.x] = 1;
}

extern "C" __global__ void large(volatile float *data) {
  float held[48];
  for (float &each : held)
    each = *data;
  for (float each : held)
    *data = each;
}

extern "C" __global__ void full(char *out, Huge huge) {
  *out = huge.bytes[5];
}

// CHECK: define {{.*}}@__wt_twin_small({{.*}} #[[SMALL:[0-9]+]]
// CHECK: define {{.*}}@__wt_twin_large({{.*}} #[[LARGE:[0-9]+]]
// CHECK: define {{.*}}ptx_kernel void @__wt_twin_full()
// CHECK-NEXT: ret void
// CHECK: attributes #[[SMALL]] = {{.*}}"nvvm.maxnreg"="32"
// CHECK: attributes #[[LARGE]] = {{.*}}"nvvm.maxnreg"="64"
