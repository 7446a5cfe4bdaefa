// The kernels of all generated programs. Each `sum` adds one word to the checksum, and each `stash`
// keeps its argument for a later kernel.
#pragma once

#include "elsewhere.h"

__device__ u32 total;
__device__ u32 *stashed[8];

static __device__ void add(const u32 *p) {
  atomicAdd(&total, scramble(*p));
}
static __device__ __noinline__ void add_field(const Trio &trio) {
  add(trio.m1);
}
static __device__ __noinline__ void put(u32 *p, int slot) {
  stashed[slot] = p;
}

__global__ void fill(u32 *p, u32 byte) {
  p[threadIdx.x] = repeated(byte);
}
__global__ void mix(u32 *to, const u32 *from) {
  *to = mixed(*to, *from);
}
__global__ void mix_fields(Pair pair) {
  *pair.m0 = mixed(*pair.m0, *pair.m1);
}

__global__ void sum(const u32 *p) {
  add(p);
}
__global__ void sum_m0(Trio trio) {
  add(trio.m0);
}
__global__ void sum_m1(Trio trio) {
  add(trio.m1);
}
__global__ void sum_m2(Trio trio) {
  add(trio.m2);
}
__global__ void sum_of_row(Row row, int index) {
  add(row.at[index]);
}
__global__ void sum_by_callee(Trio trio) {
  add_field(trio);
}
__global__ void sum_integer(uintptr_t address) {
  add(reinterpret_cast<u32 *>(address));
}
__global__ void sum_through(u32 *const *cell) {
  add(*cell);
}
__global__ void sum_stashed(int slot) {
  add(stashed[slot]);
}

__global__ void sum_by_assembly(const u32 *p) {
  u32 word;
  asm("ld.u32 %0, [%1];" : "=r"(word) : "l"(p));
  add(&word);
}

__global__ void store(u32 **cell, u32 *p) {
  *cell = p;
}
__global__ void stash(u32 *p, int slot) {
  stashed[slot] = p;
}
__global__ void stash_field(Trio trio) {
  stashed[trio.number] = trio.m2;
}
__global__ void stash_by_callee(u32 *p, int slot) {
  put(p, slot);
}
__global__ void stash_from_row(Row row, int index, int slot) {
  stashed[slot] = row.at[index];
}

__global__ void stash_disguised(u32 *p, int slot, uintptr_t mask) {
  uintptr_t address = reinterpret_cast<uintptr_t>(p) ^ mask;
  memcpy(&stashed[slot], &address, sizeof address);
}

__global__ void stash_atomically(u32 *p, int slot) {
  atomicExch(reinterpret_cast<unsigned long long *>(&stashed[slot]),
             reinterpret_cast<uintptr_t>(p));
}

// A release that waited for this kernel would hang. It spoils the checksum after some seconds.
__global__ void await_host(const volatile u32 *flag) {
  for (long long start = clock64(); !*flag; __nanosleep(1000))
    if (clock64() - start > 10'000'000'000) {
      total++;
      return;
    }
}
