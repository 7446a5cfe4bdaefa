#include "cpu/device/workers.h"

#include "cpu/device/collections.h"
#include "cpu/device/device.h"
#include "cpu/device/stopping.h"
#include "support/clock.h"
#include <fenv.h>
#include <signal.h>
#include <stdlib.h>

// Idle workers end, or they would keep a process alive whose own threads have all ended.
#define IDLE_NS 300000000ULL

struct worker {
  void (*job)(void *context); // Null while it is idle.
  void *context;
  pthread_cond_t has_job;
  struct worker *next_idle;
};

static struct worker *idle;

static void *serve(void *argument) {
  struct worker *worker = argument;
  // The program may have changed the rounding, or have had denormals flushed.
  fesetenv(FE_DFL_ENV);
  device_lock();
  while (worker->job) {
    worker->job(worker->context);
    worker->job = NULL;
    worker->next_idle = idle;
    idle = worker;
    for (uint64_t deadline = monotonic_ns() + IDLE_NS; !worker->job && monotonic_ns() < deadline;)
      device_wait(&worker->has_job, deadline);
  }
  struct worker **link = &idle;
  while (*link != worker)
    link = &(*link)->next_idle;
  *link = worker->next_idle;
  device_unlock();
  pthread_cond_destroy(&worker->has_job);
  free(worker);
  return NULL;
}

// Signals that are meant for the program go to its own threads.
static bool shun_signals(pthread_attr_t *attributes) {
  sigset_t blocked;
  return !sigfillset(&blocked) && !sigdelset(&blocked, SIGSEGV) && !sigdelset(&blocked, SIGBUS) &&
         !pthread_attr_setsigmask_np(attributes, &blocked);
}

static void start(struct worker *worker) {
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) || !shun_signals(&attributes) ||
      pthread_cond_init(&worker->has_job, NULL) ||
      pthread_create(&thread, &attributes, serve, worker))
    stop_for_memory();
  pthread_detach(thread);
  pthread_attr_destroy(&attributes);
}

void workers_run(void (*job)(void *context), void *context) {
  struct worker *worker = idle ? idle : allocate(sizeof *worker);
  worker->job = job;
  worker->context = context;
  if (idle) {
    idle = worker->next_idle;
    pthread_cond_signal(&worker->has_job);
  } else {
    start(worker);
  }
}
