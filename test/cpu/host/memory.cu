// Where allocations lie, what they cost, and the options about them.
// RUN: %plain_cc %s -o %t
// RUN: %preload %t 2>&1 | FileCheck %s --check-prefixes=CHECK,USUAL --implicit-check-not=warptally
// RUN: %preload WARPTALLY_CPU_REUSE=now WARPTALLY_CPU_MEMORY=3GiB %t brief \
// RUN:   | FileCheck %s --check-prefix=OTHER
// RUN: (ulimit -v 2000000; %preload %t) | FileCheck %s

// RUN: %preload WARPTALLY_CPU_REUSE=soon WARPTALLY_CPU_QUEUE=lazy WARPTALLY_CPU_THREADS=0 \
// RUN:   WARPTALLY_CPU_MEMORY=3Q %t brief 2>&1 | FileCheck %s --check-prefixes=BAD,USUAL
// BAD: warning: WARPTALLY_CPU_QUEUE is 'lazy', which is ignored; set it to eager or deferred
// BAD: warning: WARPTALLY_CPU_REUSE is 'soon', which is ignored; set it to never or now
// BAD: warning: WARPTALLY_CPU_THREADS is '0', which is ignored; set it to a whole number
// BAD: warning: WARPTALLY_CPU_MEMORY is '3Q', which is ignored; set it to a size

// It does nothing in a process that makes no CUDA call.
// RUN: %preload WARPTALLY_CPU_REUSE=soon sh -c true 2>&1 | count 0

#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>

static char *touched(size_t bytes) {
  char *data = nullptr;
  if (cudaMalloc(&data, bytes) || cudaMemset(data, 1, bytes < 64 ? bytes : 64))
    exit(1);
  return data;
}

static long peak_mebibytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss >> 10;
}

int main(int argc, char **) {
  // USUAL: same address: 0
  // OTHER: same address: 1
  char *first = touched(1000);
  cudaFree(first);
  char *second = touched(1000);
  printf("same address: %d\n", first == second);

  // USUAL: 81920 MiB, 81920 free
  // OTHER: 3072 MiB, 3072 free
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  cudaFree(second);
  cudaMemGetInfo(&free_bytes, &total_bytes);
  printf("%zu MiB, %zu free\n", total_bytes >> 20, free_bytes >> 20);
  if (argc > 1)
    return 0;

  // CHECK: more than there is: cudaErrorMemoryAllocation
  printf("more than there is: %s\n", cudaGetErrorName(cudaMalloc(&first, total_bytes + 1)));

  // CHECK: far apart: 1
  first = touched(4);
  printf("far apart: %d\n", labs(touched(4) - first) > 32768);

  // What lies beside an allocation is not taken for the host's memory.
  // CHECK: past the end: cudaErrorInvalidValue
  char byte = 0;
  printf("past the end: %s\n",
         cudaGetErrorName(cudaMemcpy(&byte, first + 4, 1, cudaMemcpyDefault)));

  // CHECK: frees give back: 1
  long before = peak_mebibytes();
  for (int i = 0; i < 100; i++)
    cudaFree(touched(500 << 20));
  for (int i = 0; i < 400000; i++) {
    char *data = i % 8 ? nullptr : touched(8000);
    if (!data && cudaMalloc(&data, 8000))
      return 1;
    cudaFree(data);
  }
  printf("frees give back: %d\n", peak_mebibytes() - before < 12);

  // CHECK: small ones share pages: 1
  before = peak_mebibytes();
  for (int i = 0; i < 20000; i++)
    touched(16);
  printf("small ones share pages: %d\n", peak_mebibytes() - before < 30);
}
