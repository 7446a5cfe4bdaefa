// An indirect call is one branch at its line, to clones of the functions that it may reach.
// RUN: %device_ir -fgpu-rdc %s > %t.ll
// RUN: cat %t.ll | %sites > %t.sites
// RUN: grep -E '^(by_slot|by_value)' %t.sites \
// RUN:   | FileCheck %s --implicit-check-not=branch --implicit-check-not='global store'

// Code grows only so far: by 64 targets a call, and by none that is very large.
// RUN: grep -c '^define.*__wt_callee_.*numbered' %t.ll | FileCheck %s --check-prefix=MANY
// RUN: not grep '^define.*__wt_callee_huge' %t.ll
// MANY: {{^64$}}

struct Shape {
  // CHECK-DAG: by_slot [[#@LINE+1]]: memory global store
  __device__ virtual void grow(int *out) { *out = 1; }
  __device__ virtual void shrink(int *out) { *out = 2; }
};

__device__ Shape *make_shape() {
  return new Shape;
}

extern "C" __global__ void by_slot(Shape *shape, int *out) {
  // CHECK-DAG: by_slot [[#@LINE+2]]: branch
  // CHECK-DAG: by_slot [[#@LINE+1]]: unmeasured indirect call to a function of another file
  shape->grow(out);
}

struct Words {
  int of[4];
};

__device__ long takes_words(Words words, int *out) {
  // CHECK-DAG: by_value [[#@LINE+1]]: memory global store
  return *out = words.of[1];
}

// To LLVM, this has the same type.
__device__ long takes_pointer(const int *in, int *out) {
  return *out = *in;
}

template <int Number> __device__ int numbered(int value) {
  return value + Number;
}

extern "C" __device__ int huge(volatile int *cell) {
#pragma unroll
  for (int i = 0; i < 4000; i++)
    *cell = i;
  return 0;
}

template <int Count> __device__ void list(void **out) {
  out[Count] = reinterpret_cast<void *>(numbered<Count>);
  if constexpr (Count > 1)
    list<Count - 1>(out);
}

__device__ void take_addresses(void **out) {
  out[-1] = reinterpret_cast<void *>(takes_words);
  out[-2] = reinterpret_cast<void *>(takes_pointer);
  out[-3] = reinterpret_cast<void *>(huge);
  list<70>(out);
}

extern "C" __global__ void by_value(long (*call)(Words, int *), int *out) {
  // CHECK-DAG: by_value [[#@LINE+1]]: branch
  call({{1, 2, 3, 4}}, out);
}

extern "C" __global__ void many(int (*small)(int), int (*large)(volatile int *), int *out) {
  *out = small(1) + large(out);
}
