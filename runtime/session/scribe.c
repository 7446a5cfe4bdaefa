#include "session/scribe.h"

#include "support/clock.h"
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static struct worker {
  uint64_t (*round)(void);
  uint64_t rest_ns;
  _Atomic pid_t process; // Zero unless the thread runs.
  _Atomic pthread_t thread;
  sem_t bell;
  sigset_t program_mask;
} scribes[SCRIBES];

// After pthread_exit the main thread has no `exe`, but stays among the tasks. Their folder has a
// link for each, and two more. This takes no descriptor, which the program might notice.
static bool has_program_left(void) {
  nlink_t links = 3;
  for (enum scribe which = 0; which < SCRIBES; which++)
    links += scribe_is_running(which);
  char byte = 0;
  struct stat tasks;
  return readlink("/proc/self/exe", &byte, 1) < 0 &&
         (stat("/proc/self/task", &tasks) || tasks.st_nlink <= links);
}

static void *serve(void *argument) {
  struct worker *self = argument;
  self->thread = pthread_self();
  pthread_setname_np(self->thread, "warptally");
  for (;; self->rest_ns = self->round()) {
    struct timespec deadline = timespec_of(monotonic_ns() + self->rest_ns);
    if (sem_clockwait(&self->bell, CLOCK_MONOTONIC, &deadline) && has_program_left())
      break;
  }
  // The last thread to end runs the program's exit handlers.
  self->process = 0;
  self->thread = 0;
  pthread_sigmask(SIG_SETMASK, &self->program_mask, NULL);
  return NULL;
}

bool scribe_start(enum scribe which, uint64_t (*round)(void), uint64_t rest_ns) {
  struct worker *scribe = &scribes[which];
  scribe->round = round;
  scribe->rest_ns = rest_ns;
  sem_init(&scribe->bell, 0, 0);
  // A fault of its own, as in a heap that the program has damaged, must reach the handler.
  sigset_t blocked;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &blocked, &scribe->program_mask);
  pthread_t thread;
  scribe->process = getpid();
  if (pthread_create(&thread, NULL, serve, scribe))
    scribe->process = 0;
  else
    pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &scribe->program_mask, NULL);
  return scribe->process;
}

bool scribe_is_running(enum scribe which) {
  return scribes[which].process == getpid();
}

void scribe_wake(enum scribe which) {
  sem_post(&scribes[which].bell);
}

bool is_scribe_thread(void) {
  for (enum scribe which = 0; which < SCRIBES; which++)
    if (scribes[which].thread == pthread_self())
      return true;
  return false;
}
