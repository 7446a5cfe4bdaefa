#include "cpu/device/output.h"

#include "cpu/device/progress.h"
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { HELD_BYTES = 1 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char held[HELD_BYTES];
static size_t held_bytes;
static bool holds_errors;

static void print(const char *text, size_t length, bool is_error) {
  if (!length)
    return;
  progress_erase();
  fwrite(text, 1, length, is_error ? stderr : stdout);
}

static void print_held(void) {
  print(held, held_bytes, holds_errors);
  held_bytes = 0;
}

void output_add(const char *text, size_t length, bool is_error) {
  pthread_mutex_lock(&lock);
  if (is_error != holds_errors || length > HELD_BYTES - held_bytes)
    print_held();
  holds_errors = is_error;
  if (length > HELD_BYTES) {
    print(text, length, is_error);
  } else {
    memcpy(held + held_bytes, text, length);
    held_bytes += length;
  }
  pthread_mutex_unlock(&lock);
}

void output_flush_if_any(void) {
  pthread_mutex_lock(&lock);
  print_held();
  pthread_mutex_unlock(&lock);
}

void output_flush(void) {
  progress_erase();
  output_flush_if_any();
}
