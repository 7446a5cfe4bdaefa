// Where buffers die, and why others are refused, whatever the level of optimisation.
// RUN: %clang %plugin -mllvm -warptally-early-free -mllvm -warptally-no-counters -O3 \
// RUN:   -Xarch_host -O0 -gline-tables-only -Rpass=warptally -Rpass-missed=warptally \
// RUN:   -fno-caret-diagnostics -fno-show-column -c %s -o %t.o 2>&1 \
// RUN:   | sed -E 's|[^ ]*early-free.cu:||g' | FileCheck %s --implicit-check-not=remark
// RUN: nm %t.o | FileCheck %s --check-prefix=ALONE --implicit-check-not=wt_launch \
// RUN:   --implicit-check-not=_0__Z7borrows
// ALONE: __wt_borrows_0_0__Z7borrowsPiS_S_
// ALONE: U wt_early_hint

#include <cstdio>
#include <memory>
#include <vector>

constexpr size_t bytes = 1024;
struct pair_of {
  int *first, *second;
};
__device__ int *kept;

__global__ void touch(int *p) {
  p[threadIdx.x] += (uintptr_t)p % 16 == 0;
}
__global__ void touch_first(pair_of both) {
  *both.first = 1;
}
__global__ void touch_in_ptx(int *p) {
  asm volatile("st.global.u32 [%0+4], 1;" : : "l"(p));
}
__global__ void keep_second(pair_of both) {
  kept = both.second + *both.first;
}
__global__ void keep_in_ptx(int **to, int *p) {
  asm volatile("st.global.u64 [%0], %1;" : : "l"(to), "l"(p));
}
__global__ void touch_kept() {
  *kept = 1;
}
__global__ void far_kernel(int *p);
void far(void *);
void work();
extern "C" int cublasSscal_v2(void *, int, const float *, float *, int);

void arrays(int n) {
  struct {
    int count, *each[3], *last;
  } all = {n};
  for (int i = 0; i < 3; i++)
    // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after the loop at [[#@LINE+4]] [
    cudaMalloc(&all.each[i], bytes);
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+5]] [
  cudaMalloc(&all.last, bytes);
  for (int i = 0; i < all.count; i++)
    touch<<<1, 1>>>(all.each[i % 3] + 1);
  work();
  touch_in_ptx<<<1, 1>>>(all.last);
  work();
}

void swapped(int n) {
  int *from, *to;
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+6]] [
  cudaMalloc(&from, bytes);
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+4]] [
  cudaMalloc(&to, bytes);
  for (; n; n--)
    std::swap(from, to);
  cudaMemset(from, 0, bytes);
  work();
}

// Each trip needs the buffer of the one before.
void previous_trip(int n) {
  int *previous = nullptr;
  // CHECK-DAG: [[#@LINE+3]]: remark: buffer freed early after the loop at [[#@LINE+1]] [
  for (; n; n--) {
    int *current;
    cudaMalloc(&current, bytes);
    touch<<<1, 1>>>(previous);
    work();
    previous = current;
  }
  work();
}

void same_trip(int n) {
  for (; n; n--) {
    int *current;
    // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+2]] [
    cudaMalloc(&current, bytes);
    touch<<<1, 1>>>(current);
    work();
    cudaFree(current);
  }
}

void containers(int n) {
  std::vector<int *> list;
  int *raw;
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+6]] [
  cudaMalloc(&raw, bytes);
  list.push_back(raw);
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+5]] [
  cudaMalloc(&raw, bytes);
  std::unique_ptr<int, decltype(&cudaFree)> owner(raw, cudaFree);
  cudaMemset(list[list.size() - n], 0, bytes);
  work();
  cudaMemset(owner.get(), 0, bytes);
  work();
}

void in_library(void *handle) {
  float *vector, half = 0.5;
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+2]] [
  cudaMalloc(&vector, bytes);
  cublasSscal_v2(handle, 1, &half, vector, 1);
  work();
}

void caught() {
  int *p;
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+4]] or [[#@LINE+6]] [
  cudaMalloc(&p, bytes);
  try {
    cudaMemset(p, 0, bytes);
    work();
  } catch (...) {
    cudaMemset(p, 1, bytes);
  }
  work();
}

void members() {
  pair_of both;
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+4]] [
  cudaMalloc(&both.first, bytes);
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer not freed early: kernel keep_second may keep its address, at [[#@LINE+2]] [
  cudaMalloc(&both.second, bytes);
  keep_second<<<1, 1>>>(both);
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+1]] [
  cudaMalloc(&both.second, bytes);
  both.first = nullptr;
  touch_first<<<1, 1>>>(both);
}

int *open_global;

void borrows(int *used, int *stored, int *freed) {
  touch<<<1, 1>>>(used);
  open_global = stored;
  cudaFree(freed);
}

struct span {
  int *start;
  size_t length;
};

static span new_span(size_t length) {
  span made = {nullptr, length};
  cudaMalloc(&made.start, length);
  return made;
}

void by_value() {
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer from [[#@LINE-5]] freed early after [[#@LINE+2]] [
  span whole = new_span(bytes);
  cudaMemset(whole.start, 0, whole.length);
  work();
}

// Each of these leads back to a buffer after what seems to be its last use.
void disguises(int n, char *text) {
  struct {
    int *each[3], count;
  } stack = {};
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+3]] [
  cudaMalloc(&stack.each[2], bytes);
  work();
  cudaMemset((&stack.each[n])[-1], 0, bytes);
  int *printed, *near;
  sprintf(text, "%p", (void *)&printed);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: its address is stored where other code can reach it
  cudaMalloc(&printed, bytes);
  *text = (uintptr_t)&near - (uintptr_t)&n;
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: its address is stored where other code can reach it
  cudaMalloc(&near, bytes);
}

// A freed pointer may not share its address with a buffer that was allocated before the free.
void after_free() {
  int *compared, *twice, *other;
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer needs no early free
  cudaMalloc(&compared, bytes);
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer needs no early free
  cudaMalloc(&twice, bytes);
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer needs no early free
  cudaMalloc(&other, bytes);
  cudaFree(compared), cudaFree(twice), cudaFree(twice);
  if (other != compared)
    cudaFree(other);
  else
    abort();
}

void records(int n) {
  std::vector<span> list;
  // CHECK-DAG: [[#@LINE+2]]: remark: buffer from {{[0-9]+}} freed early after [[#@LINE+3]] [
  while (n--)
    list.push_back(new_span(bytes));
  cudaMemset(list.back().start, 0, list.back().length);
  work();
}

// Another file may have registered the variable with CUDA.
void within_reach(cudaGraphExec_t graph) {
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: it is in a global variable that cudaGraphLaunch may read
  cudaMalloc(&open_global, bytes), cudaGraphLaunch(graph, nullptr), cudaFree(open_global);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: it is in a global variable that touch_kept may read
  cudaMalloc(&open_global, bytes), touch_kept<<<1, 1>>>(), cudaFree(open_global);
  static int *named;
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+1]] [
  cudaMalloc(&named, bytes), touch_kept<<<1, 1>>>(), cudaFree(named);
}

int *escapes(int **table, int **out) {
  int *p, *q;
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: kernel keep_in_ptx may keep its address, at [[#@LINE+1]] [
  cudaMalloc(&p, bytes), keep_in_ptx<<<1, 1>>>(table, p);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: it, or what holds it, is handed to cudaIpcGetMemHandle, which the compiler cannot follow
  cudaMalloc(&p, bytes), cudaIpcGetMemHandle(nullptr, p);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: memory that holds its address is copied by cudaMemcpy, at
  cudaMalloc(&p, bytes), cudaMemcpy((void *)table, (void *)&p, sizeof p, cudaMemcpyDefault);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}, given that another file built with --early-free only borrows it in far and far_kernel [
  cudaMalloc(&p, bytes), far(p + 1), far_kernel<<<1, 1>>>(p);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: its address is used as a number or as bytes
  cudaMalloc(&p, bytes), cudaMemset((void *)table, 0, p - *table);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: its address is used as a number or as bytes
  cudaMalloc(&p, bytes), cudaMemset((void *)table, ((char *)&p)[3], 1);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: its address is stored where other code can reach it
  cudaMalloc(out, bytes);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: it is in a global variable that work may read
  cudaMalloc(&open_global, bytes), work();
  far((void *)&q);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: its address is stored where other code can reach it
  cudaMalloc(&q, bytes);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: nothing that takes time follows its last use
  cudaMalloc(&p, bytes), touch<<<1, 1>>>(p), cudaFree(p);
  // CHECK-DAG: [[#@LINE+1]]: remark: {{.*}}: other code can still reach it after [[#@LINE+2]] [
  cudaMalloc(&p, bytes);
  return p;
}

// No other file can name this one, and no function that another file can call does.
static int *own_global;

int main() {
  // CHECK-DAG: [[#@LINE+1]]: remark: buffer freed early after [[#@LINE+3]] [
  cudaMalloc(&own_global, bytes);
  work();
  touch<<<1, 1>>>(own_global);
  work();
}
