#include "hardware/hardware.h"

#include "backend/driver.h"
#include "hardware/captures.h"
#include "hardware/cubins.h"
#include "hardware/functions.h"
#include "hardware/further_launches.h"
#include "hardware/gate.h"
#include "hardware/notices.h"
#include "hardware/resources.h"
#include "hardware/sampler.h"
#include "hardware/sass_run.h"
#include "session/settings.h"
#include "support/clock.h"
#include "trace/labels.h"
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#define STOP_PATIENCE_NS (2ULL * NS_PER_SECOND)

static _Atomic uint32_t period_log2; // Zero unless samples are taken.
static _Atomic bool is_over;

bool hardware_allows_times(void) {
  return settings.further.kind != FURTHER_METRICS && settings.further.kind != FURTHER_SASS;
}

static uint32_t chosen_period(void) {
  if (settings.further.kind != FURTHER_SAMPLES)
    return settings.samples && !settings.further.kind ? LONGEST_SAMPLING_PERIOD : 0;
  long asked = strtol(settings.further.detail, NULL, 10);
  return asked >= SHORTEST_SAMPLING_PERIOD && asked < LONGEST_SAMPLING_PERIOD
             ? (uint32_t)asked
             : LONGEST_SAMPLING_PERIOD;
}

void hardware_start(void) {
  resources_read_limits();
  period_log2 = chosen_period();
  if (period_log2 || settings.further.kind == FURTHER_SASS)
    cubins_start();
}

void hardware_write(void) {
  notices_write();
  further_write_metrics();
  sass_write_missed();
  functions_write(settings.further.kind == FURTHER_SASS ? "sass" : "samples", period_log2);
}

// A thread that was cancelled here would keep its claim, and lose the launch that it is making.
static bool start_sampling(CUcontext context, bool is_in_use) {
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  CUstreamCaptureMode mode = driver_relax_capture();
  uint64_t own_start = label_own();
  bool is_new = sampler_start(context, period_log2, is_in_use);
  label_own_end(own_start);
  driver_restore_capture(mode);
  dlerror(); // The program must not find an error that it did not cause.
  pthread_setcancelstate(cancel_state, NULL);
  return is_new;
}

void hardware_see_new_context(CUcontext context) {
  if (period_log2 && !is_over)
    start_sampling(context, false);
}

bool hardware_see_context(void) {
  static _Thread_local uint64_t seen;
  if (!period_log2 || is_over)
    return false;
  CUcontext context = driver_current_context();
  uint64_t id = driver_context_id(context);
  if (!id || id == seen || sampler_has_tried(id)) {
    seen = id;
    return false;
  }
  if (!captures_hold_off()) {
    notice(NOTICE_LOSS, "sampling can't start during the capture of a stream, so launches before "
                        "its end have no stall samples");
    return false;
  }
  seen = id;
  bool is_new = start_sampling(context, true);
  captures_admit();
  return is_new;
}

void hardware_see_launch(CUpti_CallbackId id, const CUpti_CallbackData *call) {
  if (hardware_allows_times())
    return;
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  CUstreamCaptureMode mode = driver_relax_capture();
  further_see_launch(id, call);
  driver_restore_capture(mode);
  pthread_setcancelstate(cancel_state, NULL);
}

void hardware_fetch(void) {
  sampler_fetch();
}

void hardware_stop(CUcontext context) {
  sampler_stop(context);
  further_stop(context);
}

static void *await_work(void *unused) {
  driver_relax_capture();
  sampler_await_work();
  return unused;
}

static void *stop_all(void *unused) {
  driver_relax_capture();
  sampler_stop(NULL);
  return unused;
}

// A program may exit while a kernel never ends. Returns whether the job was done in time.
static bool do_patiently(void *(*job)(void *)) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_t thread;
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool has_thread = !pthread_create(&thread, NULL, job, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  struct timespec deadline = timespec_of(monotonic_ns() + STOP_PATIENCE_NS);
  bool is_done = has_thread && !pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &deadline);
  if (has_thread && !is_done)
    pthread_detach(thread);
  return is_done;
}

// Work that the gate could not see may be waiting inside the driver for room in a queue.
static bool stop_sampling(void) {
  if (!gate_close())
    return false;
  bool has_stopped = do_patiently(await_work) && do_patiently(stop_all);
  gate_open();
  return has_stopped;
}

void hardware_finish(void) {
  is_over = true;
  if (sampler_has_started() && !stop_sampling())
    notice(NOTICE_LOSS, "the GPU was still at work when the program ended, so its last stall "
                        "samples are missing");
  further_stop(NULL);
}
