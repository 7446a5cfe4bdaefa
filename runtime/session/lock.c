#include "session/lock.h"

#include "session/session.h"
#include "support/clock.h"
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic pthread_t holder;
static _Atomic pthread_t forsaker;
static void (*_Atomic waiting_job)(void);
static int cancel_state; // The holder's own.

static void note_holder(pthread_t thread) {
  atomic_store_explicit(&holder, thread, memory_order_release);
}

// A thread that was cancelled at a write would keep the lock for ever.
static void hold(void) {
  note_holder(pthread_self());
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
}

static void let_go(void) {
  int state = cancel_state;
  note_holder(0);
  pthread_mutex_unlock(&lock);
  pthread_setcancelstate(state, NULL);
}

static void run_waiting_job(void) {
  while (waiting_job && !pthread_mutex_trylock(&lock)) {
    hold();
    void (*job)(void) = atomic_exchange(&waiting_job, NULL);
    if (job)
      job();
    let_go();
  }
}

void session_lock(void) {
  if (forsaker == pthread_self())
    return;
  pthread_mutex_lock(&lock);
  hold();
}

void session_unlock(void) {
  if (forsaker == pthread_self())
    return;
  let_go();
  run_waiting_job();
}

// A program's thread sanitizer may not know pthread_mutex_clocklock, and would report races.
bool lock_within(uint64_t ns) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  struct timespec deadline = timespec_of(ns_of(now) + ns);
  if (pthread_mutex_timedlock(&lock, &deadline))
    return false;
  hold();
  return true;
}

pthread_t lock_holder(void) {
  return holder;
}

void lock_run_soon(void (*job)(void)) {
  waiting_job = job;
  run_waiting_job();
}

void lock_forsake(void) {
  forsaker = pthread_self();
  if (holder == forsaker)
    let_go(); // The program may yet wait for its other threads.
}

void lock_reset(void) {
  pthread_mutex_init(&lock, NULL);
  note_holder(0);
}
