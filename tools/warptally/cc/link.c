// Links host code, and relocatable device code with it or apart.
#include "cc/plan.h"

#include "cc/inputs.h"
#include "cc/ptxas_flags.h"
#include "support/installation.h"
#include "support/linkage.h"
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define TEXT(...) arena_printf(plan->build->arena, __VA_ARGS__)

// For -lNAME or -l:FILE; null if no folder has it.
static const char *find_archive(const struct plan *plan, words folders, const char *name) {
  EACH(folder, folders) {
    const char *path =
        *name == ':' ? TEXT("%s/%s", *folder, name + 1) : TEXT("%s/lib%s.a", *folder, name);
    if (!access(path, F_OK))
      return path;
  }
  return NULL;
}

// The objects and archives that a link reads, with those that -L and -l name.
static words linked_files(const struct plan *plan, words inputs) {
  struct arena *arena = plan->build->arena;
  words folders = {0};
  EACH(word, inputs)
    if (starts_with(*word, "-L"))
      ADD(arena, folders, *word + 2);
  words files = {0};
  bool is_output = false;
  EACH(word, inputs) {
    const char *file = starts_with(*word, "-l") ? find_archive(plan, folders, *word + 2) : *word;
    if (file && *file != '-' && !is_output && !is_shared_library(file))
      ADD(arena, files, file);
    is_output = is_one_of(*word, "-o");
  }
  return files;
}

static bool is_device_linked(const struct plan *plan, words inputs) {
  words files = linked_files(plan, inputs);
  EACH(file, files)
    if (holds_linked_device_code(*file))
      return true;
  return plan->build->settings[SET_NO_DEVICE_LINK];
}

// It has kernels of its own, so it is linked only where it is called.
static bool needs_device_runtime(const struct plan *plan, words inputs) {
  EACH(word, plan->build->common)
    if (ends_with(*word, "libcudadevrt.a")) // Given by -Xoffload-linker.
      return false;
  words files = linked_files(plan, inputs);
  EACH(file, files)
    if (!ends_with(*file, "libcudadevrt.a") && calls_device_runtime(*file))
      return !is_set(plan->build, SET_CUDADEVRT, "none");
  return false;
}

// What a command starts with, for the scripts in libexec/warptally/toolkit to read.
static words setting_for_ptxas(const struct plan *plan, words ptxas) {
  struct arena *arena = plan->build->arena;
  words command = {0};
  if (ptxas.count)
    ADD(arena, command, "env", TEXT("WARPTALLY_TOOLKIT=%s", plan->tools.toolkit),
        TEXT("WARPTALLY_PTXAS_FLAGS=%s", join(arena, ptxas, "\n")));
  return command;
}

// For clang-linker-wrapper, which finds relocatable device code among a linker's inputs, links it,
// and adds an object that registers the result.
static words device_link_flags(const struct plan *plan, words inputs, words ptxas) {
  const struct build *build = plan->build;
  struct arena *arena = build->arena;
  words compiler = {0};
  ADD(arena, compiler, TEXT("--cuda-path=%s", plan->tools.toolkit), "-Wno-unknown-cuda-version",
      CUDA_13_PTX);

  words linker = {0};
  bool is_optimized = is_device_optimized(build) && !has_word(build->common, "-O0");
  ADD(arena, linker, is_optimized ? "--plugin-opt=O3" : "--plugin-opt=O0");
  if (!build->settings[SET_NO_COUNTERS]) // There it can follow calls into other files.
    ADD(arena, linker, TEXT("--plugin-opt=-load-pass-plugin=%s/lib/" PLUGIN_FILE, plan->tools.own));
  if (ptxas.count)
    ADD(arena, linker, TEXT("--cuda-path=%s/libexec/warptally/toolkit", plan->tools.own));
  add_list(arena, &linker, build->nvlink);
  if (needs_device_runtime(plan, inputs))
    ADD(arena, linker,
        TEXT("%s/libcudadevrt.a", toolkit_library_folder(arena, plan->tools.toolkit)));

  words flags = {0};
  ADD(arena, flags, TEXT("--cuda-path=%s", plan->tools.toolkit));
  EACH(word, compiler)
    ADD(arena, flags, TEXT("--device-compiler=nvptx64-nvidia-cuda=%s", *word));
  EACH(word, linker)
    ADD(arena, flags, TEXT("--device-linker=nvptx64-nvidia-cuda=%s", *word));
  EACH(architecture, build->linked_architectures)
    ADD(arena, flags, TEXT("--should-extract=%s", *architecture));
  return flags;
}

static void add_libraries(const struct plan *plan, words *command) {
  const struct build *build = plan->build;
  struct arena *arena = build->arena;
  const char *own = TEXT("%s/lib", plan->tools.own);
  const char *toolkit = toolkit_library_folder(arena, plan->tools.toolkit);
  if (!build->settings[SET_NO_COUNTERS] || build->settings[SET_EARLY_FREE])
    ADD(arena, *command, "-L", own, "-Xlinker", "-rpath", "-Xlinker", own,
        build->settings[SET_NO_COUNTERS] ? "-lwarptally-early" : "-lwarptally", "-ldl");
  ADD(arena, *command, "-L", toolkit, "-L", TEXT("%s/stubs", toolkit), "-Xlinker", "-rpath",
      "-Xlinker", toolkit);
  if (is_set(build, SET_CUDART, "static"))
    ADD(arena, *command, "-lcudart_static", "-ldl", "-lrt", "-lpthread");
  else if (!is_set(build, SET_CUDART, "none"))
    ADD(arena, *command, "-lcudart");
}

void plan_link(struct plan *plan, words inputs, const char *output) {
  const struct build *build = plan->build;
  struct arena *arena = build->arena;
  bool links_device = !is_device_linked(plan, inputs);
  words ptxas = links_device ? ptxas_flags_for_link(build, linked_files(plan, inputs)) : (words){0};
  words command = setting_for_ptxas(plan, ptxas);
  ADD(arena, command, plan->tools.clang, "-Wno-unused-command-line-argument",
      "-Wno-unknown-warning-option");
  if (links_device) {
    ADD(arena, command, "--offload-link");
    add_each(arena, &command, "-Xlinker", device_link_flags(plan, inputs, ptxas));
  }
  add_list(arena, &command, build->host);
  add_list(arena, &command, build->common);
  add_list(arena, &command, inputs);
  if (!has_word(inputs, "-r"))
    add_libraries(plan, &command);
  ADD(arena, command, "-o", output);
  APPEND(arena, plan->steps)->command = command;
}

static words wrapper_command(const struct plan *plan, const char *linker, words inputs) {
  const char *wrapper =
      read_answer(plan->build->arena, plan->tools.clang, "-print-prog-name=clang-linker-wrapper");
  words ptxas = ptxas_flags_for_link(plan->build, linked_files(plan, inputs));
  words command = setting_for_ptxas(plan, ptxas);
  ADD(plan->build->arena, command, wrapper ? wrapper : "clang-linker-wrapper",
      "--host-triple=x86_64-unknown-linux-gnu", TEXT("--linker-path=%s", linker));
  add_list(plan->build->arena, &command, device_link_flags(plan, inputs, ptxas));
  return command;
}

void plan_wrapped_link(struct plan *plan, const char *linker, words inputs, words arguments) {
  struct arena *arena = plan->build->arena;
  words command = {0};
  if (is_device_linked(plan, inputs))
    ADD(arena, command, linker);
  else
    command = wrapper_command(plan, linker, inputs);
  add_list(arena, &command, arguments);
  APPEND(arena, plan->steps)->command = command;
}

// The wrapper has no such output, but leaves that object among its temporary files, if there was
// any device code. An empty object stands beside it for the other case.
void plan_device_link(struct plan *plan, words inputs, const char *output) {
  struct arena *arena = plan->build->arena;
  words command = wrapper_command(plan, find_program(arena, "true"), inputs);
  ADD(arena, command, "--save-temps", "-o", "linked");
  words files = linked_files(plan, inputs);
  EACH(file, files) {
    char path[PATH_MAX];
    if (realpath(*file, path))
      ADD(arena, command, arena_string(arena, path));
  }
  const char *object = TEXT("%s/linked.cuda.image.wrapper.o", plan->scratch);
  struct step *empty = APPEND(arena, plan->steps);
  ADD(arena, empty->command, plan->tools.clang, "-c", "-x", "c", "/dev/null", "-o", object);
  *APPEND(arena, plan->steps) = (struct step){.command = command, .folder = plan->scratch};
  struct step *copy = APPEND(arena, plan->steps);
  ADD(arena, copy->command, "cp", "--", object, output);
}
