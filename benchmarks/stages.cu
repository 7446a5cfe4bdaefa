// A job in stages, for the queue's benchmark. It prints a checksum of all its work.
//
//   stages GIB PREPARE SWEEPS FINISH   PREPARE million steps on the host; SWEEPS passes over two
//                                      buffers of GIB together; then FINISH rounds between the host
//                                      and a small buffer. As written, it frees everything last.
//   stages churn                       prints the microseconds of an allocation with its free
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr unsigned blocks = 4096, threads = 256, digest_words = blocks * threads;
constexpr long steps_per_round = 4000000;

__host__ __device__ unsigned stir(unsigned x) {
  return (x ^ x >> 15) * 2246822519U + 1;
}

static __device__ size_t own_index() {
  return size_t{blockIdx.x} * threads + threadIdx.x;
}

__global__ void fill(unsigned *out, size_t count, unsigned seed) {
  for (size_t i = own_index(); i < count; i += digest_words)
    out[i] = stir(seed + i);
}

__global__ void sweep(unsigned *out, const unsigned *in, size_t count) {
  for (size_t i = own_index(); i < count; i += digest_words)
    out[i] = stir(in[i]) + in[count - 1 - i];
}

__global__ void condense(unsigned *digest, const unsigned *in, size_t count) {
  unsigned sum = 0;
  for (size_t i = own_index(); i < count; i += digest_words)
    sum = stir(sum + in[i]);
  digest[own_index()] = sum;
}

__global__ void refine(unsigned *digest, unsigned by) {
  digest[own_index()] = stir(digest[own_index()] + by);
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    puts(cudaGetErrorName(status));
    exit(1);
  }
}

static unsigned work_on_host(unsigned state, long steps) {
  while (steps--)
    state = stir(state);
  return state;
}

static void churn() {
  constexpr int times = 2000;
  check(cudaFree(nullptr));
  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < times; i++) {
    void *buffer = nullptr;
    check(cudaMalloc(&buffer, 4 << 20));
    check(cudaFree(buffer));
  }
  std::chrono::duration<double, std::micro> all = std::chrono::steady_clock::now() - start;
  printf("%.1f\n", all.count() / times);
}

int main(int count, char **words) {
  if (count == 2 && !strcmp(words[1], "churn")) {
    churn();
    return 0;
  }
  if (count != 5)
    return 2;
  size_t each = (strtoull(words[1], nullptr, 10) << 29) / sizeof(unsigned);
  long sweeps = strtol(words[3], nullptr, 10), rounds = strtol(words[4], nullptr, 10);
  unsigned state = work_on_host(1, 1000000 * strtol(words[2], nullptr, 10));

  unsigned *digest, *field, *scratch;
  check(cudaMalloc(&digest, digest_words * sizeof(unsigned)));
  check(cudaMalloc(&field, each * sizeof(unsigned)));
  check(cudaMalloc(&scratch, each * sizeof(unsigned)));
  fill<<<blocks, threads>>>(field, each, state);
  for (long i = 0; i < sweeps; i += 2) {
    sweep<<<blocks, threads>>>(scratch, field, each);
    sweep<<<blocks, threads>>>(field, scratch, each);
  }
  condense<<<blocks, threads>>>(digest, field, each);

  for (long round = 0; round <= rounds; round++) {
    unsigned word = 0;
    refine<<<blocks, threads>>>(digest, state);
    check(cudaMemcpy(&word, digest + state % digest_words, sizeof word, cudaMemcpyDeviceToHost));
    state = work_on_host(word, steps_per_round);
  }
  check(cudaFree(scratch));
  check(cudaFree(field));
  check(cudaFree(digest));
  printf("checksum %08x\n", state);
}
