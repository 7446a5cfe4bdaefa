// CUB's radix sort leaves ptxas few predicates, and its twin must compile all the same.
// RUN: %cpu_cc -O3 -std=c++17 --cuda-device-only -c %s -o %t.cubin
// RUN: llvm-nm %t.cubin | FileCheck %s
// CHECK: __wt_twin_{{.*}}Onesweep

#include <cub/device/device_radix_sort.cuh>

cudaError_t sort(size_t bytes, cub::DoubleBuffer<unsigned> keys, cub::DoubleBuffer<int> values) {
  return cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, values, 1 << 24);
}
