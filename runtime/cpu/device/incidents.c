#include "cpu/device/incidents.h"

#include "abi/abi.h"
#include "cpu/device/caller.h"
#include "cpu/device/device.h"
#include "cpu/device/output.h"
#include "cpu/device/progress.h"
#include "session/guest.h"
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_STRAY_READ_WARNINGS = 5 };

// Null in a process without a C++ library.
char *demangle(const char *symbol, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle") __attribute__((weak, visibility("default")));

static const struct simulator_listener *_Atomic listener;
static struct simulator_listener listener_copy;
static _Atomic bool is_stopping;
static _Thread_local bool is_stopping_here;

// Where the parameters of a demangled function begin, or its end if it has none.
static size_t parameters_of(const char *text) {
  size_t length = strlen(text);
  int depth = 0;
  for (size_t at = length; at-- && text[length - 1] == ')';) {
    depth += (text[at] == ')') - (text[at] == '(');
    if (!depth)
      return at;
  }
  return length;
}

static const char *without_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

void name_kernel(char name[KERNEL_NAME_BYTES], const char *symbol) {
  symbol = without_prefix(symbol, WT_TWIN_PREFIX);
  char *demangled =
      demangle && !strncmp(symbol, "_Z", 2) ? demangle(symbol, NULL, NULL, NULL) : NULL;
  const char *text = demangled ? without_prefix(demangled, "void ") : symbol;
  snprintf(name, KERNEL_NAME_BYTES, "%.*s", (int)parameters_of(text), text);
  free(demangled);
  for (; *name; name++)
    if ((unsigned char)*name < ' ')
      *name = '?';
}

void incidents_listen(const struct simulator_listener *given) {
  if (given)
    listener_copy = *given;
  listener = given ? &listener_copy : NULL;
}

static void tell_user(const struct incident *incident, const char *label) {
  char line[sizeof ":4294967295"] = "";
  char kernel[KERNEL_NAME_BYTES] = "";
  if (incident->line)
    snprintf(line, sizeof line, ":%u", incident->line);
  if (incident->kernel)
    name_kernel(kernel, incident->kernel);
  const char *file = incident->file ? without_prefix(incident->file, "./") : NULL;
  bool has_who = incident->who[0];
  progress_erase();
  guest_say("%s%s%s%s%s%s%s%s%s%s", label, file ? file : "", file ? line : "", file ? ": " : "",
            kernel, kernel[0] ? ": " : "", incident->what, has_who ? " (" : "", incident->who,
            has_who ? ")" : "");
}

// With no runtime there is no report, so the first few lines whose reads stray are named here.
static void warn_of_stray_read(const struct incident *incident) {
  static uint32_t lines[MAX_STRAY_READ_WARNINGS];
  static size_t count;
  device_lock();
  bool is_new = count < MAX_STRAY_READ_WARNINGS;
  for (size_t i = 0; i < count; i++)
    is_new &= lines[i] != incident->line;
  if (is_new)
    lines[count++] = incident->line;
  device_unlock();
  if (is_new)
    tell_user(incident, "warning: ");
}

static void tell_runtime(const struct incident *incident) {
  const struct simulator_listener *runtime = listener;
  if (runtime && runtime->incident)
    runtime->incident(incident);
}

void incident_report(const struct incident *incident) {
  if (incident->kind != INCIDENT_STRAY_READ)
    tell_user(incident, "");
  else if (!listener)
    warn_of_stray_read(incident);
  tell_runtime(incident);
}

cudaError_t incident_error(enum incident_kind kind) {
  switch (kind) {
  case INCIDENT_NONE:
  case INCIDENT_STRAY_READ:
    return cudaSuccess;
  case INCIDENT_STRAY_WRITE:
  case INCIDENT_USE_AFTER_FREE:
  case INCIDENT_STACK_OVERFLOW:
    return cudaErrorIllegalAddress;
  case INCIDENT_MISALIGNED:
    return cudaErrorMisalignedAddress;
  case INCIDENT_ASSERTION:
    return cudaErrorAssert;
  case INCIDENT_BAD_CALL:
    return cudaErrorIllegalInstruction;
  default:
    return cudaErrorLaunchFailure;
  }
}

bool incident_stops_run(enum incident_kind kind) {
  return kind == INCIDENT_UNSUPPORTED || kind == INCIDENT_NO_MEMORY;
}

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
  const struct simulator_listener *runtime = listener;
  if (!device.is_forked) {
    output_flush();
    if (runtime && runtime->stopping)
      runtime->stopping();
  }
  leave();
}

void stop_at_call(const char *format, ...) {
  if (!device_is_locked_here())
    device_lock();
  stop_claim();
  device_unlock();
  stop_if_stopping();
  struct caller caller;
  caller_find(&caller);
  struct incident incident = {.kind = INCIDENT_UNSUPPORTED,
                              .file = caller.place[0] ? caller.place : NULL,
                              .line = caller.line};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(incident.what, sizeof incident.what, format, arguments);
  va_end(arguments);
  fflush(stdout);
  tell_user(&incident, "");
  if (!caller.line)
    incident.file = NULL;
  tell_runtime(&incident);
  stop_finish();
}

void stop_unsupported(const char *what) {
  stop_at_call("%s is not supported on the CPU executor; run this program on a GPU", what);
}

void stop_for_memory(void) {
  const struct incident incident = {.kind = INCIDENT_NO_MEMORY,
                                    .what = "the CPU executor has run out of memory or threads"};
  tell_user(&incident, "");
  tell_runtime(&incident);
  leave();
}
