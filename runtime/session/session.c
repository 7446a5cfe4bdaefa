#include "session/session.h"

#include "backend/driver.h"
#include "cupti/activity.h"
#include "cupti/times.h"
#include "hooks/sites.h"
#include "launch/kernels.h"
#include "launch/slots.h"
#include "memory/allocations.h"
#include "profile/writer.h"
#include "session/guest.h"
#include "session/settings.h"
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define FLUSH_PERIOD_NS 2000000000ULL

enum stage {
  STAGE_OFF,       // By choice, for want of a profile, or in a child of a process that uses CUDA.
  STAGE_WAITING,   // No CUDA call yet.
  STAGE_NO_GPU,    // The profile will only say so.
  STAGE_PROFILING, //
  STAGE_EXITING,   // Frees in static destructors are still recorded.
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic enum stage stage;
static _Atomic uint64_t next_flush_ns;
static pid_t loading_process;
static int exit_status = -1;

uint64_t monotonic_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

void session_lock(void) {
  pthread_mutex_lock(&lock);
}

void session_unlock(void) {
  pthread_mutex_unlock(&lock);
}

static enum stage open_everything(void) {
  if (!profile_open())
    return STAGE_OFF;
  const char *problem = driver_open();
  if (problem)
    record_warning(
        "no-gpu",
        "no GPU can be used (%s), so nothing is measured; run on a machine with an NVIDIA "
        "GPU, or see `warptally doctor`",
        problem);
  else
    activity_start();
  profile_flush();
  next_flush_ns = monotonic_ns() + FLUSH_PERIOD_NS;
  return problem ? STAGE_NO_GPU : STAGE_PROFILING;
}

bool session_start(void) {
  if (stage == STAGE_WAITING) {
    int program_errno = errno;
    session_lock();
    if (stage == STAGE_WAITING)
      stage = open_everything();
    session_unlock();
    errno = program_errno;
  }
  return stage >= STAGE_PROFILING;
}

bool session_has_cuda(void) {
  return stage == STAGE_PROFILING;
}

static void write_changes(void) {
  session_lock();
  slots_harvest();
  kernels_write();
  times_write();
  sites_write();
  allocations_write();
  profile_flush();
  session_unlock();
}

void session_collect(void) {
  CUstreamCaptureMode mode = driver_relax_capture();
  session_lock();
  slots_drain();
  session_unlock();
  activity_flush(true);
  driver_restore_capture(mode);
}

static void leave_cuda(int status, void *unused) {
  (void)unused;
  if (stage != STAGE_PROFILING)
    return;
  stage = STAGE_EXITING;
  exit_status = status & 0xff;
  session_collect();
  session_lock();
  allocations_verify();
  session_unlock();
  write_changes();
}

// Exit handlers run in reverse, so one that is registered after CUDA has started can still use it.
static void register_exit_handler(void) {
  on_exit(leave_cuda, NULL);
}

void session_after_call(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (stage != STAGE_PROFILING)
    return;
  pthread_once(&once, register_exit_handler);
  uint64_t now = monotonic_ns();
  uint64_t due = next_flush_ns;
  if (now < due || !atomic_compare_exchange_strong(&next_flush_ns, &due, now + FLUSH_PERIOD_NS))
    return;
  CUstreamCaptureMode mode = driver_relax_capture();
  activity_flush(false);
  driver_restore_capture(mode);
  write_changes();
}

// CUDA does not survive a fork, and the child must not end its parent's profile.
static void enter_child(void) {
  pthread_mutex_init(&lock, NULL);
  if (stage != STAGE_WAITING)
    stage = STAGE_OFF;
}

// glibc passes main's arguments to constructors.
__attribute__((constructor)) static void load(int argc, char **argv) {
  int program_errno = errno;
  settings_load(argc, argv);
  if (settings.enabled) {
    loading_process = getpid();
    pthread_atfork(NULL, NULL, enter_child);
    stage = STAGE_WAITING;
  }
  errno = program_errno;
}

// Runs after every exit handler and every destructor of the program.
__attribute__((destructor)) static void unload(void) {
  if (stage == STAGE_OFF)
    return;
  if (stage == STAGE_WAITING && (getpid() != loading_process || !profile_open()))
    return;
  write_changes();
  session_lock();
  stage = STAGE_OFF;
  record_begin("end");
  if (exit_status >= 0)
    record_number("status", (uint64_t)exit_status);
  record_end();
  profile_flush();
  if (profile_path() && !settings.quiet && !settings.profile_list)
    guest_say("see the results with: warptally report %s", profile_path());
  session_unlock();
}
