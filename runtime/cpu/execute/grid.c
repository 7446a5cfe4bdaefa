// Sets a grid up, and spreads it over the CPU's threads.
#include "cpu/execute/grid.h"

#include "support/clock.h"

#include "launch/shape.h"
#include <errno.h>
#include <fenv.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

// A launch that is over sooner than this is not worth starting threads for.
#define HELPERS_AFTER_NS 100000U
#define PROGRESS_NS 100000000U
// For the registers and the shared and local memory of all blocks that are held at once.
enum { STATE_BUDGET = 48 << 20 };

static void *help(void *argument) {
  struct worker *worker = argument;
  while (worker_step(worker)) {
  }
  worker_release(worker);
  return NULL;
}

static uint64_t block_bytes(const struct grid *grid) {
  uint64_t warp_bytes = sizeof(struct warp);
  EACH(function, grid->program->functions)
    warp_bytes += (*function)->register_bytes + (uint64_t)LANES * (*function)->local_bytes;
  return grid->warps * warp_bytes + grid->shared_end;
}

static uint32_t count_helpers(const struct grid *grid) {
  uint64_t started = grid->blocks_started;
  uint64_t limits[] = {grid->blocks_in_budget, started < grid->blocks ? grid->blocks - started : 0,
                       grid->request->threads - 1};
  uint64_t count = UINT32_MAX;
  for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
    count = limits[i] < count ? limits[i] : count;
  return (uint32_t)count;
}

struct helpers {
  struct worker *workers;
  uint32_t count;
};

// They inherit the caller's floating-point environment, and take none of the program's signals.
static struct helpers start_helpers(struct grid *grid) {
  uint32_t wanted = count_helpers(grid);
  struct helpers helpers = {0};
  if (wanted)
    helpers.workers = aligned_alloc(alignof(struct worker), wanted * sizeof *helpers.workers);
  if (!helpers.workers)
    return helpers;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  for (; helpers.count < wanted; helpers.count++) {
    struct worker *worker = &helpers.workers[helpers.count];
    *worker = (struct worker){.grid = grid, .index = helpers.count + 1};
    grid->busy_workers++;
    if (pthread_create(&worker->thread, NULL, help, worker)) {
      grid->busy_workers--;
      break;
    }
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return helpers;
}

static void show_progress(struct grid *grid) {
  const struct grid_listener *listener = &grid->request->listener;
  if (!listener->progress)
    return;
  pthread_mutex_lock(&grid->lock);
  listener->progress(listener->context, grid->blocks_done, grid->blocks);
  pthread_mutex_unlock(&grid->lock);
}

static void join_helper(struct grid *grid, const struct worker *helper) {
  for (;; show_progress(grid)) {
    struct timespec until = timespec_of(monotonic_ns() + PROGRESS_NS);
    if (pthread_clockjoin_np(helper->thread, NULL, CLOCK_MONOTONIC, &until) != ETIMEDOUT)
      return;
  }
}

static void run_blocks(struct grid *grid) {
  struct worker worker = {.grid = grid};
  struct helpers helpers = {0};
  bool is_alone = true;
  uint64_t since = monotonic_ns();
  grid->busy_workers = 1;
  while (worker_step(&worker)) {
    uint64_t elapsed = monotonic_ns() - since;
    if (is_alone && elapsed > HELPERS_AFTER_NS) {
      is_alone = false;
      helpers = start_helpers(grid);
    }
    if (elapsed > PROGRESS_NS) {
      since += elapsed;
      show_progress(grid);
    }
  }
  worker_release(&worker);
  for (uint32_t i = 0; i < helpers.count; i++)
    join_helper(grid, &helpers.workers[i]);
  free(helpers.workers);
}

// The parameters follow the grid, with room for a load that was widened past their end.
static struct grid *new_grid(const struct grid_request *request) {
  const struct program *program = request->program;
  size_t bytes = align_up(sizeof(struct grid) + program->facts.parameter_bytes + WIDEST_ACCESS,
                          alignof(struct grid));
  struct grid *grid = aligned_alloc(alignof(struct grid), bytes);
  if (!grid)
    return NULL;
  memset(grid, 0, bytes);
  grid->request = request;
  grid->program = program;
  grid->blocks = volume_of(request->grid);
  grid->threads = (uint32_t)volume_of(request->block);
  grid->warps = (grid->threads + LANES - 1) / LANES;
  grid->shared_begin = program->uses_reserved_shared ? 0 : RESERVED_SHARED_BYTES;
  grid->shared_end = program->dynamic_shared_address + request->dynamic_shared_bytes;
  grid->parameters = (char *)(grid + 1);
  if (program->facts.parameter_bytes)
    memcpy(grid->parameters, request->parameters, program->facts.parameter_bytes);
  for (uint32_t i = 0; i < grid->threads; i++) {
    grid->thread_index[0][i] = i % request->block.x;
    grid->thread_index[1][i] = i / request->block.x % request->block.y;
    grid->thread_index[2][i] = i / request->block.x / request->block.y;
  }
  grid->blocks_in_budget = STATE_BUDGET / block_bytes(grid);
  // The blocks of a cooperative launch are sure to wait for one another.
  grid->longest_wait = request->workspace ? UINT64_MAX : 0;
  pthread_mutex_init(&grid->lock, NULL);
  return grid;
}

enum incident_kind grid_run(const struct grid_request *request) {
  int program_errno = errno;
  struct grid *grid = new_grid(request);
  if (!grid) {
    struct incident incident = {
        .kind = INCIDENT_NO_MEMORY, .kernel = request->program->facts.symbol, .what = NO_MEMORY};
    if (request->listener.incident)
      request->listener.incident(request->listener.context, &incident);
    return incident.kind;
  }
  // The program may have set its own rounding, flushing or traps.
  fenv_t environment;
  fegetenv(&environment);
  fesetenv(FE_DFL_ENV);
  run_blocks(grid);
  fesetenv(&environment);

  report_incidents(grid);
  enum incident_kind kind = grid->failure.kind;
  pthread_mutex_destroy(&grid->lock);
  free(grid);
  errno = program_errno;
  return kind;
}
