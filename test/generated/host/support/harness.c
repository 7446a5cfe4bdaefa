// Has the generated programs run, or the one with the given seed, and compares each with its model.
// `--exact-memory` says that cudaMemGetInfo tells of every buffer, as on the CPU executor; then a
// program must not be left with more than it leaks.
#include "elsewhere.h"

#include <string.h>

unsigned seed, inputs;
u32 checksum;
cudaStream_t side, recorder;
cudaEvent_t event;
u32 **table, *spare;
u32 *landing, *is_unblocked;

static const char *only_seed;
static long long buffer_bytes; // What one takes of the device's memory; zero if that is not exact.
static unsigned programs, wrong, allocations, releases;

static long long free_bytes(void) {
  size_t available = 0;
  size_t all = 0;
  CHECK(cudaMemGetInfo(&available, &all));
  return (long long)available;
}

void begin_trials(int argc, char **argv) {
  bool has_exact_memory = argc > 1 && !strcmp(argv[1], "--exact-memory");
  only_seed = argv[1 + has_exact_memory];
  CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&recorder, cudaStreamNonBlocking));
  CHECK(cudaEventCreate(&event));
  CHECK(cudaMallocHost((void **)&landing, sizeof *landing));
  CHECK(cudaMallocHost((void **)&is_unblocked, sizeof *is_unblocked));
  CHECK(cudaMalloc((void **)&table, 4 * sizeof *table));
  long long before = free_bytes();
  spare = obtain_elsewhere();
  buffer_bytes = has_exact_memory ? before - free_bytes() : 0;
  set_up_programs(&releases);
}

static void judge_run(const struct trial *trial, unsigned run) {
  u32 result = end_run();
  if (result == trial->outcome.checksums[run])
    return;
  printf("seed %u is wrong: run %u has the checksum %#x\n", seed, run, result);
  wrong++;
}

static void judge_memory(const struct trial *trial, long long free_before) {
  long long held = buffer_bytes ? (free_before - free_bytes()) / buffer_bytes : 0;
  if (held <= trial->outcome.leaks)
    return;
  printf("seed %u is wrong: %lld buffers are left\n", seed, held);
  wrong++;
}

bool next_run(const struct trial *trial) {
  static unsigned runs_begun;
  static long long free_before;
  seed = trial->seed;
  if (only_seed && strtoul(only_seed, NULL, 10) != seed)
    return false;
  if (runs_begun)
    judge_run(trial, runs_begun - 1);
  else
    free_before = free_bytes();
  if (runs_begun < RUNS) {
    inputs = trial->inputs[runs_begun++];
    begin_run();
    return true;
  }
  judge_memory(trial, free_before);
  runs_begun = 0;
  programs++;
  allocations += trial->outcome.allocations;
  return false;
}

int end_trials(void) {
  printf("%u programs, %u wrong, %u allocations, %u releases\n", programs, wrong, allocations,
         releases);
  return wrong || !programs;
}
