#include "cpu/device/queue.h"

#include "cpu/device/allocations.h"
#include "cpu/device/binaries.h"
#include "cpu/device/device.h"
#include "cpu/device/incidents.h"
#include "cpu/device/launch.h"
#include "cpu/device/options.h"
#include "cpu/device/stopping.h"
#include "cpu/device/transfer.h"
#include "cpu/device/workers.h"
#include "support/clock.h"
#include <stdlib.h>
#include <sys/queue.h>

// A host function that takes longer may be waiting for the program.
#define HOST_PATIENCE_NS 100000000ULL

enum { MAX_DEFERRED = 16384 };

// Each lane has a line of work that is ready to run.
enum lane { LANE_QUICK, LANE_KERNEL, LANE_HOST, LANES };

struct edge {
  struct work *earlier; // Null once that is done.
  struct work *later;
  struct edge *next; // Of the earlier work's.
};

struct work {
  size_t references; // The queue has one until it is done.
  struct operation *operation;
  bool is_wanted;
  bool is_stalled;
  uint64_t end_ns; // Zero until it is done.
  TAILQ_ENTRY(work) pending;
  struct work *next; // In a line.
  struct edge *followers;
  size_t unmet;
  size_t need_count;
  struct edge needs[];
};

static TAILQ_HEAD(work_list, work) pending = TAILQ_HEAD_INITIALIZER(pending);
static size_t pending_count;
static size_t unwanted_count;
static struct line {
  struct work *first;
  struct work *last;
  size_t running;
} lines[LANES];
static size_t stalled_kernels;
static uint64_t host_deadline_ns;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static _Thread_local bool is_calling_host;
static launch_watcher *watcher;

void queue_watch_launches(launch_watcher *notice) {
  watcher = notice;
}

struct work *work_add(struct operation *operation, const struct list *needs) {
  if (watcher && operation && operation->kind == OPERATION_LAUNCH) {
    const struct launch *launch = &operation->launch;
    watcher(launch->kernel->host, launch->kernel->name, launch->grid, launch->block);
  }
  struct work *work = allocate(sizeof *work + needs->count * sizeof(struct edge));
  work->references = 2;
  work->operation = operation;
  for (size_t i = 0; i < needs->count; i++) {
    struct work *earlier = needs->items[i];
    if (work_is_done(earlier))
      continue;
    struct edge *edge = &work->needs[work->need_count++];
    *edge = (struct edge){earlier, work, earlier->followers};
    earlier->followers = edge;
  }
  work->unmet = work->need_count;
  TAILQ_INSERT_TAIL(&pending, work, pending);
  pending_count++;
  unwanted_count++;
  return work;
}

void work_release(struct work *work) {
  if (work && !--work->references)
    free(work);
}

void work_hold(struct work **holder, struct work *work) {
  if (work)
    work->references++;
  work_release(*holder);
  *holder = work;
}

bool work_is_done(const struct work *work) {
  return !work || work->end_ns;
}

uint64_t work_end_ns(const struct work *work) {
  return work->end_ns;
}

static enum lane lane_of(const struct work *work) {
  switch (work->operation ? work->operation->kind : OPERATION_COPY) {
  case OPERATION_LAUNCH:
    return LANE_KERNEL;
  case OPERATION_HOST_FUNCTION:
  case OPERATION_CALLBACK:
    return LANE_HOST;
  default:
    return LANE_QUICK;
  }
}

static void line_up(struct work *work) {
  struct line *line = &lines[lane_of(work)];
  work->next = NULL;
  *(line->first ? &line->last->next : &line->first) = work;
  line->last = work;
}

static struct work *start_next(enum lane lane) {
  struct work *work = lines[lane].first;
  lines[lane].first = work->next;
  lines[lane].running++;
  return work;
}

static void finish(struct work *work) {
  lines[lane_of(work)].running--;
  work->end_ns = monotonic_ns();
  for (struct edge *edge = work->followers; edge; edge = edge->next) {
    edge->earlier = NULL;
    if (!--edge->later->unmet && edge->later->is_wanted)
      line_up(edge->later);
  }
  operation_release(work->operation);
  TAILQ_REMOVE(&pending, work, pending);
  pending_count--;
  work_release(work);
  pthread_cond_broadcast(&changed);
}

static void run_quick(struct work *work) {
  const struct operation *operation = work->operation;
  if (operation && operation->kind == OPERATION_FREE) {
    allocation_end(operation->freed);
  } else if (operation && operation->kind != OPERATION_KEEP && !device.fault) {
    device_unlock();
    enum incident_kind ending = transfer_run(operation);
    device_lock();
    if (ending)
      device_fail(incident_error(ending));
  }
  finish(work);
}

static void run_kernel(void *context);
static void run_on_host(void *context);

static void dispatch_host_function(void) {
  if (lines[LANE_HOST].first && !lines[LANE_HOST].running) {
    host_deadline_ns = monotonic_ns() + HOST_PATIENCE_NS;
    workers_run(run_on_host, start_next(LANE_HOST));
  }
}

static void dispatch(void) {
  while (lines[LANE_QUICK].first)
    run_quick(start_next(LANE_QUICK));
  if (lines[LANE_KERNEL].first && lines[LANE_KERNEL].running == stalled_kernels)
    workers_run(run_kernel, start_next(LANE_KERNEL));
  dispatch_host_function();
}

static void set_stalled(struct work *work, bool is_stalled) {
  stalled_kernels += (size_t)is_stalled - (size_t)work->is_stalled;
  work->is_stalled = is_stalled;
}

static void on_stall(void *context, bool is_stalled) {
  device_lock();
  set_stalled(context, is_stalled);
  dispatch();
  pthread_cond_broadcast(&changed);
  device_unlock();
}

static void run_kernel(void *context) {
  struct work *work = context;
  enum incident_kind ending = INCIDENT_NONE;
  if (!device.fault) {
    device_unlock();
    ending = launch_run(&work->operation->launch, on_stall, work);
    device_lock();
  }
  if (incident_error(ending))
    device_fail(incident_error(ending));
  bool stops = incident_stops_run(ending) && stop_claim();
  set_stalled(work, false);
  finish(work);
  dispatch();
  if (stops)
    stop_finish();
}

static void run_on_host(void *context) {
  struct work *work = context;
  const struct host_call *call = &work->operation->host;
  cudaError_t fault = device.fault;
  device_unlock();
  is_calling_host = true;
  if (call->callback)
    call->callback(call->stream, fault, call->data);
  else if (!fault)
    call->function(call->data);
  is_calling_host = false;
  device_lock();
  finish(work);
  dispatch();
}

bool queue_is_calling_host(void) {
  return is_calling_host;
}

static void push_if_unwanted(struct work **stack, struct work *work) {
  if (!work || work->is_wanted)
    return;
  work->is_wanted = true;
  unwanted_count--;
  work->next = *stack;
  *stack = work;
}

static void want(struct work *goal) {
  struct work *stack = NULL;
  push_if_unwanted(&stack, goal);
  while (stack) {
    struct work *work = stack;
    stack = work->next;
    for (size_t i = 0; i < work->need_count; i++)
      push_if_unwanted(&stack, work->needs[i].earlier);
    if (!work->unmet)
      line_up(work);
  }
}

static void want_all(void) {
  for (struct work *work = TAILQ_FIRST(&pending); work && unwanted_count;
       work = TAILQ_NEXT(work, pending))
    want(work);
  dispatch();
}

static bool is_host_function_fresh(void) {
  return lines[LANE_HOST].running && monotonic_ns() < host_deadline_ns;
}

// Runs what is wanted until the goal is done or, with or without one, all that runs only waits.
static void settle(const struct work *goal) {
  dispatch();
  while (!goal || !goal->end_ns) {
    bool is_fresh = is_host_function_fresh();
    if (!is_fresh && !lines[LANE_QUICK].running && lines[LANE_KERNEL].running == stalled_kernels)
      return;
    device_wait(&changed, is_fresh ? host_deadline_ns : 0);
  }
}

// Stalled work may be waiting for work that was put off, in a way that no stream shows.
static bool advance(struct work *goal) {
  want(goal);
  settle(goal);
  if (!goal->end_ns && unwanted_count) {
    want_all();
    settle(goal);
  }
  return goal->end_ns;
}

void queue_submit(struct work *work) {
  if (options.defers_work && unwanted_count <= MAX_DEFERRED)
    return;
  struct work *goal = NULL;
  work_hold(&goal, options.defers_work ? TAILQ_FIRST(&pending) : work);
  advance(goal);
  work_release(goal);
}

void queue_start(struct work *work) {
  if (work->unmet) {
    work->is_wanted = true;
    unwanted_count--;
    return;
  }
  want(work);
  dispatch_host_function();
}

// Takes over a reference.
static void await_held(struct work *goal) {
  while (!work_is_done(goal) && !advance(goal))
    device_wait(&changed, 0);
  work_release(goal);
}

void queue_await(struct work *work) {
  struct work *goal = NULL;
  work_hold(&goal, work);
  await_held(goal);
}

bool queue_poll(struct work *work, bool *was_polled) {
  if (work_is_done(work) || !options.defers_work)
    return work_is_done(work);
  *was_polled = !*was_polled;
  if (*was_polled)
    return false;
  struct work *goal = NULL;
  work_hold(&goal, work);
  bool is_done = advance(goal);
  work_release(goal);
  return is_done;
}

void queue_await_all(void) {
  struct list all = {0};
  for (struct work *work = TAILQ_FIRST(&pending); work; work = TAILQ_NEXT(work, pending))
    list_add(&all, work);
  struct work *end = work_add(NULL, &all);
  list_clear(&all);
  want_all();
  await_held(end);
}

void queue_run_all(void) {
  want_all();
  settle(NULL);
}

void queue_cancel_kernels(void) {
  if (!lines[LANE_KERNEL].running)
    return;
  device_fail(cudaErrorCudartUnloading);
  want_all();
  while (lines[LANE_KERNEL].running || lines[LANE_QUICK].running)
    device_wait(&changed, 0);
  if (device.fault == cudaErrorCudartUnloading) {
    device.fault = device.sticky = cudaSuccess;
    device.cancels_grids = false;
  }
}
