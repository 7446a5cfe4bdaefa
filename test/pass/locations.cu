// A site keeps its inlined-at chain, and only the user's files are embedded.
// RUN: %device_ir %s > %t.ll
// RUN: cat %t.ll | %tables | jq -r '.code | . as {$files, $functions} | .sites[0].chain[] \
// RUN:   | "\($functions[.[3]]) \(.[1]) user=\($files[.[0]].user) embedded=\($files[.[0]] | has("source"))"' \
// RUN:   | FileCheck %s
// RUN: grep -c '^@__wt_source_.*__forceinline__ void bump' %t.ll | grep -x 1

// CHECK: __iAtomicAdd {{[0-9]+}} user=false embedded=false
// CHECK-NEXT: atomicAdd {{[0-9]+}} user=false embedded=false
__device__ __forceinline__ void bump(int *counter) {
  // CHECK-NEXT: bump [[#@LINE+1]] user=true embedded=true
  atomicAdd(counter, 1);
}

__global__ void outer(int *counters) {
  // CHECK-NEXT: outer [[#@LINE+1]] user=true embedded=true
  bump(counters + threadIdx.x);
}
