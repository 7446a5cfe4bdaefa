// The driver functions that warptally's runtime uses. They leave the program's last error and its
// kernels' output alone, and only a launch can stop the run.
#ifndef WARPTALLY_CPU_API_DRIVER_H
#define WARPTALLY_CPU_API_DRIVER_H

#include "backend/driver.h"

void *find_driver_function(const char *symbol);
void *find_graph_function(const char *symbol);
void *find_memory_function(const char *symbol);

// Has one of cudart's functions do the work.
#define FOR_RUNTIME(call) (call_next_for_runtime(), (CUresult)(call))

// The literal has the compiler check each function against NVIDIA's prototype.
#define OWN_FUNCTION(name) {FUNCTION_SYMBOL(name), (void *)(__typeof__(name) *){own_##name}},

static inline void *find_among(const struct function_slot *functions, size_t count,
                               const char *symbol) {
  for (size_t i = 0; i < count; i++)
    if (!strcmp(functions[i].symbol, symbol))
      return functions[i].member;
  return NULL;
}

#endif
