// The fake device holds 32 blocks of a kernel, and 16 of a twin. Where blocks may wait for one
// another, the twin runs only if that makes no difference.
// RUN: %fake_cc -O3 %s -o %t
// RUN: (%fake FAKE_CUDA=log warptally run --exact --quiet -o %t.profile -- %t && %report %t.profile) \
// RUN:   | FileCheck %s

// Loading code may wait for a running kernel, so a call that loads a kernel loads its twin too.
// RUN: %fake FAKE_CUDA=log,loads WARPTALLY_OUTPUT=%t.profile %t | FileCheck %s --check-prefix=LOAD
// LOAD: load __wt_twin_ordinary
// LOAD-NEXT: load __wt_twin_calls_unseen
// LOAD: launch __wt_twin_waits

extern "C" __global__ void waits(const volatile int *flag) {
  while (!*flag) {
  }
}

extern "C" __global__ void calls_unseen(float (*function)(char), float *out) {
  *out = function(1);
}

extern "C" __global__ void ordinary(int *out) {
  *out = 1;
}

int main() {
  int resident = 0;
  cudaFuncSetAttribute(ordinary, cudaFuncAttributeMaxDynamicSharedMemorySize, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, calls_unseen, 32, 0);
  for (int blocks : {16, 17, 33}) {
    waits<<<blocks, 32>>>(nullptr);
    calls_unseen<<<blocks, 32>>>(nullptr, nullptr);
    ordinary<<<blocks, 32>>>(nullptr);
  }
}

// CHECK: launch __wt_twin_waits
// CHECK-NEXT: launch __wt_twin_calls_unseen
// CHECK-NEXT: launch __wt_twin_ordinary
// CHECK-NEXT: launch waits
// CHECK-NEXT: launch calls_unseen
// CHECK-NEXT: launch __wt_twin_ordinary
// CHECK-NEXT: launch waits
// CHECK-NEXT: launch __wt_twin_calls_unseen
// CHECK-NEXT: launch __wt_twin_ordinary
// CHECK: Not measured:
// CHECK-DAG: waits, 2 launches: its blocks may wait for one another
// CHECK-DAG: calls_unseen, 1 launch: its blocks may wait for one another
