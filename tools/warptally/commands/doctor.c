#include "commands/command.h"

#include "cpu/simulator.h"
#include "output/terminal.h"
#include "share/protocol.h"
#include "support/cuda_libraries.h"
#include "support/gpu.h"
#include "support/installation.h"
#include "support/metric_host.h"
#include "support/permission.h"
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

struct diagnosis {
  const char *state;
  const char *remedy; // Null if all is well.
  bool is_optional;
};

static struct diagnosis check_libraries(struct arena *arena) {
  const char *folder = find_library_folder(arena);
  const char *files[] = {RUNTIME_FILE, PLUGIN_FILE, NVCC_PLUGIN_FILE, WARDEN_LIBRARY};
  for (size_t i = 0; i < sizeof files / sizeof *files; i++)
    if (access(arena_printf(arena, "%s/%s", folder, files[i]), R_OK))
      return (struct diagnosis){arena_printf(arena, "%s is not in %s", files[i], folder),
                                INSTALL_REMEDY, false};
  return (struct diagnosis){
      .state = arena_printf(arena, WT_VERSION ", with its plugin and runtime in %s", folder)};
}

static bool has_executor(struct arena *arena) {
  return !access(arena_printf(arena, "%s/" SIMULATOR_LIBRARY, find_library_folder(arena)), R_OK);
}

static struct diagnosis check_executor(struct arena *arena) {
  if (!has_executor(arena))
    return (struct diagnosis){
        arena_printf(arena, SIMULATOR_LIBRARY " is not in %s", find_library_folder(arena)),
        INSTALL_REMEDY, false};
  return (struct diagnosis){.state = "`warptally run --device cpu` counts without a GPU"};
}

static struct diagnosis check_clang(struct arena *arena) {
  const char *problem = NULL;
  const char *clang = find_clang(arena, &problem);
  if (!clang)
    return (struct diagnosis){arena_printf(arena, "%s; only building needs it", problem),
                              CLANG_REMEDY, false};
  return (struct diagnosis){.state = arena_printf(arena, "version 22 at %s", clang)};
}

static const char *version_text(struct arena *arena, int version) {
  return arena_printf(arena, "%d.%d", version / 1000, version % 1000 / 10);
}

static struct diagnosis check_toolkit(struct arena *arena) {
  const char *problem = NULL;
  const char *toolkit = find_toolkit(arena, &problem);
  if (!toolkit)
    return (struct diagnosis){arena_printf(arena, "%s; only building needs one", problem),
                              TOOLKIT_REMEDY, false};
  return (struct diagnosis){arena_printf(arena, "CUDA %s in %s",
                                         version_text(arena, toolkit_version(arena, toolkit)),
                                         toolkit),
                            problem, true};
}

static struct diagnosis check_driver(struct arena *arena) {
  struct gpu gpu = find_gpu();
  bool has_fallback = has_executor(arena);
  const char *outcome = has_fallback ? "; `run` uses the CPU, and gives counts but no times" : "";
  if (!gpu.has_driver)
    return (struct diagnosis){
        arena_printf(arena, CUDA_DRIVER_LIBRARY " not found%s", outcome),
        "to use a GPU, install NVIDIA's driver, 580 or later, or run on a machine that has one",
        has_fallback};
  if (gpu.error)
    return (struct diagnosis){
        arena_printf(arena, "no GPU can be used: %s%s", gpu.error, outcome),
        "check nvidia-smi and CUDA_VISIBLE_DEVICES; a container must be given the GPU",
        has_fallback};
  const char *state = arena_printf(arena, "%s (sm_%d), for CUDA up to %s", gpu.name,
                                   gpu.architecture, version_text(arena, gpu.cuda_version));
  if (gpu.cuda_version < 13000)
    return (struct diagnosis){state, "upgrade NVIDIA's driver to 580 or later", false};
  return (struct diagnosis){state, gpu.architecture < 75 ? "use a GPU of sm_75 or later" : NULL,
                            false};
}

static struct diagnosis check_cupti(struct arena *arena) {
  const char *problem = NULL;
  void *library = open_cupti(find_toolkit(arena, &problem));
  struct link_map *loaded = NULL;
  if (library && dlsym(library, "cuptiActivityEnable") &&
      !dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded)) {
    const char *lack = metric_api_load(&(struct metric_api){0}, library);
    return (struct diagnosis){
        lack
            ? arena_printf(arena, "%s gives times, but no stall samples or metrics", loaded->l_name)
            : loaded->l_name,
        lack, true};
  }
  return (struct diagnosis){
      "not found; on a GPU there will be no kernel times, and no counts for some graphs",
      "install the toolkit's CUPTI, or set WARPTALLY_CUPTI to the path of " CUPTI_LIBRARY,
      find_gpu().error};
}

static struct diagnosis check_counters(struct arena *arena) {
  (void)arena;
  enum permission permission = counter_permission();
  if (permission == PERMISSION_UNKNOWN)
    return (struct diagnosis){
        "unknown; counts and kernel times do not need it",
        "look on the GPU's machine, outside any container, at /proc/driver/nvidia/params", true};
  if (permission == PERMISSION_GIVEN)
    return (struct diagnosis){.state = "this user may read the hardware counters"};
  return (struct diagnosis){
      "for administrators only; stall samples, --metrics, --sass and verify need it, but counts "
      "and times do not",
      "to allow all users, load the nvidia module with NVreg_RestrictProfilingToAdminUsers=0",
      true};
}

static int doctor(struct arena *arena, const struct arguments *arguments) {
  static const struct {
    const char *name;
    struct diagnosis (*check)(struct arena *);
  } checks[] = {{"warptally", check_libraries},
                {"clang", check_clang},
                {"toolkit", check_toolkit},
                {"driver", check_driver},
                {"CUPTI", check_cupti},
                {"CPU executor", check_executor},
                {"counter permission", check_counters}};
  if (arguments->operands.count) {
    say("doctor takes no arguments");
    return STATUS_BAD_INPUT;
  }
  struct terminal terminal = terminal_for(stdout);
  int status = STATUS_OK;
  for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
    struct diagnosis diagnosis = checks[i].check(arena);
    bool is_problem = diagnosis.remedy && !diagnosis.is_optional;
    if (is_problem)
      status = STATUS_CHECK_FAILED;
    const char *mild = diagnosis.remedy ? "note" : "ok";
    put_cell(&terminal, is_problem ? STYLE_ALERT : STYLE_PLAIN, is_problem ? "problem" : mild, 9);
    printf("%s: ", checks[i].name);
    put_text(&terminal, diagnosis.state, UNLIMITED);
    putchar('\n');
    if (!diagnosis.remedy)
      continue;
    printf("%9s= ", "");
    put_text(&terminal, diagnosis.remedy, UNLIMITED);
    putchar('\n');
  }
  return status;
}

static void explain(struct help *help) {
  help_describe(help,
                "It checks warptally's own files, clang, the CUDA toolkit, the driver and the GPU, "
                "CUPTI, the CPU executor, and the permission to read hardware counters. Each is "
                "`ok`, a `note` or a `problem`, and the last two come with a remedy.");
  help_describe(help, "Only `warptally cc` needs clang and the toolkit. Counts and times need no "
                      "permission, so its absence is only a note. So is the absence of a GPU, "
                      "since `warptally run` can use the CPU.");
  help_status(help, "0", "there is no problem");
  help_status(help, "1", "there is one");
  help_status(help, "2", "bad usage");
  help_example(help, "Check a machine of a cluster:", "srun --gpus 1 warptally doctor");
  HELP_TOPICS(help, "installing.md", "counters.md");
}

const struct command doctor_command = {
    .name = "doctor",
    .usage = "",
    .summary = "Check what this machine has for building and for profiling.",
    .options = (const struct option[]){{0}},
    .explain = explain,
    .run = doctor,
};
