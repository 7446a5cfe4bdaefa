// Launches, allocations, copies and frees are hooked with their lines, and twins are registered.
// RUN: echo fatbin > %t.fatbin
// RUN: %host_ir -Xclang -fcuda-include-gpubinary -Xclang %t.fatbin %s | FileCheck %s
// RUN: %host_ir -fgpu-rdc %s | FileCheck %s --check-prefix=RDC

__global__ void kernel(float *out) {
  *out = 1;
}

void host(float *from) {
  float *data = nullptr;
  // CHECK-DAG: c"  cudaMalloc(&data, 4);\00"
  // CHECK-DAG: @__wt_site{{.*}} i32 [[#@LINE+1]], i32 2, ptr null, ptr @__wt_path,
  cudaMalloc(&data, 4);
  // CHECK-DAG: @__wt_site{{.*}} i32 [[#@LINE+1]], i32 2, ptr null, ptr @__wt_path,
  cudaMemcpy(data, from, 4, cudaMemcpyHostToDevice);
  // CHECK-DAG: @__wt_site{{.*}} i32 [[#@LINE+1]], i32 2, ptr null, ptr @__wt_path,
  kernel<<<1, 1>>>(data);
  // CHECK-DAG: @__wt_site{{.*}} i32 [[#@LINE+1]], i32 2, ptr null, ptr @__wt_path,
  cudaFree(data);
}
// CHECK-DAG: c"kernel(float*)\00"

// CHECK-LABEL: define {{.*}}@_Z21__device_stub__kernelPf(
// CHECK: call i32 @wt_launch_kernel({{.*}}, ptr @cudaLaunchKernel, ptr null, i32 0)

// CHECK-LABEL: define {{.*}}@_Z4hostPf(
// CHECK: call ptr @wt_enter_library(ptr @__wt_site
// CHECK-NEXT: call {{.*}}cudaMalloc
// CHECK-NEXT: call void @wt_leave_library(
// CHECK: call void @wt_before_call(ptr @__wt_site
// CHECK-NEXT: %[[STATUS:.*]] = call i32 @cudaMemcpy(
// CHECK-NEXT: call void @wt_after_call({{.*}}, i32 %[[STATUS]])

// CHECK: call i32 @__cudaRegisterFunction(ptr %0, ptr @_Z21__device_stub__kernelPf,
// CHECK-NEXT: call i32 @__cudaRegisterFunction(ptr %0, ptr @__wt_handle__Z21__device_stub__kernelPf,
// CHECK: call void @wt_register_module(ptr @__wt_module)

// RDC: @.offloading.entry.__wt_twin__Z6kernelPf = {{.*}}@__wt_handle_{{.*}}section "llvm_offload_entries"
