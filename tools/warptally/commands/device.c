#include "commands/device.h"

#include "cpu/simulator.h"
#include "output/terminal.h"
#include "support/gpu.h"
#include "support/installation.h"
#include "support/linkage.h"
#include "support/preload.h"
#include <errno.h>

// Returns null, or why the program can't run on the CPU executor.
static const char *prepare_cpu(struct arena *arena, const char *program) {
  const char *path = find_program(arena, program);
  if (path && has_static_cudart(path))
    return arena_printf(
        arena,
        "%s has cudart linked statically, so it can't run on the CPU; link it again "
        "with --cudart=shared, or with -lcudart in place of -lcudart_static (in CMake, "
        "CUDA::cudart)",
        program);
  const char *folder = find_library_folder(arena);
  if (!preload_library(folder, SIMULATOR_LIBRARY, false))
    return arena_printf(
        arena, "cannot load the CPU executor, %s/" SIMULATOR_LIBRARY ": %s; " INSTALL_REMEDY,
        folder, strerror(errno));
  return NULL;
}

enum device_choice prepare_device(struct arena *arena, enum device_choice choice,
                                  const char *program, bool is_quiet) {
  char reason[GPU_REASON_BYTES] = "";
  if (choice == DEVICE_AUTO)
    choice = probe_for_gpu(reason) ? DEVICE_GPU : DEVICE_CPU;
  const char *problem = choice == DEVICE_CPU ? prepare_cpu(arena, program) : NULL;
  if (problem) {
    say("%s%s", *reason ? arena_printf(arena, "no GPU can be used (%s), and ", reason) : "",
        problem);
    return DEVICE_UNKNOWN;
  }
  if (*reason && !is_quiet)
    say(DEVICE_FALLBACK_NOTE, reason);
  setenv(DEVICE_VARIABLE, choice == DEVICE_CPU ? "cpu" : "gpu", 1);
  return choice;
}

void erase_progress(void) {
  if (takes_escapes(stderr))
    fputs("\033[K", stderr);
}
