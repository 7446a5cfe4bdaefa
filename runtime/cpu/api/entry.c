#include "cpu/api/entry.h"

#include "cpu/api/generated.h"
#include "cpu/device/queue.h"
#include <errno.h>

static _Thread_local struct {
  unsigned rules;
  int program_errno;
  cudaError_t last_error;
  bool is_runtimes;
} call;

cudaError_t call_enter(unsigned rules) {
  call.rules = rules;
  call.program_errno = errno;
  device_lock();
  device_start();
  if (device.is_forked)
    return cudaErrorInitializationError;
  if (queue_is_calling_host())
    return cudaErrorNotPermitted;
  return rules & IGNORES_FAULTS ? cudaSuccess : device.sticky;
}

cudaError_t call_leave(cudaError_t error) {
  device_unlock();
  if (!(call.rules & SERVES_RUNTIME) && !call.is_runtimes)
    stop_if_stopping();
  if (error && error != cudaErrorNotReady && !call.is_runtimes)
    call.last_error = error;
  call.is_runtimes = false;
  errno = call.program_errno;
  return error;
}

void call_next_for_runtime(void) {
  call.is_runtimes = true;
}

cudaStream_t call_stream(cudaStream_t stream) {
  return !stream && call.rules & DEFAULTS_PER_THREAD ? cudaStreamPerThread : stream;
}

EXPORTED cudaError_t cudaPeekAtLastError(void) {
  return call.last_error;
}

EXPORTED cudaError_t cudaGetLastError(void) {
  cudaError_t error = call.last_error;
  call.last_error = cudaSuccess;
  return error;
}

const struct error_text *error_text(int code) {
  const struct error_text *text = error_texts;
  while (text->code != code && text->code != UNKNOWN_ERROR_CODE)
    text++;
  return text;
}

EXPORTED const char *cudaGetErrorName(cudaError_t error) {
  return error_text((int)error)->name;
}

EXPORTED const char *cudaGetErrorString(cudaError_t error) {
  return error_text((int)error)->meaning;
}
