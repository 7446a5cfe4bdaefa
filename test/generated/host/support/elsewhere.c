// A library whose code the proof cannot see. It keeps pointers, and uses or frees them later.
#include "elsewhere.h"

u32 *imported;
static u32 *kept_pointer;
static u32 **watched_variable;
static cudaGraphExec_t graphs[4];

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
  kept_pointer = pointer;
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

void keep_graph(cudaGraph_t graph, int slot) {
  if (graphs[slot])
    CHECK(cudaGraphExecDestroy(graphs[slot]));
  CHECK(cudaGraphInstantiate(&graphs[slot], graph, 0));
  CHECK(cudaGraphDestroy(graph));
}

void replay(int slot) {
  CHECK(cudaGraphLaunch(graphs[slot], NULL));
}
