// Runs kernels that work on a zeroed array of integers, and judges what they leave there.
#pragma once

#include "check.cuh"

constexpr int cell_count = 1 << 16;

inline int *zeroed_cells() {
  static int *cells = nullptr;
  if (!cells)
    OK(cudaMalloc(&cells, cell_count * sizeof(int)));
  OK(cudaMemset(cells, 0, cell_count * sizeof(int)));
  return cells;
}

// Prints "NAME ok" if each of the first `count` cells is what `expected` gives for its index.
template <typename Expected>
void judge(const char *name, const int *cells, int count, Expected expected) {
  std::vector<int> host(count);
  OK(cudaGetLastError());
  OK(cudaMemcpy(host.data(), cells, count * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0; i < count; i++) {
    if (host[i] != expected(i)) {
      printf("%s: cell %d is %d, not %d\n", name, i, host[i], static_cast<int>(expected(i)));
      return;
    }
  }
  printf("%s ok\n", name);
  fflush(stdout); // The next kernel may hang.
}

#define TRY(kernel, blocks, threads, count, ...)                                                   \
  do {                                                                                             \
    int *cells = zeroed_cells();                                                                   \
    kernel<<<blocks, threads>>>(cells);                                                            \
    judge(#kernel, cells, count, [&]([[maybe_unused]] int i) { return __VA_ARGS__; });             \
  } while (false)
