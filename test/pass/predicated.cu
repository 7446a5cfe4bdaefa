// A short `if` or `?:` of the user's that lost its branch is a predicated site. Other selects are
// not.
// RUN: %device_ir %s > %t.ll
// RUN: cat %t.ll | %sites | grep predicated | FileCheck %s --implicit-check-not=predicated
// RUN: llvm-extract --func=idioms -S %t.ll -o - | FileCheck %s --check-prefix=SELECTS
// RUN: llvm-extract --func=invented -S %t.ll -o - | FileCheck %s --check-prefix=SELECTS
// SELECTS: = select

extern "C" __global__ void written(const float *in, float *out, int *count) {
  float a = in[threadIdx.x];
  float b = in[threadIdx.x + 64];
  // One condition is one site, however many values it chooses.
  // CHECK: written [[#@LINE+1]]: predicated
  if (threadIdx.x % 2) {
    a += 1;
    b *= 3;
  }
  // CHECK: written [[#@LINE+1]]: predicated
  out[0] = a > 5 ? b : 2.5F;
  // CHECK: written [[#@LINE+1]]: predicated
  if (a > 1 && b < 2)
    b = 7;
  bool is_large = b > 100;
  // CHECK: written [[#@LINE+1]]: predicated
  if (is_large)
    a = 0.25F;
  int found = count[1];
  // CHECK: written [[#@LINE+1]]: predicated
  if (a > b + 9)
    found++;
  out[threadIdx.x + 1] = a + b;
  count[0] = found;
}

extern "C" __global__ void idioms(const float *in, float *out, int *words) {
  float a = in[threadIdx.x];
  float b = in[threadIdx.x + 64];
  out[0] = a < b ? a : b;
  out[1] = a > 0 ? a : 0;
  out[2] = b < 0 ? -b : b;
  if (a > 3) // NOLINT(readability-use-std-min-max)
    a = 3;
  out[3] = a;
  out[4] = powf(a, b); // The library's code is full of selects.
  int word = words[threadIdx.x];
  words[0] = word < 0 ? -word : word;
  words[1] = word > 9 ? 9 : word;
  words[2] = word > 4 && b > 1;
}

// The number of trips, and of those left over by unrolling, is computed with selects.
extern "C" __global__ void invented(float *data, unsigned first, unsigned end) {
  float sum = 0;
#pragma unroll 4
  for (unsigned i = first + threadIdx.x; i < end; i += 3)
    sum += data[i];
  int trips = 0;
  for (int i = static_cast<int>(first); i < static_cast<int>(end); i++)
    trips += 5;
  data[trips] = sum;
}
