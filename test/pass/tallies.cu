// A loop's probes add to registers. Atomic adds come only after the loop, also for a callee's
// sites.
// RUN: %device_ir %s | opt -passes='function(loop-simplify),loop-extract' -S > %t.ll
// RUN: llvm-extract --rfunc='__wt_twin_summed\..*' --rfunc='__wt_callee.*' -S %t.ll -o - \
// RUN:   | FileCheck %s --check-prefix=INSIDE --implicit-check-not=red.global
// RUN: llvm-extract --func=__wt_twin_summed -S %t.ll -o - | FileCheck %s --check-prefix=AFTER

// INSIDE-DAG: define {{.*}}@__wt_callee__Z5fetch
// INSIDE-DAG: define {{.*}}@__wt_twin_summed.
// INSIDE-DAG: llvm.nvvm.shfl.sync
// AFTER-DAG: call {{.*}}@__wt_twin_summed.
// AFTER-DAG: llvm.nvvm.redux.sync.add
// AFTER-DAG: red.global.add.u64

__device__ __noinline__ float fetch(const float *from) {
  return from[threadIdx.x];
}

extern "C" __global__ void summed(const float *in, float *out, int trips) {
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < trips; i++)
    sum += in[i * threadIdx.x] + fetch(in + i);
  *out = sum;
}
