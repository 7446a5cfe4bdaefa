// Inline assembly is counted where its address and predicate are certain, and nowhere else.
// RUN: %device_ir %s | %sites | FileCheck %s --implicit-check-not=memory \
// RUN:   --implicit-check-not=unmeasured

__shared__ int tile[64];

extern "C" __global__ void spellings(int *data, long long policy) {
  int value = 0;
  // CHECK: [[#@LINE+1]]: memory global load 4
  asm volatile("ld.global .nc.L2::cache_hint.s32 %0,[%1],%2;"
               : "=r"(value)
               : "l"(data), "l"(policy));
  // CHECK: [[#@LINE+1]]: memory global store 8
  asm volatile("/* st.u8 [%0], 0; */ start%=: st.v4.b16 [ %0 + 0x10 ], {1, 2, 3, 4}" ::"l"(data));
  // CHECK: [[#@LINE+1]]: memory global atomic 4
  asm volatile("{ atom.add.noftz.f16x2 %0, [%1], %0; }\n" : "+r"(value) : "l"(data));
  // The operand that is also written holds the address at first.
  // CHECK: [[#@LINE+1]]: memory global load 8
  asm volatile("ld.global.u64 %0, [%0];" : "+l"(data));
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(tile)) + 4 * threadIdx.x;
  // CHECK: [[#@LINE+1]]: memory shared store 4 tile
  asm volatile("st.shared::cta.f32 [%0+4], 0f3F800000;" ::"r"(address));
  // None of these is traffic.
  asm volatile("{ .reg .pred %%p; setp.ne.b32 %%p, %1, 0; @%%p st.u32 [%0], 1; }" ::"l"(data),
               "n"(0));
  asm volatile("ld.param.u32 %0, [spellings_param_1]; prefetch.global.L2 [%1];"
               : "=r"(value)
               : "l"(data));
  asm volatile("mbarrier.init.shared.b64 [%0], 32; // ld.u32 a, [%0];" ::"r"(address));
}

// CHECK-LABEL: uncertain
// CHECK-SAME: [[#@LINE+4]]: memory global load 8
extern "C" __global__ void uncertain(long long *data, int flag) {
  long long next = 0;
  // CHECK: [[#@LINE+1]]: unmeasured inline assembly whose address or predicate can't be followed
  asm volatile("ld.global.u64 %0, [%1]; ld.global.u64 %0, [%0];" : "=l"(next) : "l"(data));
  // CHECK: [[#@LINE+1]]: unmeasured inline assembly whose address
  asm volatile("%0 a, b, c;; , ; @; st.u32 [; st.u32 [a], {1" ::"l"(data));
  // CHECK: [[#@LINE+1]]: unmeasured inline assembly whose address
  asm volatile("st.shared.u32 [some_variable], 1;");
  // CHECK: [[#@LINE+1]]: unmeasured inline assembly whose address
  asm volatile("@declared_elsewhere st.global.u32 [%0], 1;" ::"l"(data));
  // CHECK: [[#@LINE+1]]: unmeasured inline assembly whose address
  asm volatile("setp.eq.u32 p, %1, 0; @p add.u64 %0, %0, 8; st.u32 [%0], 1;"
               : "+l"(data)
               : "r"(flag));
  // CHECK: [[#@LINE+1]]: unmeasured inline assembly whose address
  asm volatile("mov.u64 a, %0; { .reg .u64 a; st.u32 [a], 1; }" ::"l"(next));
  // CHECK: [[#@LINE+1]]: unmeasured inline assembly whose address
  asm volatile("setp.eq.u32 p, %1, 0; elect.sync _|p, -1; @p st.u32 [%0], 1;" ::"l"(next),
               "r"(flag));
}
