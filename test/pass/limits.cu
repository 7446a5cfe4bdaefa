// A twin's registers are capped where its kernel could run with 1,024 threads, and a kernel with no
// room for one more parameter gets a blank twin.
// RUN: %device_ir %s | FileCheck %s
// RUN: %clang %plugin -O3 -gline-tables-only -c %s -o %t.o

struct Huge {
  char bytes[32756];
};

extern "C" __global__ void small(float *out) {
  out[threadIdx.x] = 1;
}

extern "C" __global__ void full(char *out, Huge huge) {
  *out = huge.bytes[5];
}

// CHECK: define {{.*}}@__wt_twin_small({{.*}} #[[CAPPED:[0-9]+]]
// CHECK: define {{.*}}ptx_kernel void @__wt_twin_full()
// CHECK-NEXT: ret void
// CHECK: attributes #[[CAPPED]] = {{.*}}"nvvm.maxnreg"="64"
