// The contract between the code that the pass emits and the runtime that serves it.
//
// Programs are built once and may meet a later runtime, so these layouts only ever grow behind a
// new WT_ABI_VERSION.
#ifndef WARPTALLY_ABI_H
#define WARPTALLY_ABI_H

#include <stdint.h>

#define WT_ABI_VERSION 1U

// Device symbols are one of these prefixes, then a kernel's symbol or a source's id in hex.
#define WT_TWIN_PREFIX "__wt_twin_"
#define WT_TABLE_PREFIX "__wt_table_"
#define WT_SOURCE_PREFIX "__wt_source_"
// The functions that a twin calls: its probes, and clones, which take the slot last but one.
#define WT_PROBE_PREFIX "__wt_probe_"
#define WT_CALLEE_PREFIX "__wt_callee_"
// In a twin's PTX, what follows an access to its slot.
#define WT_OWN_ACCESS_END "; // slot"

//===--- A kernel's table: a constant in device memory, beside its twin ---===//

#define WT_TABLE_MAGIC 0x4c425457U // "WTBL"

enum wt_table_flag {
  WT_TABLE_NO_ROOM = 1,      // The parameters leave no room for the slot; the twin is a blank.
  WT_TABLE_USES_GLOBALS = 2, // The kernel reaches variables that belong to its own module.
  WT_TABLE_OPEN_STACK = 4, // All frames must fit the stack limit, so the twin's may not be larger.
  WT_TABLE_WAITS = 8,      // Its blocks seem to wait for one another.
  WT_TABLE_CALLS_UNSEEN = 16,      // They may do so in code that the pass could not see.
  WT_TABLE_HAS_SIZES = 256,        // Each parameter's size, in 32 bits, precedes the text.
  WT_TABLE_FOLLOWS_POINTERS = 512, // It may reach buffers that its arguments do not point into.
  WT_TABLE_KEEPS_POINTERS = 1024,  // It may leave an argument where a later kernel finds it.
  WT_TABLE_NAMES_ARGUMENTS = 2048, // Some site names the argument that it goes through.
};

// Followed by `terms` wt_terms, `sources` 64-bit source ids, and `text_bytes` of JSON: the `code`
// object of the profile format.
struct wt_table_header {
  uint32_t magic;
  uint32_t version;
  uint32_t flags;
  uint32_t parameters; // Of the untouched kernel. The twin takes its slot after them.
  uint32_t counters;
  uint32_t shards;      // A power of two.
  uint32_t shard_words; // At least `counters`.
  uint32_t examples;
  uint32_t values;
  uint32_t terms;
  uint32_t sources;
  uint32_t text_bytes;
};

// Every value in a profile is a sum of terms, so the pass is free to choose what twins really
// count.
struct wt_term {
  uint32_t value;
  uint32_t counter;
  int32_t factor;
};

//===--- A slot: the zeroed device memory that one counted launch writes ---===//
//
// `examples` wt_examples, padding up to WT_SLOT_ALIGN, then `shards` rows of `shard_words` 64-bit
// words. The first `counters` of a row are counters, whose value is their sum over the shards. Any
// others are splits, of which any that is not zero will do. A split is zero, or has the lanes that
// reached a branch together in its high half, and those of them that took its second side in the
// low one.

#define WT_WARP_SIZE 32U
#define WT_SLOT_ALIGN 128U

// One request that cost clearly more than its ideal, or whose lanes mostly collided; or the sides
// that lanes took at a switch. An ordinary request has no mask: its lanes are those with the
// highest ticket.
struct wt_example {
  uint32_t mask;                  // The active lanes; zero until a warp writes the example.
  uint32_t ticket;                // That warp's.
  uint64_t address[WT_WARP_SIZE]; // Each below the ticket of the warp that wrote it.
};

#define WT_ADDRESS_BITS 48
#define WT_EXAMPLE_IS_SIDE (UINT64_C(1) << (WT_ADDRESS_BITS - 1)) // No program's address has it.

static inline uint64_t wt_example_address(uint64_t word) {
  return word & ((UINT64_C(1) << WT_ADDRESS_BITS) - 1);
}

// Joins two shards' words.
static inline uint64_t wt_fold(uint64_t first, uint64_t second, int is_counter) {
  if (is_counter)
    return first + second;
  return first > second ? first : second;
}

static inline uint64_t wt_slot_counters_offset(uint32_t examples) {
  uint64_t bytes = examples * (uint64_t)sizeof(struct wt_example);
  return (bytes + WT_SLOT_ALIGN - 1) / WT_SLOT_ALIGN * WT_SLOT_ALIGN;
}

//===--- Host code ---===//

// A call in the user's source. The pass emits one writable copy for each.
struct wt_call_site {
  const char *file;
  const char *text; // The line of source; empty if it could not be read.
  uint32_t line;
  uint32_t extent;  // A wt_site_extent: the sites of earlier plugins end sooner.
  void *state;      // The runtime's.
  const char *path; // Absolute, which tells two files of one name apart.
  uint32_t column;
  uint32_t flags; // Of wt_site_flag.
};

// A wrapper is a function that allocates on behalf of its caller.
enum wt_site_flag { WT_SITE_IN_WRAPPER = 1, WT_SITE_MAY_CALL_WRAPPER = 2 };

enum wt_site_extent { WT_SITE_TO_STATE, WT_SITE_TO_PATH, WT_SITE_TO_FLAGS };

struct wt_kernel_entry {
  const void *stub; // The host address that the program launches.
  const void *twin; // The host address that the twin is registered under.
  const char *symbol;
  const char *name;
  const char *signature;
};

// One for each translation unit with kernels. The runtime links no cudart, so the unit hands over
// the functions of its own.
struct wt_module {
  uint32_t version;
  uint32_t kernel_count;
  const struct wt_kernel_entry *kernels;
  int (*get_func_by_symbol)(void **function, const void *stub);
  int (*peek_at_last_error)(void);
  int (*get_last_error)(void);
};

// The calls that hooks watch, as X(function, wt_call).
#define WT_WATCHED_CALLS(X)                                                                        \
  X(__cudaPushCallConfiguration, WT_CALL_CONFIGURE)                                                \
  X(cudaGetKernel, WT_CALL_GET_KERNEL)                                                             \
  X(cudaGraphAddKernelNode, WT_CALL_ADD_KERNEL_NODE)                                               \
  X(cudaGraphAddChildGraphNode, WT_CALL_ADD_CHILD_NODE)                                            \
  X(cudaGraphAddNode, WT_CALL_ADD_NODE)                                                            \
  X(cudaGraphClone, WT_CALL_CLONE_GRAPH)                                                           \
  X(cudaGraphDestroy, WT_CALL_DESTROY_GRAPH)                                                       \
  X(cudaGraphInstantiate, WT_CALL_INSTANTIATE)                                                     \
  X(cudaGraphInstantiateWithFlags, WT_CALL_INSTANTIATE)                                            \
  X(cudaGraphInstantiateWithParams, WT_CALL_INSTANTIATE_WITH_PARAMS)                               \
  X(cudaGraphExecUpdate, WT_CALL_UPDATE_EXECUTABLE)                                                \
  X(cudaGraphExecDestroy, WT_CALL_DESTROY_EXECUTABLE)                                              \
  X(cudaGraphNodeSetEnabled, WT_CALL_ENABLE_NODE)                                                  \
  X(cudaGraphExecChildGraphNodeSetParams, WT_CALL_SET_CHILD_NODE)                                  \
  X(cudaGraphExecNodeSetParams, WT_CALL_SET_NODE)                                                  \
  X(cudaGraphExecKernelNodeSetParams, WT_CALL_SET_NODE)                                            \
  X(cudaGraphExecMemcpyNodeSetParams, WT_CALL_SET_NODE)                                            \
  X(cudaGraphExecMemcpyNodeSetParams1D, WT_CALL_SET_NODE)                                          \
  X(cudaGraphExecMemcpyNodeSetParamsToSymbol, WT_CALL_SET_NODE)                                    \
  X(cudaGraphExecMemcpyNodeSetParamsFromSymbol, WT_CALL_SET_NODE)                                  \
  X(cudaGraphExecMemsetNodeSetParams, WT_CALL_SET_NODE)                                            \
  X(cudaGraphExecHostNodeSetParams, WT_CALL_SET_NODE)                                              \
  X(cudaGraphExecEventRecordNodeSetEvent, WT_CALL_SET_NODE)                                        \
  X(cudaGraphExecEventWaitNodeSetEvent, WT_CALL_SET_NODE)                                          \
  X(cudaGraphExecExternalSemaphoresSignalNodeSetParams, WT_CALL_SET_NODE)                          \
  X(cudaGraphExecExternalSemaphoresWaitNodeSetParams, WT_CALL_SET_NODE)                            \
  X(cudaFuncGetAttributes, WT_CALL_PRELOAD)                                                        \
  X(cudaOccupancyMaxActiveBlocksPerMultiprocessor, WT_CALL_PRELOAD)                                \
  X(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, WT_CALL_PRELOAD)                       \
  X(cudaOccupancyMaxActiveClusters, WT_CALL_PRELOAD)                                               \
  X(cudaOccupancyMaxPotentialClusterSize, WT_CALL_PRELOAD)                                         \
  X(cudaOccupancyAvailableDynamicSMemPerBlock, WT_CALL_PRELOAD)                                    \
  X(cudaFuncSetAttribute, WT_CALL_SET_UP_KERNEL)                                                   \
  X(cudaFuncSetCacheConfig, WT_CALL_SET_UP_KERNEL)                                                 \
  X(cudaStreamBeginCapture, WT_CALL_BEGIN_CAPTURE)                                                 \
  X(cudaStreamBeginCaptureToGraph, WT_CALL_BEGIN_CAPTURE)                                          \
  X(cudaStreamEndCapture, WT_CALL_END_CAPTURE)                                                     \
  X(cudaDeviceReset, WT_CALL_RESET)                                                                \
  X(cudaMalloc, WT_CALL_MALLOC)                                                                    \
  X(cudaMallocAsync, WT_CALL_MALLOC_ASYNC)                                                         \
  X(cudaMallocFromPoolAsync, WT_CALL_MALLOC_FROM_POOL)                                             \
  X(cudaMallocManaged, WT_CALL_MALLOC_MANAGED)                                                     \
  X(cudaMallocPitch, WT_CALL_MALLOC_PITCH)                                                         \
  X(cudaMalloc3D, WT_CALL_MALLOC_3D)                                                               \
  X(cudaMallocArray, WT_CALL_MALLOC_ARRAY)                                                         \
  X(cudaMalloc3DArray, WT_CALL_MALLOC_3D_ARRAY)                                                    \
  X(cudaMallocHost, WT_CALL_MALLOC_HOST)                                                           \
  X(cudaHostAlloc, WT_CALL_MALLOC_HOST)                                                            \
  X(cudaFree, WT_CALL_FREE)                                                                        \
  X(cudaFreeAsync, WT_CALL_FREE)                                                                   \
  X(cudaFreeArray, WT_CALL_FREE)                                                                   \
  X(cudaFreeHost, WT_CALL_FREE)                                                                    \
  X(cudaMemcpy, WT_CALL_COPY)                                                                      \
  X(cudaMemcpyAsync, WT_CALL_COPY)                                                                 \
  X(cudaMemcpy2D, WT_CALL_COPY_2D)                                                                 \
  X(cudaMemcpy2DAsync, WT_CALL_COPY_2D)                                                            \
  X(cudaMemcpy3D, WT_CALL_COPY_3D)                                                                 \
  X(cudaMemcpy3DAsync, WT_CALL_COPY_3D)                                                            \
  X(cudaMemcpyPeer, WT_CALL_COPY_PEER)                                                             \
  X(cudaMemcpyPeerAsync, WT_CALL_COPY_PEER)                                                        \
  X(cudaMemcpyToSymbol, WT_CALL_COPY_SYMBOL)                                                       \
  X(cudaMemcpyToSymbolAsync, WT_CALL_COPY_SYMBOL)                                                  \
  X(cudaMemcpyFromSymbol, WT_CALL_COPY_SYMBOL)                                                     \
  X(cudaMemcpyFromSymbolAsync, WT_CALL_COPY_SYMBOL)                                                \
  X(cudaMemset, WT_CALL_FILL)                                                                      \
  X(cudaMemsetAsync, WT_CALL_FILL)                                                                 \
  X(cudaMemset2D, WT_CALL_FILL_2D)                                                                 \
  X(cudaMemset2DAsync, WT_CALL_FILL_2D)                                                            \
  X(cudaMemset3D, WT_CALL_FILL_3D)                                                                 \
  X(cudaMemset3DAsync, WT_CALL_FILL_3D)

// New calls go at the end: the numbers are compiled into programs.
enum wt_call {
  WT_CALL_CONFIGURE,
  // Only earlier plugins give these three, for launches that they could not count.
  WT_CALL_COOPERATIVE_LAUNCH,
  WT_CALL_EXTENDED_LAUNCH,
  WT_CALL_GRAPH_LAUNCH,
  WT_CALL_RESET,
  WT_CALL_MALLOC,
  WT_CALL_MALLOC_ASYNC,
  WT_CALL_MALLOC_FROM_POOL,
  WT_CALL_MALLOC_MANAGED,
  WT_CALL_MALLOC_PITCH,
  WT_CALL_MALLOC_3D,
  WT_CALL_MALLOC_ARRAY,
  WT_CALL_MALLOC_3D_ARRAY,
  WT_CALL_MALLOC_HOST,
  WT_CALL_FREE,
  WT_CALL_COPY,
  WT_CALL_COPY_2D,
  WT_CALL_COPY_3D,
  WT_CALL_COPY_PEER,
  WT_CALL_COPY_SYMBOL,
  WT_CALL_PRELOAD, // Loads the kernel that is its second argument.
  WT_CALL_GET_KERNEL,
  // The runtime tells the calls for graphs by their order.
  WT_CALL_ADD_KERNEL_NODE,
  WT_CALL_ADD_CHILD_NODE,
  WT_CALL_ADD_NODE,
  WT_CALL_CLONE_GRAPH,
  WT_CALL_DESTROY_GRAPH,
  WT_CALL_INSTANTIATE,
  WT_CALL_INSTANTIATE_WITH_PARAMS,
  WT_CALL_UPDATE_EXECUTABLE,
  WT_CALL_DESTROY_EXECUTABLE,
  WT_CALL_ENABLE_NODE,
  WT_CALL_SET_CHILD_NODE,
  WT_CALL_SET_NODE,
  WT_CALL_SET_UP_KERNEL, // Loads the kernel that is its first argument.
  WT_CALL_PRIVATE_GRAPH, // No call: only hooks can change the graph that is instantiated next.
  WT_CALL_BEGIN_CAPTURE,
  WT_CALL_END_CAPTURE,
  WT_CALL_FILL,
  WT_CALL_FILL_2D,
  WT_CALL_FILL_3D,
};

// What a call that is not watched may do with the buffers that it is given. New ones go at the end.
enum wt_handover {
  WT_FOR_NOW,          // It uses them, and no others.
  WT_FOR_LIBRARY,      // A library's kernels do.
  WT_FOR_LATER_CALLS,  // So may those of the library's later calls.
  WT_FOR_KERNELS,      // Kernels reach them without being given them, as through a texture.
  WT_FOR_GRAPHS,       // A graph's replays use them.
  WT_FOR_GOOD,         // Another process may use them at any time.
  WT_FOR_UNKNOWN_WORK, // It uses buffers that its arguments do not show.
};

struct wt_argument {
  uint64_t value;
  uint64_t bytes; // Of what it points to, if that may hold pointers and can be read; or 0.
};

// The arguments of WT_CALL_SET_NODE are padded with zeros. From this index on come the same setter
// without "Exec", which lacks the first argument, cudaPeekAtLastError and cudaGetLastError.
enum { WT_SETTER_FUNCTIONS = 7 };

// Given this address, wt_leave_library does nothing.
enum { WT_NOT_ENTERED = 1 };

#if !defined(__cplusplus) && !defined(__NVPTX__)
#pragma GCC visibility push(default)

struct wt_dim3 {
  unsigned x, y, z;
};

typedef int wt_launch_function(const void *stub, struct wt_dim3 grid, struct wt_dim3 block,
                               void **arguments, uint64_t shared_bytes, void *stream);
typedef int wt_extended_launch_function(const void *config, const void *stub, void **arguments);
typedef int wt_graph_launch_function(void *executable, void *stream);

// Called as a translation unit is loaded and unloaded.
void wt_register_module(const struct wt_module *module);
void wt_unregister_module(const struct wt_module *module);

// Stands in for cudaLaunchKernel, which is `launch_untouched`. The original arguments come first,
// so that they stay in the registers that clang gave them.
int wt_launch_kernel(const void *stub, struct wt_dim3 grid, struct wt_dim3 block, void **arguments,
                     uint64_t shared_bytes, void *stream, wt_launch_function *launch_untouched,
                     struct wt_call_site *site, int per_thread_stream);
// The same for cudaLaunchCooperativeKernel, cudaLaunchKernelExC and cudaGraphLaunch.
int wt_launch_cooperative(const void *stub, struct wt_dim3 grid, struct wt_dim3 block,
                          void **arguments, uint64_t shared_bytes, void *stream,
                          wt_launch_function *launch_untouched, struct wt_call_site *site,
                          int per_thread_stream);
int wt_launch_extended(const void *config, const void *stub, void **arguments,
                       wt_extended_launch_function *launch_untouched, struct wt_call_site *site,
                       int per_thread_stream);
int wt_launch_graph(void *executable, void *stream, wt_graph_launch_function *launch_untouched,
                    struct wt_call_site *site, int per_thread_stream);

// Called around each watched call, with its wt_call and its arguments widened to 64 bits; a struct
// passed on the stack arrives as its address. `site` is null in library code.
void wt_before_call(struct wt_call_site *site, uint32_t number, const uint64_t *arguments);
void wt_after_call(struct wt_call_site *site, uint32_t number, const uint64_t *arguments,
                   int status);

// Called before a call to CUDA or a library that is given buffers, with its wt_handover.
void wt_hand_over(struct wt_call_site *site, uint32_t number, const struct wt_argument *arguments,
                  uint32_t count);

// Called around a call from the user's code to a function, a library's or the user's own, that
// makes watched calls.
void *wt_enter_library(struct wt_call_site *site);
void wt_leave_library(void *outer);

#pragma GCC visibility pop
#endif

#endif
