// What the generated statements call, and the generated file's side of elsewhere.h.
#pragma once

#include "calls.cuh"
#include "holders.cuh"
#include <cstdarg>
#include <functional>
#include <memory>
#include <vector>
#include <warptally/early_free.h>

constexpr unsigned i = 0; // The trip, outside any loop.

static bool bit(unsigned number) {
  return inputs >> number & 1;
}

template <class T> static T same(T value) {
  return value;
}
NOINLINE Pair pair_of(u32 *p) {
  return {nullptr, p};
}
NOINLINE Trio trio_of(u32 *p) {
  return {nullptr, 0, nullptr, p};
}
static u32 *through_recursion(u32 *p, int depth) {
  return depth ? through_recursion(p, depth - 1) : p;
}

static u32 *through_mask(u32 *p) {
  return __builtin_align_down(p, sizeof *p);
}

static u32 *through_assembly(u32 *p) {
  asm("" : "+r"(p));
  return p;
}

static u32 *through_exception(u32 *p) {
  try {
    throw Pair{p, nullptr};
  } catch (const Pair &thrown) {
    return thrown.m0;
  }
}

static u32 *through_ellipsis(int first, ...) {
  va_list arguments;
  va_start(arguments, first);
  u32 *p = va_arg(arguments, u32 *);
  va_end(arguments);
  return p;
}

static void copy_bytes(void *to, const void *from, size_t bytes) {
  while (bytes--)
    static_cast<char *>(to)[bytes] = static_cast<const char *>(from)[bytes];
}

static u32 *from_bytes(const char *bytes) {
  u32 *p;
  memcpy(&p, bytes, sizeof p);
  return p;
}

static u32 *from_halves(uintptr_t low, uintptr_t high) {
  return reinterpret_cast<u32 *>(high << 32 | low);
}

template <class Body> NOINLINE void apply(Body body) {
  body();
}

template <class Body> static void apply_elsewhere(Body body) {
  call_elsewhere([](void *context) { (*static_cast<Body *>(context))(); }, &body);
}

template <class Body> static void apply_on_thread(Body body) {
  auto run = [](void *context) -> void * {
    (*static_cast<Body *>(context))();
    CHECK(cudaGetLastError());
    return nullptr;
  };
  pthread_join(start_thread(run, &body), nullptr);
}

u32 *exported;
static u32 *unexported, *behind_export, *announcement;
u32 **const way_behind_export = &behind_export;
static char digits[32];

void call_unexported() {
  look(unexported);
}

void sum_exported(const u32 *p, cudaStream_t stream) {
  sum<<<1, 1, 0, stream>>>(p);
}

void stash_exported(u32 *p, int slot) {
  stash<<<1, 1>>>(p, slot);
}

static u32 *&cached() {
  static u32 *p;
  return p;
}

static void announce(void *p) {
  announcement = static_cast<u32 *>(p);
}

static u32 *announced() {
  CHECK(cudaStreamSynchronize(side));
  return announcement;
}

// Variables that the device reads where they are: a kernel the first, and a graph the second.
alignas(4096) static u32 *registered[512]; // A page of their own.
static u32 **mapped;
static cudaGraphExec_t sum_registered;

void set_up_programs(unsigned *releases) {
  cudaGraph_t graph;
  CHECK(cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped));
  CHECK(cudaHostGetDevicePointer(&mapped, registered, 0));
  begin_capture();
  sum_through<<<1, 1, 0, recorder>>>(mapped + 1);
  CHECK(cudaStreamEndCapture(recorder, &graph));
  CHECK(cudaGraphInstantiate(&sum_registered, graph));
  wt_on_release([](size_t, void *context) { ++*static_cast<unsigned *>(context); }, releases);
}

void begin_run() {
  checksum = 0;
  CHECK(cudaMemcpyToSymbol(total, &checksum, sizeof checksum));
  CHECK(cudaDeviceSynchronize());
}

u32 end_run() {
  u32 on_device;
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaGetLastError()); // Such as a double free whose status was ignored.
  CHECK(cudaMemcpyFromSymbol(&on_device, total, sizeof on_device));
  return checksum + on_device;
}

#define TRY_PROGRAM(name, entry)                                                                   \
  while (next_run(&name::expected))                                                                \
    try {                                                                                          \
      entry();                                                                                     \
    } catch (Failure) {                                                                            \
    }
// The proof follows such a program from main, and knows who can name its static variables.
#define TRY_FROM_MAIN(name) TRY_PROGRAM(name, name::f0)
#define TRY_FROM_ELSEWHERE(name) TRY_PROGRAM(name, ((void (*)())same_elsewhere((void *)name::f0)))
