// A kernel keeps its code, and gains a twin with one more parameter and the same launch bounds.
// Only the probes that it calls stay in the module, and as its own.
// RUN: %device_ir %s | grep -v ^@__wt_source | FileCheck %s --implicit-check-not=wt_probe

extern "C" __global__ void __launch_bounds__(128) bounded(float *out) {
  out[threadIdx.x] = 1;
}

// CHECK: @__wt_table_bounded = {{.*}}addrspace(1) constant
// CHECK: @llvm.compiler.used = {{.*}}@__wt_twin_bounded

// CHECK-LABEL: define {{.*}}ptx_kernel void @bounded(ptr {{[^,]*}}%0)
// CHECK-NOT: activemask
// CHECK-NOT: asm
// CHECK: ret void

// CHECK-LABEL: define internal void @__wt_probe_offer_ordinary(

// CHECK-LABEL: define {{.*}}ptx_kernel void @__wt_twin_bounded(ptr {{[^,]*}}%0, i64 %1)
// CHECK-SAME: #[[TWIN:[0-9]+]]
// CHECK: @llvm.nvvm.activemask
// CHECK: call void @__wt_probe_offer_ordinary(
// CHECK: call void @__wt_probe_global_1(
// CHECK: call void @__wt_probe_passage_1(

// CHECK: define internal void @__wt_probe_global_1(
// CHECK: define internal void @__wt_probe_passage_1(
// CHECK: red.global.add.u64

// CHECK: attributes #[[TWIN]] = { convergent
// CHECK-NOT: nosync
// CHECK-NOT: memory(
// CHECK-NOT: maxnreg
// CHECK-SAME: "nvvm.maxntid"="128"
