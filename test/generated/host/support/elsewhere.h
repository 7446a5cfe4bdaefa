// Between the generated file and the files that the plugin never sees.
#ifndef WARPTALLY_GENERATED_HOST_ELSEWHERE_H
#define WARPTALLY_GENERATED_HOST_ELSEWHERE_H

#include "harness.h"
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t u32;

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
extern const struct trial *const trials[]; // Null ends it.
extern u32 *exported;
extern u32 **const way_behind_export;
void call_unexported(void);
void count_releases(unsigned *count);
// Waits for the device, and gives the program's checksum.
u32 run_program(void (*program)(void));

// main.c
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
void *same_elsewhere(void *pointer);
void call_elsewhere(void (*function)(void *), void *context);
void call_back(void);
void keep(u32 *pointer);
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
// Takes over the graph.
void keep_graph(cudaGraph_t graph, int slot);
void replay(int slot);

#ifdef __cplusplus
}
#endif

#endif
