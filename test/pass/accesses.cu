// Each access has its space, operation and the width that the back end will give it.
// RUN: %device_ir %s | %sites | FileCheck %s --implicit-check-not=memory

struct Arguments {
  float *out;
  int offsets[4];
};

extern "C" __global__ void spaces(const float *in, int *total) {
  __shared__ float tile[64];
  // CHECK: spaces [[#@LINE+2]]: memory global load 4
  // CHECK: spaces [[#@LINE+1]]: memory shared store 4 tile
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  // CHECK: spaces [[#@LINE+2]]: memory shared load 4 tile
  // CHECK: spaces [[#@LINE+1]]: memory global atomic 4
  atomicAdd(total, static_cast<int>(tile[threadIdx.x ^ 1]));
}

extern "C" __global__ void wide(const float4 *in, float *out) {
  // CHECK: wide [[#@LINE+1]]: memory global load 16
  float4 value = in[threadIdx.x];
  // CHECK: wide [[#@LINE+1]]: memory global store 4
  out[threadIdx.x] = value.x + value.y + value.z + value.w;
}

// Reading a parameter is no traffic, and a pointer inside one is global.
extern "C" __global__ void by_value(Arguments arguments) {
  // CHECK: by_value [[#@LINE+1]]: memory global store 4
  arguments.out[arguments.offsets[threadIdx.x % 4]] = 0;
}

// A pointer from memory may point anywhere, so the twin finds out as it runs.
extern "C" __global__ void generic(double **pointers) {
  // CHECK: generic [[#@LINE+1]]: memory global load 8
  double *pointer = pointers[0];
  // CHECK: generic [[#@LINE+3]]: memory global store 8
  // CHECK: generic [[#@LINE+2]]: memory shared store 8
  // CHECK: generic [[#@LINE+1]]: unmeasured pointer to memory of another block
  pointer[threadIdx.x] = 0;
}
