// Indirect calls, calls into another file and child kernels; calls.test holds the answers. Each
// kernel runs once, as one block of 64 threads.
#include "check.cuh"

#define LANE (threadIdx.x % 32)

using reader = float (*)(const float *);

__device__ float far_product(const float *from);
__device__ float far_reader(const float *from);

__device__ float dense(const float *from) {
  return from[threadIdx.x]; // @dense
}

__device__ float sparse(const float *from) {
  return from[8 * threadIdx.x]; // @sparse
}

__device__ float laborious(const float *from) {
  float value = *from;
#pragma unroll 1
  for (int i = 0; i < 50; i++)
    value = value * 0.5F + 1;
  return value;
}

// NOLINTBEGIN(bugprone-dynamic-static-initializers)
__constant__ reader readers[3] = {dense, sparse, laborious};
__device__ reader for_the_host = far_reader;
// NOLINTEND(bugprone-dynamic-static-initializers)

// A warp goes one way, then three ways twice. The product is fused across the call.
__global__ void table(float *data, int trips) {
  float sum = data[threadIdx.x];
#pragma unroll 1
  for (int i = 0; i < trips; i++) {
    float product = sum * data[64 + threadIdx.x];
    sum = product + readers[LANE / 8 * i % 3](data + 1024); // @table
  }
  data[threadIdx.x] = sum;
}

__global__ void passed(float *data, reader read) {
  data[threadIdx.x] = read(data + 1024); // @passed
}

struct weights {
  float of[3];
};

struct node {
  __device__ virtual float value(const float *from, weights by) const {
    return from[threadIdx.x] * by.of[LANE % 3]; // @leaf
  }
};

struct wrapper : node {
  reader inner = dense;
  __device__ float value(const float *from, weights by) const override {
    return inner(from + 64) + by.of[0];
  }
};

// One indirect call inside another.
__global__ void objects(float *data) {
  node leaf;
  wrapper outer;
  const node *volatile nodes[] = {&leaf, &outer};
  data[threadIdx.x] = nodes[LANE % 2]->value(data + 1024, {{1, 2, data[2000]}}); // @virtual
}

// NOLINTNEXTLINE(misc-no-recursion)
__device__ __noinline__ float descend(const volatile float *above, int depth) {
  volatile float own[16];
  for (volatile float &each : own)
    each = above[depth % 2] + 1;
  return depth ? descend(own, depth - 1) + own[depth] : 0;
}

// Its frames fill nearly all of the default stack.
__global__ void deep(float *data, int depth) {
  data[threadIdx.x] = descend(data + 1024, depth); // @deep
}

__device__ void stay(bool) {}

__device__ void leave_if(bool is_done) {
  if (is_done)
    asm volatile("exit;");
}

__device__ void (*endings[2])(bool) = {stay,
                                       leave_if}; // NOLINT(bugprone-dynamic-static-initializers)

// Lane n leaves the kernel on trip n / 8, and its counts are not lost.
__global__ void leaves(float *data, int trips) {
#pragma unroll 1
  for (int i = 0; i < trips; i++) {
    data[64 * i + threadIdx.x] = static_cast<float>(i); // @leaves
    endings[trips > 1](LANE / 8 == i);                  // @ending
  }
}

// The linker inlines the first call, and fuses its product with the sum.
__global__ void across(float *data) {
  data[threadIdx.x] += far_product(data + 1024);
  data[64 + threadIdx.x] = far_reader(data + 1024);
}

__global__ void child(float *data) {
  data[threadIdx.x] += 1; // @child
}

#ifdef __CUDACC_RDC__
__global__ void parent(float *data) {
  data[64 + threadIdx.x] = 5; // @parent
  if (threadIdx.x == 0)
    child<<<1, 64>>>(data); // @launch
}
#endif

int main(int argc, char **) {
  float *data = new_buffer();
  if (argc > 1) {
#ifdef __CUDACC_RDC__
    parent<<<1, 64>>>(data);
#endif
    child<<<1, 64>>>(data);
    finish(data);
    return 0;
  }
  reader read = nullptr;
  OK(cudaMemcpyFromSymbol(static_cast<void *>(&read), for_the_host, sizeof read));
  table<<<1, 64>>>(data, 3);
  passed<<<1, 64>>>(data + 2048, read);
  objects<<<1, 64>>>(data + 4096);
  deep<<<1, 64>>>(data + 6144, 11);
  leaves<<<1, 64>>>(data + 8192, 10);
  across<<<1, 64>>>(data + 10240);
  finish(data);
}
