#include "graphs/second.h"

#include "graphs/model.h"
#include "trace/labels.h"
#include <stdlib.h>

static bool instantiate(struct executable *executable) {
  if (driver.cuGraphInstantiateWithFlags(&executable->second, executable->model,
                                         executable->flags)) {
    executable->second = NULL;
    return false;
  }
  for (size_t i = 0; i < executable->node_count; i++) {
    struct graph_node *node = &executable->nodes[i];
    node->slot = 0;
    node->is_outdated = false;
    if (node->is_disabled &&
        driver.cuGraphNodeSetEnabled(executable->second, executable->outline.nodes[i].handle, 0))
      return false;
  }
  return true;
}

// Gives the node its twin and this slot or, without one, its untouched kernel. Replays that are
// already queued keep what they had.
static bool point_node(struct executable *executable, size_t index, CUdeviceptr slot) {
  struct graph_node *node = &executable->nodes[index];
  CUgraphNode handle = executable->outline.nodes[index].handle;
  if (node->slot == slot && !node->is_outdated)
    return true;
  CUDA_KERNEL_NODE_PARAMS launch = {0};
  if (driver.cuGraphKernelNodeGetParams(handle, &launch))
    return false;
  void **arguments = NULL;
  if (slot) {
    arguments = launch.extra ? NULL : twin_arguments(node->kernel, launch.kernelParams, &slot);
    if (!arguments)
      return false;
    launch.func = node->probed;
    launch.kern = NULL;
    launch.kernelParams = arguments;
  }
  node->slot = slot;
  node->is_outdated = driver.cuGraphExecKernelNodeSetParams(executable->second, handle, &launch);
  free((void *)arguments);
  return !node->is_outdated;
}

// If a twin is refused, its part counts for nothing, and the others still do.
static bool point_nodes(struct executable *executable) {
  for (size_t i = 0; i < executable->node_count; i++) {
    const struct graph_node *node = &executable->nodes[i];
    if (!node->is_kernel || node->is_disabled)
      continue;
    struct slot *slot = node->part ? node->part->slot : NULL;
    if (slot && point_node(executable, i, slot->device))
      continue;
    if (slot)
      node->part->skip = SKIP_REFUSED;
    if (!point_node(executable, i, 0))
      return false;
  }
  return true;
}

static void mark_replay(struct executable *executable, CUstream stream, bool is_counted) {
  executable->was_last_counted = is_counted;
  if (executable->model &&
      ((!executable->last_replay &&
        driver.cuEventCreate(&executable->last_replay, CU_EVENT_DISABLE_TIMING)) ||
       driver.cuEventRecord(executable->last_replay, stream)))
    model_give_up(executable, SKIP_GRAPH_ELSEWHERE);
}

static bool wait_for_last_replay(const struct executable *executable, CUstream stream) {
  return !executable->last_replay || !driver.cuStreamWaitEvent(stream, executable->last_replay, 0);
}

void second_before_own_launch(const struct executable *executable, CUstream stream) {
  if (executable->was_last_counted)
    wait_for_last_replay(executable, stream);
}

void second_after_own_launch(struct executable *executable, CUstream stream) {
  uint64_t own_start = label_own();
  mark_replay(executable, stream, false);
  label_own_end(own_start);
}

static bool launch_twins(const struct executable *executable, CUstream stream) {
  label_counted();
  CUresult error = driver.cuGraphLaunch(executable->second, stream);
  label_end();
  return !error;
}

bool second_launch(struct executable *executable, CUstream stream) {
  bool is_ready = (executable->second || instantiate(executable)) && point_nodes(executable);
  if (!is_ready)
    model_give_up(executable, SKIP_GRAPH_REFUSED);
  size_t cleared = 0;
  for (; is_ready && cleared < executable->part_count; cleared += is_ready)
    is_ready =
        !executable->parts[cleared].slot || !slot_clear(executable->parts[cleared].slot, stream);
  bool is_launched =
      is_ready && wait_for_last_replay(executable, stream) && launch_twins(executable, stream);
  if (is_launched)
    mark_replay(executable, stream, true);
  for (size_t i = 0; i < executable->part_count; i++) {
    struct graph_part *part = &executable->parts[i];
    if (!part->slot)
      continue;
    if (!is_launched)
      part->skip = SKIP_GRAPH_REFUSED;
    if (part->skip)
      part->slot->sample.draw.weight = 0;
    if (i < cleared)
      slot_copy_back(part->slot, stream);
    else
      slot_cancel(part->slot);
  }
  return is_launched;
}
