// The counters of fake_cuda.h's device. Each warp of a launch gives one sample at each of the
// function's first instructions, and each metric's value is the launch's warps and a half.
//
// In FAKE_CUDA, `denied` withholds the permission. With `occupied` another process has the
// counters, and with `outrun` it takes them just after they were found free. Switching them on then
// shuts CUPTI down, which the refusal of `unsampled` does not. With `injecting` the first launch
// loads the library that CUDA_INJECTION64_PATH names.
//
// With `racing`, a switch of the sampling takes 20 ms, and a launch 0.1 ms for each block. If a
// launch or a memset overlaps a switch on its device it aborts, where CUPTI would deadlock.
//
// Each process has GPUs of its own. The command in FAKE_RIVAL shares them, and is run while the
// process first asks whether the counters are free. With `forking` it forks then.
//
// SASS metrics count only a context's first kernel after they are enabled, as CUPTI 13.0's do. With
// `all-patched` they count every kernel, with `patched-once` none if the context has run one
// before, and with `patched-late` they miss a kernel's first launch.
#ifndef WARPTALLY_TEST_SUPPORT_FAKE_COUNTERS_H
#define WARPTALLY_TEST_SUPPORT_FAKE_COUNTERS_H

#include "fake_cuda.h"
#include <cupti_result.h>

enum { FAKE_INSTRUCTIONS = 8, FAKE_INSTRUCTION_BYTES = 16, FAKE_LAUNCHES = 4096 };

struct fake_run {
  const char *symbol; // A copy, since its library may be unloaded.
  uint64_t checksum;
  uint64_t warps;
};

// The launches that one way of measuring has seen, and has yet to give.
struct fake_log {
  bool is_on;
  _Atomic size_t taken;
  _Atomic size_t count;
  struct fake_run runs[FAKE_LAUNCHES];
};

extern struct fake_log fake_sampled, fake_profiled, fake_patched[FAKE_DEVICES];

uint64_t fake_checksum(const char *cubin);
// The ways exclude one another, as CUPTI's do.
CUptiResult fake_switch_on(struct fake_log *log);
void fake_switch_sampling(void);
// Called as a kernel starts.
bool fake_runs_patched(const struct fake_function *function);
// Tells a subscriber that asked about contexts, and the logs.
void fake_measure_launch(const struct fake_function *function, struct wt_dim3 grid,
                         struct wt_dim3 block);

#endif
