// Traffic that probes can't count is listed at its line, with the reason.
// RUN: %device_ir %s | %sites | grep unmeasured | FileCheck %s --implicit-check-not=unmeasured

__constant__ float table[64];
__device__ float elsewhere(float value);

__device__ __noinline__ void leave_if(bool is_done) {
  if (is_done)
    asm volatile("exit;");
}

extern "C" __global__ void all(float *out, cudaTextureObject_t texture, float (*call)(float)) {
  float sum = table[threadIdx.x];
  // CHECK-DAG: [[#@LINE+1]]: unmeasured texture fetch
  sum += tex1Dfetch<float>(texture, static_cast<int>(threadIdx.x));
  // CHECK-DAG: [[#@LINE+1]]: unmeasured indirect call
  sum += call(sum);
  // CHECK-DAG: [[#@LINE+1]]: unmeasured call to a function whose code is not in this file
  sum += elsewhere(sum);
  // CHECK-DAG: [[#@LINE+1]]: unmeasured surface access
  asm volatile("sust.b.1d.b32.trap [%0, {0}], {1};" ::"l"(texture));
  // CHECK-DAG: [[#@LINE+1]]: unmeasured bulk copy (TMA)
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [0], 64;" ::"l"(out));
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;");
  // CHECK-DAG: [[#@LINE+1]]: unmeasured distributed shared memory
  asm volatile("st.shared::cluster.u32 [%0], 1;" ::"r"(threadIdx.x));
  // CHECK-DAG: [[#@LINE+1]]: unmeasured warp group's matrix product (wgmma)
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {a, b}, 0, 0, 1, 1, 1, 0, 0;");
  asm volatile("wgmma.fence.sync.aligned; wgmma.wait_group.sync.aligned 0;");
  // CHECK-DAG: [[#@LINE+1]]: unmeasured matrix load or store of an uncommon shape or type
  asm volatile("wmma.load.a.sync.aligned.row.m8n8k32.s4 {a}, [%0];" ::"l"(out));
  // CHECK-DAG: [[#@LINE+1]]: unmeasured access in inline assembly that branches
  asm volatile("{ again: ld.u32 a, [%0]; setp.eq.u32 p, a, 0; @p bra again; }" ::"l"(out));
  // Assembly that touches no memory is not listed.
  asm volatile("add.f32 %0, %0, %0;" : "+f"(sum));
  // CHECK-DAG: [[#@LINE+1]]: unmeasured call to a function that may end the thread
  leave_if(sum > 1);
  volatile float scratch[4];
  scratch[threadIdx.x % 4] = sum;
}
