// An atomic's site says whether ptxas combines its lanes, and whether all warps have one address.
// RUN: %device_ir %s | %sites | grep atomic | FileCheck %s --match-full-lines

struct Counters {
  int *all;
};
__device__ int total;

extern "C" __global__ void atomics(int *counts, float *sum, Counters counters) {
  __shared__ int bins[64];
  // CHECK: atomics [[#@LINE+1]]: memory global atomic 4 combined fixed
  atomicAdd(counts + 1, 1);
  // CHECK: atomics [[#@LINE+1]]: memory global atomic 4 total combined fixed
  atomicMax(&total, static_cast<int>(threadIdx.x));
  // CHECK: atomics [[#@LINE+1]]: memory global atomic 4 combined fixed
  atomicAdd(counters.all, 2);
  // CHECK: atomics [[#@LINE+1]]: memory global atomic 4 combined
  atomicAdd(counts + blockIdx.x, 1);
  // CHECK: atomics [[#@LINE+1]]: memory global atomic 4
  atomicAdd(counts + threadIdx.y, 1);
  // CHECK: atomics [[#@LINE+1]]: memory global atomic 4 fixed
  atomicAdd(sum, 1.0F);
  // CHECK: atomics [[#@LINE+1]]: memory global atomic 4 fixed
  int old = atomicMax(counts, 5);
  // CHECK: atomics [[#@LINE+1]]: memory shared atomic 4 bins combined
  atomicAdd(bins + old, 1);
  // CHECK: atomics [[#@LINE+1]]: memory shared atomic 4 bins
  atomicAdd(bins + old, 2);
}
