// A variable is traffic only if neither the back end nor ptxas keeps it in registers.
// RUN: %device_ir %s | %sites | grep 'local load' | FileCheck %s --implicit-check-not=local

struct Table {
  double values[8];
};

extern "C" __global__ void small(const int *in, float *out) {
  float table[16] = {};
  table[in[0]] = 1;
  *out = table[in[1]];
}

// One array that has to be in memory takes the others with it.
extern "C" __global__ void mixed(const int *in, double *out) {
  float narrow[16] = {};
  double wide[4] = {};
  wide[in[0]] = narrow[in[0]] = 1;
  // CHECK: [[#@LINE+1]]: memory local load 4
  out[0] = narrow[in[1]];
  // CHECK: [[#@LINE+1]]: memory local load 8
  out[1] = wide[in[2]];
}

extern "C" __global__ void busy(const int *in, float *out, int count) {
  float small[16] = {};
#pragma unroll 1
  for (int i = 0; i < count; i++)
    // CHECK: [[#@LINE+1]]: memory local load 4
    out[i] = small[in[i]]++;
}

// A parameter that is written has to be copied.
extern "C" __global__ void parameters(Table read, Table written, const int *in, double *out) {
  written.values[in[0]] = read.values[in[1]];
  // CHECK: [[#@LINE+1]]: memory local load 8
  *out = written.values[in[2]];
}
