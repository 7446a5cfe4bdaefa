#include "cpu/device/incidents.h"

#include "cpu/device/device.h"
#include "cpu/device/kernel_names.h"
#include "cpu/device/progress.h"
#include "session/guest.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_STRAY_READ_WARNINGS = 5 };

static const struct simulator_listener *_Atomic listener;

void incidents_listen(const struct simulator_listener *given) {
  listener = given;
}

// From the working directory if the file is under it, as a report has it.
static const char *shorten(const char *file) {
  char *folder = get_current_dir_name();
  size_t length = folder ? strlen(folder) : 0;
  if (length && !strncmp(file, folder, length) && file[length] == '/')
    file += length + 1;
  free(folder);
  while (!strncmp(file, "./", 2))
    file += 2;
  return file;
}

static void tell_user(const struct incident *incident, const char *label) {
  char line[sizeof ":4294967295"] = "";
  char kernel[KERNEL_NAME_BYTES] = "";
  if (incident->line)
    snprintf(line, sizeof line, ":%u", incident->line);
  if (incident->kernel)
    name_kernel(kernel, incident->kernel);
  const char *file = incident->file ? shorten(incident->file) : NULL;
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

void incident_report(const struct incident *incident) {
  if (incident->kind != INCIDENT_STRAY_READ)
    tell_user(incident, "");
  else if (!listener)
    warn_of_stray_read(incident);
  struct incident recorded = *incident;
  if (!recorded.line)
    recorded.file = NULL; // It names a function.
  const struct simulator_listener *runtime = listener;
  if (runtime)
    runtime->incident(&recorded);
}

void incidents_tell_of_long_launch(void) {
  const struct simulator_listener *runtime = listener;
  if (runtime)
    runtime->long_launch();
}

void incidents_tell_of_stop(void) {
  const struct simulator_listener *runtime = listener;
  if (runtime)
    runtime->stopping();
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
