#include "hooks/graph_calls.h"

#include "graphs/executables.h"
#include "graphs/lines.h"
#include "graphs/model.h"
#include "graphs/watch.h"
#include "hooks/arguments.h"
#include "session/session.h"
#include <driver_types.h>

static _Thread_local bool is_private_next;

void graph_call_expect_private(void) {
  is_private_next = true;
}

// Its first argument is an executable graph.
static bool changes_executable(enum wt_call call) {
  return call >= WT_CALL_UPDATE_EXECUTABLE;
}

// What ends is noted beforehand: afterwards another thread may already have been given the handle.
void graph_call_begin(enum wt_call call, const uint64_t *arguments) {
  void *handle = pointer_in(arguments[0]);
  if (call == WT_CALL_DESTROY_EXECUTABLE) {
    executables_remove(handle);
  } else if (call == WT_CALL_DESTROY_GRAPH && session_has_cuda()) {
    session_lock();
    lines_forget(handle);
    session_unlock();
  }
  if (changes_executable(call))
    watch_expect(handle);
}

static void note_child(CUgraphNode node, CUgraph original) {
  CUgraph copy = NULL;
  if (!driver.cuGraphChildGraphNodeGetGraph(node, &copy))
    lines_copy(copy, original);
}

static void note_addition(struct site *site, enum wt_call call, const uint64_t *arguments) {
  void *added = result_of(arguments);
  if (call == WT_CALL_CLONE_GRAPH) {
    lines_copy(added, pointer_in(arguments[1]));
  } else if (call == WT_CALL_ADD_CHILD_NODE) {
    note_child(added, pointer_in(arguments[4]));
  } else if (call == WT_CALL_ADD_KERNEL_NODE) {
    const struct cudaKernelNodeParams *kernel = pointer_in(arguments[4]);
    lines_note_node(added, kernel_for_launch(kernel->func), site);
  } else {
    const struct cudaGraphNodeParams *node = pointer_in(arguments[5]);
    if (node->type == cudaGraphNodeTypeKernel)
      lines_note_node(added, kernel_for_launch(node->kernel.func), site);
    else if (node->type == cudaGraphNodeTypeGraph)
      note_child(added, node->graph.graph);
  }
}

static void note_instantiation(const uint64_t *arguments, unsigned long long flags,
                               bool is_private) {
  watch_start();
  session_lock();
  struct context *context = context_current();
  session_unlock();
  struct executable *executable = context ? executables_add(result_of(arguments), context) : NULL;
  if (!executable)
    return;
  executable->is_private = is_private;
  model_instantiate(executable, pointer_in(arguments[1]), flags);
  executables_put_back(executable);
}

static void note_change(enum wt_call call, const uint64_t *arguments) {
  struct executable *executable = executables_take(pointer_in(arguments[0]));
  if (!executable)
    return;
  if (call == WT_CALL_UPDATE_EXECUTABLE)
    model_update(executable, pointer_in(arguments[1]));
  else if (call == WT_CALL_ENABLE_NODE)
    model_enable_node(executable, pointer_in(arguments[1]), (unsigned)arguments[2]);
  else if (call == WT_CALL_SET_NODE)
    model_set_node(executable, pointer_in(arguments[1]), arguments);
  else
    model_lose_nodes(executable);
  executables_put_back(executable);
}

void graph_call_end(struct wt_call_site *site, enum wt_call call, const uint64_t *arguments,
                    int status) {
  bool is_private = is_private_next;
  is_private_next = false;
  watch_expect(NULL);
  if (status || call == WT_CALL_DESTROY_GRAPH || call == WT_CALL_DESTROY_EXECUTABLE)
    return;
  if (!session_has_cuda()) {
    if (changes_executable(call))
      executables_note_unseen(pointer_in(arguments[0]), false);
    return;
  }
  CUstreamCaptureMode mode = driver_relax_capture();
  if (changes_executable(call)) {
    note_change(call, arguments);
  } else if (call == WT_CALL_INSTANTIATE) {
    note_instantiation(arguments, arguments[2], is_private);
  } else if (call == WT_CALL_INSTANTIATE_WITH_PARAMS) {
    note_instantiation(arguments, ((cudaGraphInstantiateParams *)pointer_in(arguments[2]))->flags,
                       is_private);
  } else {
    session_lock();
    note_addition(site_of_call(site), call, arguments);
    session_unlock();
  }
  driver_restore_capture(mode);
}
