// What the runtime for builds without counters has in place of a session.
#include "backend/simulation.h"
#include "early/observer.h"
#include <dlfcn.h>
#include <string.h>

const struct simulator *simulator;

__attribute__((constructor)) static void find_simulator(void) {
  const struct simulator *found = dlsym(RTLD_DEFAULT, SIMULATOR_SYMBOL);
  dlerror(); // The program must not find an error that it did not cause.
  if (found && !strcmp(found->version, WT_VERSION))
    simulator = found;
}

void observe_verdict(uint64_t address, bool is_proved, const char *text) {
  (void)address, (void)is_proved, (void)text;
}

void observe_hint(uint64_t address) {
  (void)address;
}

uint64_t observe_release(uint64_t address) {
  (void)address;
  return 0;
}

void observe_own_free(uint64_t id) {
  (void)id;
}

void observe_no_free(uint64_t id) {
  (void)id;
}

uint64_t observe_own_calls(void) {
  return 0;
}

void observe_own_calls_end(uint64_t start) {
  (void)start;
}
