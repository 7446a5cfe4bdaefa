#include "session/session.h"

#include "backend/context.h"
#include "backend/simulation.h"
#include "cupti/activity.h"
#include "cupti/library.h"
#include "hardware/claim.h"
#include "hardware/hardware.h"
#include "launch/registry.h"
#include "launch/slots.h"
#include "memory/allocations.h"
#include "profile/file.h"
#include "profile/listing.h"
#include "profile/writer.h"
#include "session/endings.h"
#include "session/incidents.h"
#include "session/injection.h"
#include "session/lineage.h"
#include "session/lock.h"
#include "session/scribe.h"
#include "session/settings.h"
#include "session/signals.h"
#include "session/wrappers.h"
#include "trace/labels.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define STOP_PATIENCE_NS 2000000000ULL

enum stage {
  STAGE_OFF,       // By choice, for want of a profile, or in a child of a process that uses CUDA.
  STAGE_WAITING,   // No CUDA call yet.
  STAGE_STARTING,  // One thread opens everything, under the lock.
  STAGE_NO_GPU,    // The profile will only say so.
  STAGE_PROFILING, //
  STAGE_EXITING,   // Frees in static destructors are still recorded.
};

static _Atomic enum stage stage;
static _Atomic uint64_t next_save_ns; // By one of the program's threads; mostly the scribe saves.
static pid_t loading_process;
static struct ending exit_ending;

static void end_quickly(void) {
  ending_begin((struct ending){.is_immediate = true});
}

static void start_cupti(void) {
  if (!cupti_open()) {
    cupti_warn_of_absence();
    return;
  }
  if (hardware_allows_times())
    activity_start();
  hardware_start();
  if (settings.further.kind)
    injection_listen();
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
    start_cupti();
  profile_flush();
  if (problem)
    return STAGE_NO_GPU;
  next_save_ns = endings_start() ? UINT64_MAX : monotonic_ns() + SAVE_PERIOD_NS;
  return STAGE_PROFILING;
}

bool session_start(void) {
  if (stage == STAGE_WAITING || stage == STAGE_STARTING) {
    int program_errno = errno;
    session_lock();
    if (stage == STAGE_WAITING) {
      stage = STAGE_STARTING;
      stage = open_everything();
      dlerror(); // The program must not find an error that it did not cause.
    }
    session_unlock();
    errno = program_errno;
  }
  return session_is_profiling();
}

bool session_is_profiling(void) {
  return stage >= STAGE_PROFILING;
}

void session_expect_nothing(void) {
  if (registry_is_empty())
    loading_process = 0;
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
  hardware_finish();
  driver_restore_capture(mode);
}

// A handler that calls exit may have interrupted the runtime, malloc or the driver.
static bool exit_from_handler(void) {
  if (lock_holder() != pthread_self() &&
      !(scribe_is_running(SCRIBE_SAVER) && is_in_signal_handler()))
    return false;
  exit_ending.is_immediate = true;
  ending_begin(exit_ending);
  stage = STAGE_OFF;
  settings.enabled = false; // Unloading kernels takes the registry's lock.
  save_no_more();
  lock_forsake();
  ending_release();
  return true;
}

static void leave_cuda(int status, void *unused) {
  (void)unused;
  ending_give_way();
  if (stage != STAGE_PROFILING)
    return;
  exit_ending = (struct ending){.has_status = true, .status = status};
  if (exit_from_handler())
    return;
  stage = STAGE_EXITING;
  save_allow_times(false);
  session_collect();
  labels_stop();
  session_lock();
  allocations_verify();
  save_changes();
  session_unlock();
}

// Exit handlers run in reverse, so one that is registered after CUDA has started can still use it.
// Only that one keeps the scribe out of CUDA's teardown.
void session_guard_exit(void) {
  save_allow_times(!on_exit(leave_cuda, NULL));
}

void session_see_context(void) {
  if (stage == STAGE_PROFILING && hardware_see_context())
    session_guard_exit(); // Sampling has loaded libraries with handlers of their own.
}

void session_after_call(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (stage != STAGE_PROFILING)
    return;
  pthread_once(&once, session_guard_exit);
  uint64_t due = next_save_ns;
  if (due == UINT64_MAX || monotonic_ns() < due)
    return;
  uint64_t next = scribe_is_running(SCRIBE_SAVER) ? UINT64_MAX : monotonic_ns() + SAVE_PERIOD_NS;
  if (!atomic_compare_exchange_strong(&next_save_ns, &due, next))
    return;
  save_fetch_times(false);
  session_lock();
  save_changes();
  session_unlock();
}

// Call with the lock.
static void end_profile(const struct ending *ending) {
  if (stage == STAGE_OFF || (stage == STAGE_WAITING && !profile_open()))
    return;
  allocations_finish(ending->has_status && !(ending->status & 0xff));
  save_set_ending(ending);
  save_changes();
  save_no_more();
  stage = STAGE_OFF;
  save_announce();
}

static void save_if_started(void) {
  if (stage >= STAGE_PROFILING)
    save_changes();
}

static void save_soon(void) {
  lock_run_soon(save_if_started);
}

static void hear_incident(const struct incident *incident) {
  int program_errno = errno;
  if (stage != STAGE_OFF && incidents_add(incident)) {
    next_save_ns = 0; // The launch itself may be recorded only once this has returned.
    save_soon();
  }
  errno = program_errno;
}

// The executor may stop the run inside a driver call that is made under the lock, by this thread or
// by one that will never return.
static void hear_stop(void) {
  bool had_lock = lock_holder() == pthread_self();
  if (stage == STAGE_OFF || (!had_lock && !lock_within(STOP_PATIENCE_NS)))
    return;
  slots_abandon();
  end_profile(&(struct ending){.is_stopped = true});
  stage = STAGE_OFF;
  if (!had_lock)
    session_unlock();
}

// CUDA does not survive a fork, and the child must not end its parent's profile.
static void enter_child(void) {
  int program_errno = errno;
  lock_reset();
  lineage_descend();
  if (stage != STAGE_WAITING) {
    stage = STAGE_OFF;
    signals_release();
    file_disown();
    listing_leave();
    claims_abandon();
  }
  errno = program_errno;
}

// glibc passes main's arguments to constructors.
__attribute__((constructor)) static void load(int argc, char **argv) {
  int program_errno = errno;
  wrappers_load();
  receive_settings_as_rank();
  settings_load_device();
  if (simulation_load(argv))
    settings_load(argc, argv);
  if (settings.enabled) {
    loading_process = getpid();
    lineage_load();
    listing_join();
    wrappers_impose();
    pthread_atfork(NULL, NULL, enter_child);
    at_quick_exit(end_quickly);
    stage = STAGE_WAITING;
    static const struct simulator_listener listener = {hear_incident, save_soon, hear_stop};
    if (simulator)
      simulator->listen(&listener);
  }
  errno = program_errno;
}

// Runs after every exit handler and every destructor of the program.
__attribute__((destructor)) static void unload(void) {
  ending_give_way();
  if (stage == STAGE_OFF || (stage == STAGE_WAITING && getpid() != loading_process) ||
      exit_from_handler())
    return;
  if (simulator)
    session_start(); // Even a profile without a call says that it is simulated.
  session_lock();
  end_profile(&exit_ending);
  session_unlock();
  ending_give_way();
}
