#include "session/session.h"

#include "backend/context.h"
#include "backend/simulation.h"
#include "cupti/activity.h"
#include "cupti/times.h"
#include "hooks/sites.h"
#include "launch/kernels.h"
#include "launch/slots.h"
#include "memory/allocations.h"
#include "profile/writer.h"
#include "session/guest.h"
#include "session/incidents.h"
#include "session/settings.h"
#include "support/clock.h"
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define FLUSH_PERIOD_NS 2000000000ULL
enum { STOP_PATIENCE_SECONDS = 2 };

enum stage {
  STAGE_OFF,       // By choice, for want of a profile, or in a child of a process that uses CUDA.
  STAGE_WAITING,   // No CUDA call yet.
  STAGE_NO_GPU,    // The profile will only say so.
  STAGE_PROFILING, //
  STAGE_EXITING,   // Frees in static destructors are still recorded.
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holds_lock;
static _Atomic bool is_write_wanted; // By a thread that could not wait for the lock.
static _Atomic enum stage stage;
static _Atomic uint64_t next_flush_ns;
static pid_t loading_process;
static int exit_status = -1;

// Call with the lock.
static void write_changes(void) {
  slots_harvest();
  kernels_write();
  times_write();
  sites_write();
  allocations_write();
  incidents_write();
  profile_flush();
}

// If another thread has the lock, that one writes as it lets go.
static void write_if_wanted(void) {
  while (is_write_wanted && !pthread_mutex_trylock(&lock)) {
    is_write_wanted = false;
    if (stage >= STAGE_PROFILING)
      write_changes();
    pthread_mutex_unlock(&lock);
  }
}

void session_lock(void) {
  pthread_mutex_lock(&lock);
  holds_lock = true;
}

void session_unlock(void) {
  holds_lock = false;
  pthread_mutex_unlock(&lock);
  write_if_wanted();
}

static enum stage open_everything(void) {
  if (!profile_open())
    return STAGE_OFF;
  const char *problem = driver_open();
  if (problem)
    record_warning(
        "no-gpu",
        "no GPU can be used (%s), so nothing is measured; run on a machine with an NVIDIA "
        "GPU, or start the program with `warptally run --device cpu`, or see `warptally doctor`",
        problem);
  else if (simulator)
    describe_device(0);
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

void session_collect(void) {
  if (simulator)
    simulator->run_queued(); // Untouched kernels have no slot to wait for, but may go wrong too.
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
  write_changes();
  session_unlock();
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
  session_lock();
  write_changes();
  session_unlock();
}

// Call with the lock.
static void end_profile(bool is_stopped) {
  write_changes();
  stage = STAGE_OFF;
  record_begin("end");
  if (exit_status >= 0 && !is_stopped)
    record_number("status", (uint64_t)exit_status);
  record_flag("stopped", is_stopped);
  record_end();
  profile_flush();
  if (!profile_path() || settings.profile_list)
    return;
  if (incidents_have_stray_read())
    guest_say("warning: a kernel read out of bounds; see where with: warptally report %s",
              profile_path());
  else if (!settings.quiet)
    guest_say("see the results with: warptally report %s", profile_path());
}

static void write_soon(void) {
  is_write_wanted = true;
  write_if_wanted();
}

static void hear_incident(const struct incident *incident) {
  int program_errno = errno;
  if (stage != STAGE_OFF && incidents_add(incident)) {
    next_flush_ns = 0; // The launch itself may be recorded only once this has returned.
    write_soon();
  }
  errno = program_errno;
}

// The executor may stop the run inside a driver call that is made under the lock, by this thread or
// by one that will never return.
static void hear_stop(void) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += STOP_PATIENCE_SECONDS;
  bool had_lock = holds_lock;
  if (stage == STAGE_OFF || (!had_lock && pthread_mutex_timedlock(&lock, &deadline)))
    return;
  if (stage != STAGE_OFF && (stage != STAGE_WAITING || profile_path() || profile_open())) {
    slots_abandon();
    end_profile(true);
  }
  stage = STAGE_OFF;
  if (!had_lock)
    pthread_mutex_unlock(&lock);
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
  settings_load_device();
  if (simulation_load(argv))
    settings_load(argc, argv);
  if (settings.enabled) {
    loading_process = getpid();
    pthread_atfork(NULL, NULL, enter_child);
    stage = STAGE_WAITING;
    static const struct simulator_listener listener = {hear_incident, write_soon, hear_stop};
    if (simulator)
      simulator->listen(&listener);
  }
  errno = program_errno;
}

// Runs after every exit handler and every destructor of the program.
__attribute__((destructor)) static void unload(void) {
  if (stage == STAGE_OFF || (stage == STAGE_WAITING && getpid() != loading_process))
    return;
  if (simulator)
    session_start(); // Even a profile without a call says that it is simulated.
  session_lock();
  if (stage != STAGE_OFF && (stage != STAGE_WAITING || profile_open()))
    end_profile(false);
  session_unlock();
}
