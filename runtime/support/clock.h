// Times in nanoseconds, on the clock that never jumps.
#ifndef WARPTALLY_SUPPORT_CLOCK_H
#define WARPTALLY_SUPPORT_CLOCK_H

#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_SECOND 1000000000U

static inline uint64_t ns_of(struct timespec time) {
  return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static inline uint64_t monotonic_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return ns_of(now);
}

static inline struct timespec timespec_of(uint64_t ns) {
  return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

// Not nanosleep(), at which a thread can be cancelled.
static inline void nap(uint64_t ns) {
  struct timespec length = timespec_of(ns);
  syscall(SYS_nanosleep, &length, NULL);
}

#endif
