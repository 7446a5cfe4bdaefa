// The hook that stands in for cudaGraphLaunch: it chooses the graph, and accounts for its kernels.
#include "cupti/callbacks.h"
#include "graphs/executables.h"
#include "graphs/model.h"
#include "graphs/second.h"
#include "graphs/watch.h"
#include "hardware/gate.h"
#include "launch/unhooked.h"
#include "memory/uses.h"
#include "session/session.h"
#include "trace/functions.h"
#include "trace/labels.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>

struct replay {
  struct executable *executable;
  CUstream stream;
  struct wt_call_site *call;
  struct account *account; // Of its touches.
  size_t tag_count;
  bool has_slots;
};

// A kernel whose library was unloaded is not known any more.
static bool runs_known_kernel(const struct graph_node *node) {
  return node->kernel && node->kernel->entry && !node->is_disabled;
}

static void add_to_part(struct executable *executable, struct graph_node *node) {
  struct group *group =
      kernel_group(node->kernel, shape_of(node->geometry.grid, node->geometry.block));
  if (!group)
    return;
  if (session_has_cuda())
    twin_describe(node->twin, group, &node->geometry);
  if (!group->part) {
    group->part = &executable->parts[executable->part_count++];
    *group->part = (struct graph_part){.group = group, .sample.origin = BY_REPLAY};
  }
  node->part = group->part;
  node->part->sample.launches++;
  node->part->sample.warps += warps_of(node->geometry.grid, node->geometry.block);
}

static void find_parts(struct executable *executable) {
  executable->part_count = 0;
  executable->parts = calloc(executable->node_count + 1, sizeof *executable->parts);
  executable->tags = calloc(executable->node_count + 1, sizeof *executable->tags);
  for (size_t i = 0; i < executable->node_count; i++) {
    struct graph_node *node = &executable->nodes[i];
    node->part = NULL;
    if (executable->parts && executable->tags && runs_known_kernel(node))
      add_to_part(executable, node);
  }
  for (size_t i = 0; i < executable->node_count; i++)
    if (executable->nodes[i].part)
      executable->nodes[i].part->group->part = NULL;
}

// All parts go by the one that differs most, so that they are counted in the same replays.
static double density_of(const struct executable *executable) {
  bool is_due = false;
  for (size_t i = 0; i < executable->part_count; i++)
    is_due |= group_is_due_for_replay(executable->parts[i].group);
  if (!is_due)
    return 1;
  slots_harvest();
  double density = 1;
  for (size_t i = 0; i < executable->part_count; i++)
    density = fmax(density, pace_density(&executable->parts[i].group->kernel->pace));
  return density;
}

static void enrol(struct replay *replay, struct graph_part *part, enum skip problem,
                  double density) {
  struct group *group = part->group;
  struct kernel *kernel = group->kernel;
  group_enrol(group, part->sample);
  group->has_changed = true;
  part->slot = NULL;
  part->sample.draw = group_draw_replay(group, density);
  part->skip = kernel->is_selected ? problem : SKIP_FILTERED;
  if (kernel_needs_tag(kernel))
    replay->executable->tags[replay->tag_count++] = (struct namesake){
        kernel->symbol, group->shape, kernel->id, (uint32_t)part->sample.launches, 0};
}

static bool is_to_be_counted(const struct graph_part *part) {
  return part && part->sample.draw.weight && !part->skip;
}

static enum skip prepare_node(struct graph_node *node) {
  enum skip problem = runs_known_kernel(node)
                          ? twin_prepare(node->twin, node->kernel, &node->geometry)
                          : SKIP_NO_TWIN;
  if (problem)
    return problem;
  CUfunction probed = twin_choose(node->twin, node->kernel, &node->geometry);
  node->is_outdated |= node->slot && probed != node->probed;
  node->probed = probed;
  return SKIP_NONE;
}

static void reserve_slots(struct replay *replay) {
  struct executable *executable = replay->executable;
  for (size_t i = 0; i < executable->node_count; i++) {
    struct graph_node *node = &executable->nodes[i];
    if (is_to_be_counted(node->part))
      node->part->skip = prepare_node(node);
  }
  replay->account = account_open(site_of_call(replay->call));
  for (size_t i = 0; i < executable->part_count; i++) {
    struct graph_part *part = &executable->parts[i];
    if (!is_to_be_counted(part))
      continue;
    part->slot = slot_acquire(executable->context, part->group, part->sample, replay->account);
    if (part->slot)
      part->slot->is_tracked = true; // `is_tracked_whole` has the last word.
    part->skip = part->slot ? SKIP_NONE : SKIP_NO_SLOT;
    replay->has_slots |= part->slot != NULL;
  }
}

// A thread has no context before its first CUDA call, and finding a kernel gives it one.
static bool is_in_its_context(const struct executable *executable) {
  for (size_t i = 0; !driver_current_context() && i < executable->node_count; i++)
    if (runs_known_kernel(&executable->nodes[i]))
      twin_find(executable->nodes[i].kernel);
  return driver_context_id(driver_current_context()) == executable->context->id;
}

static void choose(struct replay *replay) {
  struct executable *executable = replay->executable;
  if (session_has_cuda() && !executable->problem && !executable->is_private && !watch_is_complete())
    model_give_up(executable, SKIP_GRAPH_UNWATCHED);
  enum skip problem = session_has_cuda() ? executable->problem : SKIP_EXITING;
  session_lock();
  if (!problem && !is_in_its_context(executable))
    problem = SKIP_GRAPH_ELSEWHERE;
  if (!executable->parts)
    find_parts(executable);
  double density = density_of(executable);
  bool is_wanted = false;
  for (size_t i = 0; i < executable->part_count; i++) {
    enrol(replay, &executable->parts[i], problem, density);
    is_wanted |= is_to_be_counted(&executable->parts[i]);
  }
  if (is_wanted)
    reserve_slots(replay);
  session_unlock();
}

static void conclude_part(const struct graph_part *part, int status) {
  struct group *group = part->group;
  if (part->slot)
    slot_await(part->slot);
  group->has_changed = true;
  if (status)
    group_withdraw(group, part->sample);
  else if (part->skip)
    kernel_skip(group->kernel, part->skip, part->sample.launches);
}

// Returns whether the graph runs no kernels but those that were accounted for.
static bool conclude_nodes(const struct executable *executable, struct site *site) {
  bool is_whole = executable->is_known && !executable->has_hidden_nodes;
  for (size_t i = 0; i < executable->node_count; i++) {
    const struct graph_node *node = &executable->nodes[i];
    if (!node->is_kernel || node->is_disabled)
      continue;
    if (!node->kernel)
      is_whole = false;
    else if (!executable->is_known)
      kernel_skip(node->kernel, executable->problem, 1);
    else
      site_count(node->site ? node->site : site, USE_LAUNCH, node->kernel->id, 0);
  }
  return is_whole;
}

static unsigned reaches_of(const struct executable *executable) {
  if (!executable || !executable->is_known || executable->has_hidden_nodes)
    return REACHES_ALL;
  unsigned reaches = 0;
  for (size_t i = 0; i < executable->node_count; i++)
    reaches |= executable->nodes[i].reaches;
  return reaches;
}

static bool moves_data(const struct outline_node *node) {
  return node->type == CU_GRAPH_NODE_TYPE_MEMCPY || node->type == CU_GRAPH_NODE_TYPE_MEMSET ||
         node->type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP;
}

// Whether trackers did all that the replay does to memory.
static bool is_tracked_whole(const struct executable *executable) {
  bool is_whole = executable->is_known && executable->model && !executable->has_hidden_nodes;
  for (size_t i = 0; is_whole && i < executable->node_count; i++) {
    const struct graph_node *node = &executable->nodes[i];
    if (node->is_disabled)
      continue;
    is_whole = node->is_kernel ? is_to_be_counted(node->part) && node->probed == node->twin->tracker
                               : !moves_data(&executable->outline.nodes[i]);
  }
  return is_whole;
}

static void conclude(const struct replay *replay, int status) {
  const struct executable *executable = replay->executable;
  session_lock();
  struct site *site = site_of_call(replay->call);
  uses_note_replay(site, reaches_of(executable), !status);
  if (replay->account)
    account_let_go(replay->account, !status && is_tracked_whole(executable));
  for (size_t i = 0; executable && executable->is_known && i < executable->part_count; i++)
    conclude_part(&executable->parts[i], status);
  if (!status && (!executable || !conclude_nodes(executable, site)))
    site_count(site, USE_GRAPH_LAUNCH, 0, 0);
  session_unlock();
}

// Returns whether the second graph is on its way.
static bool begin(struct replay *replay) {
  struct executable *executable = replay->executable;
  uint64_t own_start = label_own();
  CUstreamCaptureMode mode = driver_relax_capture();
  unhooked_expect(executable->is_known);
  if (executable->is_known)
    choose(replay);
  if (replay->tag_count)
    callbacks_tag_launches(executable->tags, replay->tag_count);
  bool is_launched = replay->has_slots && second_launch(executable, replay->stream);
  if (!is_launched)
    second_before_own_launch(executable, replay->stream);
  driver_restore_capture(mode);
  label_own_end(own_start);
  return is_launched;
}

int wt_launch_graph(void *executable, void *stream, wt_graph_launch_function *launch_untouched,
                    struct wt_call_site *site, int per_thread_stream) {
  if (!session_start())
    return launch_untouched(executable, stream);
  int program_errno = errno;
  gate_enter();
  functions_see_launch();
  struct replay replay = {.stream = driver_stream(stream, per_thread_stream), .call = site};
  CUresult error = CUDA_SUCCESS;
  if (!session_has_cuda() || !driver_is_capturing(replay.stream, &error)) {
    session_see_context();
    replay.executable = executables_take(executable);
  }
  int status = 0;
  if (!replay.executable || !begin(&replay)) {
    status = launch_untouched(executable, stream);
    if (replay.executable && !status)
      second_after_own_launch(replay.executable, replay.stream);
  }
  if (replay.tag_count)
    callbacks_tag_launches(NULL, 0);
  unhooked_expect(false);
  conclude(&replay, status);
  if (replay.executable)
    executables_put_back(replay.executable);
  gate_leave();
  session_after_call();
  errno = program_errno;
  return status;
}
