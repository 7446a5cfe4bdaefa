// An access that the optimiser hoists or merges loses its line, and takes that of a relative.
// RUN: %device_ir %s | %sites | grep memory | FileCheck %s

extern "C" __global__ void kept_in_register(float *__restrict__ sums, const float *terms, int n) {
  int step = 0;
  do {
    // CHECK-DAG: kept_in_register [[#@LINE+1]]: memory global load
    float term = terms[step];
    term *= term;
    // CHECK-DAG: kept_in_register [[#@LINE+2]]: memory global load
    // CHECK-DAG: kept_in_register [[#@LINE+1]]: memory global store
    sums[threadIdx.x] += term;
  } while (++step < n);
}

extern "C" __global__ void merged_arms(float *all, const int *places, float cost, int row) {
  float *sums = all + 64 * threadIdx.y;
  if (cost < static_cast<float>(threadIdx.x)) {
    all[1] = 1;
    sums[row] += cost;
  } else {
    // CHECK-DAG: merged_arms [[#@LINE+3]]: memory global load
    // CHECK-DAG: merged_arms [[#@LINE+2]]: memory global load
    // CHECK-DAG: merged_arms [[#@LINE+1]]: memory global store
    sums[places[threadIdx.x]] += 2 * cost;
  }
}
