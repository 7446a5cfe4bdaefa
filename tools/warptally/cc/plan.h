// The commands that carry out a build.
#ifndef WARPTALLY_CC_PLAN_H
#define WARPTALLY_CC_PLAN_H

#include "cc/build.h"
#include "cc/dependencies.h"

#define CUDA_13_PTX "--cuda-feature=+ptx90"

struct toolchain {
  const char *clang;
  const char *toolkit;
  const char *own; // The root of warptally's installation.
};

struct step {
  words command;
  const char *folder; // To run in; null for the current one.
  bool is_users;      // The program that was built, whose output is its own business.
  struct dependency_files dependencies; // To join once it has run.
};

struct plan {
  const struct build *build;
  struct toolchain tools;
  const char *scratch; // A folder that lasts until the steps have run.
  LIST(struct step) steps;
  words link_inputs; // With objects in place of sources.
};

// A build has two stages, since how to link depends on what the objects turn out to hold.
// The first says what is wrong if it fails.
bool plan_compiling(struct plan *plan);
void plan_linking(struct plan *plan);

// What -o names, or else `usual_name` in the folder of -odir.
const char *output_path(const struct plan *plan, const char *usual_name);
// For a command in which each source gives a file of its own.
void plan_source(struct plan *plan, const struct input *source);
// Compiles a source on the way to `output`, and gives its object.
const char *plan_object(struct plan *plan, const struct input *source, const char *output);
// Compiles the host code of those objects again, as one. It must follow their steps.
void plan_joined_object(struct plan *plan, words objects, const char *output);

// clang with all flags for a source in that language, but neither the source nor what to make of
// it.
words compile_command(const struct plan *plan, const struct input *source, words architectures);
// The definitions that compile_command leaves for after the implicit headers, as a header's text.
const char *late_macros(const struct build *build);
#define LATE_MACROS_FILE "macros.h"

// `inputs` are files and the linker's words.
void plan_link(struct plan *plan, words inputs, const char *output);
void plan_device_link(struct plan *plan, words inputs, const char *output);
// Plans a link that another compiler has begun: `arguments` are those for the linker itself, and
// `inputs` the same with response files read.
void plan_wrapped_link(struct plan *plan, const char *linker, words inputs, words arguments);

// Runs and removes the steps. Stops at one that fails, and gives its status as waitpid does.
int run_steps(struct plan *plan);

#endif
