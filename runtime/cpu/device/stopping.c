#include "cpu/device/stopping.h"

#include "cpu/device/caller.h"
#include "cpu/device/device.h"
#include "cpu/device/incidents.h"
#include "cpu/device/output.h"
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static _Atomic bool is_stopping;
static _Thread_local bool is_stopping_here;

void stop_if_stopping(void) {
  while (is_stopping && !is_stopping_here && !device.is_forked)
    pause();
}

bool stop_claim(void) {
  if (is_stopping && !device.is_forked)
    return is_stopping_here;
  is_stopping = is_stopping_here = true;
  device_fail(cudaErrorLaunchFailure);
  return true;
}

static _Noreturn void leave(void) {
  fflush(NULL);
  _exit(SIMULATOR_STOP_STATUS);
}

void stop_finish(void) {
  if (device_is_locked_here())
    device_unlock();
  if (!device.is_forked) {
    output_flush();
    incidents_tell_of_stop();
  }
  leave();
}

// Returns only in the thread that is to end the run.
static void begin_stop(void) {
  if (!device_is_locked_here())
    device_lock();
  stop_claim();
  device_unlock();
  stop_if_stopping();
  fflush(stdout);
}

void stop_because(const char *reason) {
  begin_stop();
  struct incident incident = {.kind = INCIDENT_UNSUPPORTED};
  snprintf(incident.what, sizeof incident.what, "%s", reason);
  incident_report(&incident);
  stop_finish();
}

void stop_at_call(const char *format, ...) {
  begin_stop();
  struct caller caller;
  caller_find(&caller);
  struct incident incident = {.kind = INCIDENT_UNSUPPORTED,
                              .file = caller.place[0] ? caller.place : NULL,
                              .line = caller.line};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(incident.what, sizeof incident.what, format, arguments);
  va_end(arguments);
  incident_report(&incident);
  stop_finish();
}

void stop_unsupported(const char *what) {
  stop_at_call("%s is not supported on the CPU executor; run this program on a GPU", what);
}

void stop_for_memory(void) {
  const struct incident incident = {.kind = INCIDENT_NO_MEMORY,
                                    .what = "the CPU executor has run out of memory or threads"};
  incident_report(&incident);
  leave();
}
