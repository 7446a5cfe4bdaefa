// What a grid has to tell its owner.
#include "cpu/execute/grid.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void describe(struct incident *incident, const struct warp *warp, const struct op *op,
                     uint32_t lane) {
  const struct grid *grid = warp->worker->grid;
  incident->kernel = grid->program->facts.symbol;
  if (op) {
    const struct function *function = warp->frame->function;
    struct location location = function->locations[op - function->ops];
    incident->file = location.file;
    incident->line = location.line;
    incident->is_approximate = location.file && location.is_approximate;
  }
  uint32_t thread = warp->index * LANES + lane;
  struct wt_dim3 block = warp->block->index;
  snprintf(incident->who, sizeof incident->who, "thread (%u,%u,%u) of block (%u,%u,%u)",
           grid->thread_index[0][thread], grid->thread_index[1][thread],
           grid->thread_index[2][thread], block.x, block.y, block.z);
}

static void fail_grid(struct grid *grid, const struct incident *incident) {
  pthread_mutex_lock(&grid->lock);
  if (!grid->failure.kind)
    grid->failure = *incident;
  pthread_mutex_unlock(&grid->lock);
  grid->has_failed = true;
}

const struct op *fault_with(struct warp *warp, const struct op *op, uint32_t lane,
                            struct incident *incident) {
  describe(incident, warp, op, lane);
  fail_grid(warp->worker->grid, incident);
  warp->state = WARP_FAILED;
  return RESCHEDULE;
}

const struct op *fault(struct warp *warp, const struct op *op, uint32_t lane,
                       enum incident_kind kind, const char *format, ...) {
  struct incident incident = {.kind = kind};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(incident.what, sizeof incident.what, format, arguments);
  va_end(arguments);
  return fault_with(warp, op, lane, &incident);
}

void fail_for_memory(struct grid *grid) {
  fail_grid(grid, &(struct incident){.kind = INCIDENT_NO_MEMORY,
                                     .kernel = grid->program->facts.symbol,
                                     .what = NO_MEMORY});
}

struct incident *note_stray_reads(struct warp *warp, const struct op *op, uint32_t lanes) {
  struct worker *worker = warp->worker;
  struct stray_reads *reads = worker->stray_reads;
  while (reads && reads->op != op)
    reads = reads->next;
  if (reads) {
    reads->incident.lanes += (uint64_t)__builtin_popcount(lanes);
    return NULL;
  }
  reads = calloc(1, sizeof *reads);
  if (!reads) {
    fail_for_memory(worker->grid);
    return NULL;
  }
  *reads = (struct stray_reads){
      .next = worker->stray_reads,
      .op = op,
      .block = warp->block->number,
      .incident = {.kind = INCIDENT_STRAY_READ, .lanes = (uint64_t)__builtin_popcount(lanes)}};
  worker->stray_reads = reads;
  describe(&reads->incident, warp, op, first_lane(lanes));
  return &reads->incident;
}

// Keeps the earliest block's description, whichever thread ran it.
static void merge_stray_reads(struct grid *grid, struct stray_reads *reads) {
  struct stray_reads *known = grid->stray_reads;
  while (known && known->op != reads->op)
    known = known->next;
  if (!known) {
    reads->next = grid->stray_reads;
    grid->stray_reads = reads;
    return;
  }
  uint64_t lanes = known->incident.lanes + reads->incident.lanes;
  if (reads->block < known->block) {
    known->block = reads->block;
    known->incident = reads->incident;
  }
  known->incident.lanes = lanes;
  free(reads);
}

void hand_in_stray_reads(struct worker *worker) {
  pthread_mutex_lock(&worker->grid->lock);
  while (worker->stray_reads) {
    struct stray_reads *reads = worker->stray_reads;
    worker->stray_reads = reads->next;
    merge_stray_reads(worker->grid, reads);
  }
  pthread_mutex_unlock(&worker->grid->lock);
}

void report_incidents(struct grid *grid) {
  const struct grid_listener *listener = &grid->request->listener;
  while (grid->stray_reads) {
    struct stray_reads *reads = grid->stray_reads;
    grid->stray_reads = reads->next;
    if (listener->incident)
      listener->incident(listener->context, &reads->incident);
    free(reads);
  }
  if (grid->failure.kind && listener->incident)
    listener->incident(listener->context, &grid->failure);
}

void grid_print(struct grid *grid, const char *text, size_t length, bool is_error) {
  const struct grid_listener *listener = &grid->request->listener;
  if (!listener->print)
    return;
  pthread_mutex_lock(&grid->lock);
  listener->print(listener->context, text, length, is_error);
  pthread_mutex_unlock(&grid->lock);
}
