// Runs the generated programs, or the one with the given seed, and compares each with its model.
// `--exact-memory` says that cudaMemGetInfo tells of every buffer, as on the CPU executor; then a
// program must not be left with more than it leaks.
#include "elsewhere.h"

#include <stdbool.h>
#include <string.h>

unsigned seed, inputs;
u32 checksum;
cudaStream_t side, recorder;
cudaEvent_t event;
u32 **table, *spare;
u32 *landing, *is_unblocked;

static long long free_bytes(void) {
  size_t available = 0;
  size_t all = 0;
  CHECK(cudaMemGetInfo(&available, &all));
  return (long long)available;
}

// Gives what a buffer takes of the device's memory.
static long long set_up(void) {
  CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&recorder, cudaStreamNonBlocking));
  CHECK(cudaEventCreate(&event));
  CHECK(cudaMallocHost((void **)&landing, sizeof *landing));
  CHECK(cudaMallocHost((void **)&is_unblocked, sizeof *is_unblocked));
  CHECK(cudaMalloc((void **)&table, 4 * sizeof *table));
  long long before = free_bytes();
  spare = obtain_elsewhere();
  return before - free_bytes();
}

static bool is_right(const struct trial *trial, long long buffer_bytes) {
  long long before = free_bytes();
  seed = trial->seed;
  for (unsigned run = 0; run < RUNS; run++) {
    inputs = trial->inputs[run];
    u32 result = run_program(trial->program);
    if (result != trial->outcome.checksums[run]) {
      printf("seed %u is wrong: run %u has the checksum %#x\n", seed, run, result);
      return false;
    }
  }
  long long held = buffer_bytes ? (before - free_bytes()) / buffer_bytes : 0;
  if (held > trial->outcome.leaks)
    printf("seed %u is wrong: %lld buffers are left\n", seed, held);
  return held <= trial->outcome.leaks;
}

int main(int argc, char **argv) {
  static unsigned releases;
  unsigned programs = 0;
  unsigned wrong = 0;
  unsigned allocations = 0;
  bool has_exact_memory = argc > 1 && !strcmp(argv[1], "--exact-memory");
  const char *only = argv[1 + has_exact_memory];
  long long buffer_bytes = set_up();
  count_releases(&releases);
  for (const struct trial *const *trial = trials; *trial; trial++) {
    if (only && strtoul(only, NULL, 10) != (*trial)->seed)
      continue;
    programs++;
    wrong += !is_right(*trial, has_exact_memory ? buffer_bytes : 0);
    allocations += (*trial)->outcome.allocations;
  }
  printf("%u programs, %u wrong, %u allocations, %u releases\n", programs, wrong, allocations,
         releases);
  return wrong || !programs;
}
