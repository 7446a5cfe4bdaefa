// Consecutive elements are probed only in blocks whose warps hold several rows, and not even there
// if each row goes on where the last ended.
// RUN: %device_ir %s | grep -v ^@ | FileCheck %s

extern __shared__ int tile[];

// CHECK-LABEL: define {{.*}}@__wt_twin_seamless(
// CHECK: %[[#WIDTH:]] = {{.*}}sreg.ntid.x
// CHECK-DAG: and i32 %[[#WIDTH]], 31
// CHECK-DAG: icmp {{eq|ne}} i32 %[[#WIDTH]], 16
// CHECK-DAG: sreg.ntid.z
// CHECK: br i1
// CHECK: call void @__wt_probe_shared4
extern "C" __global__ void seamless() {
  tile[threadIdx.y * 16 + threadIdx.x] = 1;
}

// CHECK-LABEL: define {{.*}}@__wt_twin_with_seams(
// CHECK: %[[#WIDTH:]] = {{.*}}sreg.ntid.x
// CHECK: and i32 %[[#WIDTH]], 31
// CHECK-NOT: icmp {{eq|ne}} i32 %[[#WIDTH]], {{[1-9]}}
// CHECK: call void @__wt_probe_shared4
extern "C" __global__ void with_seams() {
  tile[threadIdx.y * 16 + threadIdx.x * 3] = 1;
}
