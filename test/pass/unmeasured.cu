// Traffic that probes can't count is listed at its line, with the reason.
// RUN: %device_ir %s | %sites | grep unmeasured | FileCheck %s --implicit-check-not=unmeasured

struct Big {
  int words[64];
};
__constant__ float table[64];
__device__ float elsewhere(float value);

__device__ __noinline__ void leave_if(bool is_done) {
  if (is_done)
    asm volatile("exit;");
}

extern "C" __global__ void all(float *out, Big *big, cudaTextureObject_t texture,
                               float (*call)(float)) {
  float sum = table[threadIdx.x];
  // CHECK-DAG: [[#@LINE+1]]: unmeasured texture fetch
  sum += tex1Dfetch<float>(texture, static_cast<int>(threadIdx.x));
  // CHECK-DAG: [[#@LINE+1]]: unmeasured indirect call
  sum += call(sum);
  // CHECK-DAG: [[#@LINE+1]]: unmeasured call to a function whose code is not in this file
  sum += elsewhere(sum);
  // CHECK-DAG: [[#@LINE+1]]: unmeasured struct copy, memcpy or memset
  big[threadIdx.x] = big[100];
  // CHECK-DAG: [[#@LINE+1]]: unmeasured access in inline assembly
  asm volatile("st.global.f32 [%0], %1;" ::"l"(out), "f"(sum));
  // Assembly that touches no memory is not listed.
  asm volatile("add.f32 %0, %0, %0;" : "+f"(sum));
  // CHECK-DAG: [[#@LINE+1]]: unmeasured call to a function that may end the thread
  leave_if(sum > 1);
  volatile float scratch[4];
  scratch[threadIdx.x % 4] = sum;
}
