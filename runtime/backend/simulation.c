#include "backend/simulation.h"

#include "launch/unhooked.h"
#include "session/guest.h"
#include "session/settings.h"
#include "support/gpu.h"
#include "support/preload.h"
#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

const struct simulator *simulator;

// A library that is being opened is not yet among the program's, whatever dlopen's flags.
static bool was_loaded_at_start(void) {
  void *program = dlopen(NULL, RTLD_NOW);
  return program && dlsym(program, "wt_register_module");
}

// Returns only on failure, with the reason.
static const char *start_again(char **argv) {
  const char *preloaded = getenv("LD_PRELOAD");
  if (preloaded && strstr(preloaded, SIMULATOR_LIBRARY))
    return SIMULATOR_LIBRARY " could not be preloaded";
  if (!was_loaded_at_start())
    return "the runtime was loaded after the program had started";
  if (!getauxval(AT_BASE) || getauxval(AT_SECURE))
    return "the program was started through the loader, or with raised privileges";
  Dl_info runtime;
  char library[PATH_MAX];
  char program[PATH_MAX];
  if (!dladdr((const void *)&simulator, &runtime) || !realpath(runtime.dli_fname, library) ||
      !realpath("/proc/self/exe", program))
    return strerror(errno);
  if (!preload_library(dirname(library), SIMULATOR_LIBRARY, true))
    return SIMULATOR_LIBRARY " is not beside libwarptally.so";
  execv(program, argv);
  const char *reason = strerror(errno);
  if (preloaded)
    setenv("LD_PRELOAD", preloaded, 1);
  else
    unsetenv("LD_PRELOAD");
  return reason;
}

static bool wants_simulator(void) {
  char reason[GPU_REASON_BYTES];
  if (settings.device != DEVICE_AUTO)
    return settings.device == DEVICE_CPU;
  if (probe_for_gpu(reason))
    return false;
  if (!settings.quiet)
    guest_say(DEVICE_FALLBACK_NOTE, reason);
  return true;
}

bool simulation_load(char **argv) {
  const struct simulator *found = dlsym(RTLD_DEFAULT, SIMULATOR_SYMBOL);
  if (!found && wants_simulator())
    guest_say("warning: " DEVICE_VARIABLE " is ignored, because %s; start the program with "
              "`warptally run --device cpu`",
              start_again(argv));
  dlerror(); // The program must not find an error that it did not cause.
  if (found && strcmp(found->version, WT_VERSION) != 0) {
    guest_say("warning: " SIMULATOR_LIBRARY " is of warptally %s and the runtime of " WT_VERSION
              ", so nothing is measured; build and run with one installation",
              found->version);
    return false;
  }
  simulator = found;
  if (found)
    found->watch_launches(unhooked_notice);
  return true;
}
