// The settings of the CPU executor, which `warptally run` checks and the stand-in for cudart obeys.
#ifndef WARPTALLY_SUPPORT_CPU_SETTINGS_H
#define WARPTALLY_SUPPORT_CPU_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#define CPU_QUEUE_VARIABLE "WARPTALLY_CPU_QUEUE"
#define CPU_REUSE_VARIABLE "WARPTALLY_CPU_REUSE"
#define CPU_THREADS_VARIABLE "WARPTALLY_CPU_THREADS"
#define CPU_MEMORY_VARIABLE "WARPTALLY_CPU_MEMORY"

// As an H100 has.
#define DEFAULT_CPU_MEMORY (80ULL << 30)

enum cpu_setting { CPU_QUEUE, CPU_REUSE, CPU_THREADS, CPU_MEMORY, CPU_SETTINGS };

struct cpu_setting_form {
  const char *variable;
  const char *values; // What it may be, in words.
  // Gives 1 for `deferred` and for `now`, or the threads, or the bytes. False if the text is wrong.
  bool (*parse)(const char *text, uint64_t *value);
};

extern const struct cpu_setting_form cpu_setting_forms[CPU_SETTINGS];

#endif
