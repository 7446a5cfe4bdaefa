// The variables that are no option's, and the commands that read each.
#include "help/help.h"

#include "support/cuda_libraries.h"

static const struct variable {
  const char *name;
  const char *commands; // "warptally" is its own help.
  const char *meaning;
} variables[] = {
    {"WARPTALLY", "warptally run", "`off` turns profiling off, so that no profile is written"},
    {"WARPTALLY_SEED", "run", "a number that picks another sample of launches"},
    {"WARPTALLY_EARLY_FREE", "run",
     "for a program built with `--early-free`: `on` (the default), `off` to release nothing, or "
     "`eager` to wait and release at every chance"},
    {"WARPTALLY_CUPTI", "run verify query doctor",
     "the path of " CUPTI_LIBRARY ", if it is not found by itself"},
    {"WARPTALLY_CLANG", "cc doctor", "the compiler, which must be clang 22"},
    {"CUDA_HOME, CUDA_PATH", "cc run verify query doctor",
     "the CUDA 13 toolkit; by default that of ptxas on PATH, or /usr/local/cuda"},
    {"NVCC_PREPEND_FLAGS", "cc", "flags to put before those that are given, as for nvcc"},
    {"NVCC_APPEND_FLAGS", "cc", "flags to put after them"},
    {"CUDA_VISIBLE_DEVICES", "queue", "the GPUs to use; each job gets one of them"},
    {"WARPTALLY_CPU_MEMORY", "queue", "the most that `--memory` can be on the CPU; 80G by default"},
    {"WARPTALLY_QUEUE", "queue", "is set for each job, and tells its processes where the queue is"},
    {"TMPDIR", "cc run verify queue", "the folder for temporary files"},
    {"NO_COLOR", "warptally cc run report advise diff check queue verify doctor",
     "unless it is empty, turns colour off; only a terminal gets any"},
};

void help_variables(struct help *help) {
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
    if (is_one_of(help->command ? help->command : "warptally", variables[i].commands))
      help_entry(help, PART_ENVIRONMENT, variables[i].name, variables[i].meaning);
}
