// Calls, stacks and unruly control flow. The host works out what each should give, with the same
// code.
#include "outcomes.cuh"

#define BOTH __host__ __device__ __noinline__

BOTH int fibonacci(int n) { // NOLINT(misc-no-recursion)
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void recursion(int *cells) {
  cells[threadIdx.x] = fibonacci(static_cast<int>(threadIdx.x % 11));
}

struct record {
  char tag;
  double weight;
  short parts[5];
};

BOTH record shuffled(record given, int by) {
  given.parts[by % 5] = static_cast<short>(given.parts[(by + 1) % 5] - given.tag);
  given.weight *= by;
  return given;
}

BOTH int through_records(int i) {
  record made = shuffled({static_cast<char>(-i), 0.5, {1, 2, 3, 4, 5}}, i);
  if (i % 3)
    made = shuffled(made, i + 2);
  return static_cast<int>(made.weight) + made.parts[i % 5] * 1000;
}

__global__ void by_value(int *cells) {
  cells[threadIdx.x] = through_records(static_cast<int>(threadIdx.x));
}

__device__ int doubled(int x) {
  return 2 * x;
}

__device__ int squared(int x) {
  return x * x;
}

// NOLINTBEGIN(bugprone-dynamic-static-initializers)
__device__ int (*operations[2])(int) = {doubled, squared};
__device__ int primes[4] = {2, 3, 5, 7};
__device__ int *later_primes = primes + 2;
__constant__ int offsets[3] = {100, 200, 300};
// NOLINTEND(bugprone-dynamic-static-initializers)

__global__ void pointers(int *cells) {
  int i = static_cast<int>(threadIdx.x);
  cells[i] = operations[i % 2](i) + later_primes[i % 2] + offsets[i % 3];
}

struct shape {
  __device__ virtual int corners() const { return 0; }
};

struct square : shape {
  __device__ int corners() const override { return 4; }
};

__global__ void make_shapes(int *cells) {
  reinterpret_cast<shape **>(cells + 64)[threadIdx.x] = threadIdx.x % 3 ? new square : new shape;
}

__global__ void virtual_calls(int *cells) {
  shape *made = reinterpret_cast<shape **>(cells + 64)[threadIdx.x];
  cells[threadIdx.x] = made->corners();
  free(made);
}

BOTH void add_to(int *cell, int amount) {
  *cell += amount;
}

__global__ void any_space(int *cells) {
  __shared__ int shared[48];
  unsigned i = threadIdx.x;
  int local[4] = {0};
  shared[i] = 0;
  int *choices[] = {&cells[i], &shared[i], &local[i % 4]};
  add_to(choices[i % 3], 1);
  cells[i] += 10 * shared[i] + 100 * local[i % 4];
}

BOTH int on_the_stack(int count) {
  auto *numbers = static_cast<int *>(__builtin_alloca(count * sizeof(int)));
  for (int i = 0; i < count; i++)
    numbers[i] = i;
  add_to(&numbers[count / 2], count);
  return numbers[count / 2] + numbers[count - 1];
}

__global__ void growing_stack(int *cells) {
  cells[threadIdx.x] = on_the_stack(static_cast<int>(threadIdx.x) + 1);
}

// A loop with two ways in, around a switch that is large enough to become a table.
BOTH int tangle(int i) {
  int state = i;
  int steps = 0;
  if (i % 2)
    goto second;
first:
  state = state * 3 + 1;
second:
  switch (state % 9) {
  case 0:
    state += fibonacci(3);
    break;
  case 1:
    state /= 2;
    break;
  case 2:
    state ^= 21;
    break;
  case 3:
    state %= 17;
    break;
  case 4:
    return state + steps;
  case 5:
    steps += 2;
    break;
  case 7:
    state -= state / 3;
    break;
  default:
    state += 11;
  }
  if (++steps < 5 + i % 7)
    goto first;
  return state;
}

__global__ void tangled(int *cells) {
  cells[threadIdx.x] = tangle(static_cast<int>(threadIdx.x));
}

// The SIMD video intrinsics, on parts that overflow in each direction.
__global__ void word_parts(int *cells) {
  unsigned a = 0x80ff7f01U + cells[64];
  unsigned b = 0xff02017fU;
  const unsigned words[] = {__vadd4(a, b),   __vaddus4(a, b),    __vaddss4(a, b), __vsubss2(a, b),
                            __vsubus4(a, b), __vabsdiffu4(a, b), __vsadu4(a, b),  __vsads2(a, b),
                            __vavgs4(a, b),  __vmaxs4(a, b),     __vminu2(a, b),  __vcmpltu4(a, b),
                            __vsetges4(a, b)};
  cells[threadIdx.x] = static_cast<int>(words[threadIdx.x]);
}

__global__ void speak(const char *text) {
  if (threadIdx.x != 33)
    return;
  int count = printf("%d|%5u|%-4x|%+lld|%c|%hd|%08.3f|%e|%.3s|%10s|%%|%#lo\n", -7, 8U, 255,
                     1LL << 40, 'w', static_cast<short>(-2), 3.14159F, 1e-9, text, "right", 8UL);
  printf("%d arguments\n", count);
}

int main() {
  TRY(recursion, 1, 48, 48, fibonacci(i % 11));
  TRY(by_value, 1, 48, 48, through_records(i));
  TRY(pointers, 1, 48, 48, (i % 2 ? i * i + 7 : 2 * i + 5) + 100 * (i % 3 + 1));
  int *cells = zeroed_cells();
  make_shapes<<<1, 48>>>(cells);
  virtual_calls<<<1, 48>>>(cells);
  judge("virtual_calls", cells, 48, [](int i) { return i % 3 ? 4 : 0; });
  const int by_space[] = {1, 10, 100};
  TRY(any_space, 1, 48, 48, by_space[i % 3]);
  TRY(growing_stack, 1, 48, 48, on_the_stack(i + 1));
  TRY(tangled, 1, 200, 200, tangle(i));
  const unsigned words[] = {0x7f018080, 0xffff8080, 0x80017f7f, 0x81fd7d82, 0x00fd7e00,
                            0x7ffd7e7e, 0x278,      0xfb85,     0xbf014040, 0xff027f7f,
                            0x80ff017f, 0xff0000ff, 0x00000100};
  TRY(word_parts, 1, 13, 13, static_cast<int>(words[i]));
  OK(cudaMemcpy(cells, "abcdef", sizeof "abcdef", cudaMemcpyHostToDevice));
  speak<<<1, 64>>>(reinterpret_cast<char *>(cells));
  OK(cudaDeviceSynchronize());
  OK(cudaFree(cells));
}
