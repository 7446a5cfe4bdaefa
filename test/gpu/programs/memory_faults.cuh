// Cases that have findings.
#pragma once

#include "memory.cuh"
#include <stdexcept>

inline void late() {
  int *a = fresh(), *b = fresh(); // @late
  work_on(a, 1);
  for (int i = 0; i < 3; i++)
    add<<<1, 2>>>(b, a); // @late_use
  int *c = fresh();
  add<<<1, 2>>>(c, b);
  free_all(a, b, c);
}

inline void long_dead() {
  int *a = fresh(); // @long_dead
  int *b = fresh();
  add<<<1, 2>>>(b, a);
  work_on(a, 1); // @long_dead_use
  work_on(b, 20);
  free_all(a, b);
}

inline void up_front() {
  int *a = fresh();    // @front_a
  int *b = fresh();    // @front_b
  int *c = fresh();    // @front_c
  int *d = fresh();    // @front_d
  add<<<1, 2>>>(b, a); // @front_ab
  add<<<1, 2>>>(c, b); // @front_bc
  add<<<1, 2>>>(d, c); // @front_cd
  free_all(a, b, c, d);
}

inline void early() {
  int *result = fresh(); // @early
  int *scratch = fresh();
  work_on(scratch, 1);
  free_all(scratch);
  work_on(result, 1); // @early_use
  free_all(result);
}

inline void with_scratch(int *to, const int *from, size_t bytes) {
  add<<<1, 2>>>(to, from); // @helper_use
  int *scratch = fresh(bytes);
  add<<<1, 2>>>(to, scratch);
  free_all(scratch);
}

// A free that follows the helper's line each time would break the second call.
inline void in_helper() {
  int *a = fresh(); // @in_helper
  int *b = fresh();
  with_scratch(b, a, mib);
  with_scratch(b, a, 2 * mib);
  free_all(a, b);
}

inline void before_loop() {
  int *result = fresh(); // @before_loop
  int *scratch = fresh();
  work_on(scratch, 1);
  free_all(scratch);
  for (int i = 0; i < 2; i++)
    bump<<<1, 2>>>(result); // @loop_use
  free_all(result);
}

inline void unused() {
  int *spare = fresh(); // @unused
  int *a = fresh();
  work_on(a, 1);
  free_all(spare, a);
}

inline void idle() {
  int *kept = fresh(); // @idle
  work_on(kept, 1);    // @idle_from
  int *other = fresh();
  work_on(other, 8);
  free_all(other);
  work_on(kept, 1);
  free_all(kept);
}

inline void oversized() {
  std::vector<char> host(mib);
  int *a = fresh(4 * mib); // @oversized
  OK(cudaMemcpy(a, host.data(), mib, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(host.data(), a, mib, cudaMemcpyDeviceToHost));
  free_all(a);
}

inline void dead_writes() {
  std::vector<char> host(mib);
  int *a = fresh();
  OK(cudaMemset(a, 0, mib)); // @overwritten
  OK(cudaMemcpy(a, host.data(), mib, cudaMemcpyHostToDevice));
  bump<<<1, 2>>>(a);                        // @last_read
  OK(cudaMemset2D(a, 1024, 0, 1024, 1024)); // @unread
  free_all(a);
}

inline void clear(int *p) {
  OK(cudaMemset(p, 0, mib)); // @clear
}

// Both lines also write what is read.
inline void needed_writes() {
  int *a = fresh();
  clear(a);
  clear(a);
  for (int i = 0; i < 3; i++) {
    work_on(a, 1);
    OK(cudaMemset(a, 1, mib)); // @some_read
    if (i < 2)
      OK(cudaMemset(a, 2, mib));
  }
  work_on(a, 1);
  free_all(a);
}

inline void leak() {
  int *lost = nullptr;
  int *other = nullptr;
  obtain_far(&lost, mib); // @leak
  obtain_far(&other, mib);
  add<<<1, 2>>>(other, lost); // @leak_use
  free_all(other);
}

inline void bad_frees() {
  int *a = fresh();
  work_on(a, 1);
  printf("%s\n", cudaGetErrorName(cudaFree(a + 1))); // @interior
  OK(cudaFree(a));
  printf("%s\n", cudaGetErrorName(cudaFree(a))); // @double
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}

inline int *fresh_or_throw(size_t bytes) {
  if (bytes > mib)
    throw std::length_error("too large");
  return fresh(bytes);
}

// The call that threw must not stay among the callers of what follows.
inline void thrown() {
  try {
    fresh_or_throw(2 * mib);
  } catch (const std::length_error &) {
    puts("caught");
  }
  fresh_or_throw(mib); // @thrown
}

static __global__ void follow(int *const *table) {
  (*table)[end_index()]++;
}

// Nothing says that `a` is not in the table.
inline void doubted() {
  int *a = fresh(); // @doubted
  work_on(a, 1);    // @doubted_use
  int *b = fresh();
  int *table = fresh(sizeof b);
  OK(cudaMemcpy(table, static_cast<void *>(&b), sizeof b, cudaMemcpyHostToDevice));
  follow<<<1, 2>>>(reinterpret_cast<int **>(table));
  free_all(a, b, table);
}

inline void library() {
  int *a = fresh(); // @library
  work_on(a, 1);
  cublasStandIn(a + 5); // @library_use
  int *b = fresh();
  work_on(b, 1);
  free_all(a, b);
}

static __global__ void set(int *p) {
  p[end_index()] = 0;
}

static __global__ void either(int *p, int *other, bool takes_other) {
  (takes_other ? other : p)[end_index()]++;
}

inline int *blank() {
  int *p = fresh();
  set<<<1, 2>>>(p);
  return p;
}

// Arguments alone show none of this.
inline void touched() {
  int *untouched = fresh();     // @untouched
  int *sparse = fresh(4 * mib); // @sparse
  int *unread = blank();        // @blank
  either<<<1, 2>>>(sparse, untouched, false);
  free_all(untouched, sparse, unread);
}
