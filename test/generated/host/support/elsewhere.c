// Another file, built with or without the plugin. It borrows some pointers, and lends them back to
// the generated file; others it keeps, and uses or frees later. Those call CUDA too, or no proof
// would even look at them.
#include "elsewhere.h"

u32 *imported;
static u32 *kept_pointer, *kept_field;
static u32 **watched_variable;
static cudaGraphExec_t graphs[6];

u32 *obtain_elsewhere(void) {
  void *pointer = NULL;
  CHECK(cudaMalloc(&pointer, BYTES));
  return pointer;
}

void free_elsewhere(u32 *pointer) {
  CHECK(cudaFree(pointer));
}

void look_elsewhere(const u32 *pointer) {
  u32 word = 0;
  CHECK(cudaMemcpy(&word, pointer, sizeof word, cudaMemcpyDeviceToHost));
  checksum += scramble(word);
}

void look_at_field_elsewhere(struct Trio trio) {
  look_elsewhere(trio.m1);
}

void sum_elsewhere(const u32 *pointer, cudaStream_t stream) {
  sum_exported(pointer, stream);
}

void copy_elsewhere(const u32 *pointer, cudaStream_t stream) {
  CHECK(cudaMemcpyAsync(landing, pointer, sizeof *pointer, cudaMemcpyDeviceToHost, stream));
}

void stash_elsewhere(u32 *pointer, int slot) {
  CHECK(cudaGetLastError());
  stash_exported(pointer, slot);
}

void *same_elsewhere(void *pointer) {
  return pointer;
}

void call_elsewhere(void (*function)(void *), void *context) {
  function(context);
}

void call_back(void) {
  call_unexported();
}

void keep(u32 *pointer) {
  CHECK(cudaGetLastError());
  kept_pointer = pointer;
}

void keep_field(struct Trio trio) {
  CHECK(cudaGetLastError());
  kept_field = trio.m2;
}

void use_kept_field(void) {
  look_elsewhere(kept_field);
}

u32 *kept(void) {
  return kept_pointer;
}

void use_kept(void) {
  look_elsewhere(kept_pointer);
}

void watch(u32 **variable) {
  watched_variable = variable;
}

u32 **watched(void) {
  return watched_variable;
}

void use_watched(void) {
  look_elsewhere(*watched_variable);
}

void use_exported(void) {
  look_elsewhere(exported);
}

void use_imported(void) {
  look_elsewhere(imported);
}

void use_behind_export(void) {
  look_elsewhere(*way_behind_export);
}

void destroy_elsewhere(cudaStream_t stream) {
  CHECK(cudaStreamDestroy(stream));
}

void begin_elsewhere(void) {
  CHECK(cudaStreamBeginCapture(recorder, cudaStreamCaptureModeGlobal));
}

void end_elsewhere(int slot) {
  cudaGraph_t graph = NULL;
  CHECK(cudaStreamEndCapture(recorder, &graph));
  keep_graph(graph, slot);
}

void record_elsewhere(const u32 *pointer, int slot) {
  begin_elsewhere();
  sum_exported(pointer, recorder);
  end_elsewhere(slot);
}

void keep_graph(cudaGraph_t graph, int slot) {
  if (graphs[slot])
    CHECK(cudaGraphExecDestroy(graphs[slot]));
  CHECK(cudaGraphInstantiate(&graphs[slot], graph, 0));
  CHECK(cudaGraphDestroy(graph));
}

void replay(int slot) {
  CHECK(cudaGraphLaunch(graphs[slot], NULL));
}
