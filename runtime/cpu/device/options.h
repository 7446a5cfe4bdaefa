// How the simulated device behaves, as the WARPTALLY_CPU_ variables say.
#ifndef WARPTALLY_CPU_DEVICE_OPTIONS_H
#define WARPTALLY_CPU_DEVICE_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct options {
  bool defers_work;
  bool reuses_addresses;
  bool is_quiet;
  uint32_t threads;
  uint64_t memory_bytes;
};

extern struct options options;

// Warns of each value that it can't use.
void options_load(void);

#endif
