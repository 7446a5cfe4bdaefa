// Between the generated file and the others.
#ifndef WARPTALLY_GENERATED_HOST_ELSEWHERE_H
#define WARPTALLY_GENERATED_HOST_ELSEWHERE_H

#include "harness.h"
#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t u32;

struct Pair {
  u32 *m0, *m1;
};

struct Trio {
  u32 *m0;
  int number;
  u32 *m1, *m2;
};

struct Row {
  u32 *at[3];
};

// It calls only functions that the proof knows, as most programs' checks do.
#define GIVE_UP(why)                                                                               \
  (printf("seed %u is wrong: %s at %s:%d\n", seed, why, __FILE__, __LINE__), exit(1))

#define CHECK(call)                                                                                \
  do {                                                                                             \
    cudaError_t status = (call);                                                                   \
    if (status != cudaSuccess)                                                                     \
      GIVE_UP(cudaGetErrorName(status));                                                           \
  } while (0)

// The generated file.
extern u32 *exported;
extern u32 **const way_behind_export;
void call_unexported(void);
void sum_exported(const u32 *pointer, cudaStream_t stream);
void stash_exported(u32 *pointer, int slot);
// Has early releases counted from then on.
void set_up_programs(unsigned *releases);
void begin_run(void);
// Waits for the device, and gives the checksum.
u32 end_run(void);

// harness.c
void begin_trials(int argc, char **argv);
// Judges the trial's last run, if any, and says whether its program is to run again.
bool next_run(const struct trial *trial);
// Gives the exit status.
int end_trials(void);
extern unsigned seed, inputs;
extern u32 checksum;                // The host's part.
extern cudaStream_t side, recorder; // Non-blocking.
extern cudaEvent_t event;
extern u32 **table, *spare;         // On the device.
extern u32 *landing, *is_unblocked; // Pinned.

// elsewhere.c
extern u32 *imported;
u32 *obtain_elsewhere(void);
void free_elsewhere(u32 *pointer);
void look_elsewhere(const u32 *pointer);
void look_at_field_elsewhere(struct Trio trio);
void sum_elsewhere(const u32 *pointer, cudaStream_t stream);
void copy_elsewhere(const u32 *pointer, cudaStream_t stream);
void stash_elsewhere(u32 *pointer, int slot);
void *same_elsewhere(void *pointer);
void call_elsewhere(void (*function)(void *), void *context);
void call_back(void);
void keep(u32 *pointer);
void keep_field(struct Trio trio);
void use_kept_field(void);
u32 *kept(void);
void use_kept(void);
void watch(u32 **variable);
u32 **watched(void);
void use_watched(void);
void use_exported(void);
void use_imported(void);
void use_behind_export(void);
void destroy_elsewhere(cudaStream_t stream);
void begin_elsewhere(void);
void end_elsewhere(int slot);
void record_elsewhere(const u32 *pointer, int slot);
// Takes over the graph.
void keep_graph(cudaGraph_t graph, int slot);
void replay(int slot);

#ifdef __cplusplus
}
#endif

#endif
