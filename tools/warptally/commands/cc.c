#include "commands/command.h"

#include "cc/architectures.h"
#include "cc/host_compiler.h"
#include "cc/inputs.h"
#include "cc/plan.h"
#include "cc/response_files.h"
#include "output/terminal.h"
#include "support/child.h"
#include "support/installation.h"
#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

// The nvcc that cc replaces brings its own, whose libraries the build will link.
static const char *choose_toolkit(const struct build *build, const char **problem) {
  const char *named = build->settings[SET_TOOLKIT];
  if (named) { // Its programs may be on PATH instead, as conda has them.
    if (toolkit_version(build->arena, named) / 1000 != 13)
      *problem = arena_printf(build->arena, "--cuda-path is %s, which is not CUDA 13", named);
    return *problem ? NULL : named;
  }
  const char *replaced = root_of(build->arena, build->settings[SET_REPLACED_COMPILER]);
  return replaced && !toolkit_flaw(build->arena, replaced) ? replaced
                                                           : find_toolkit(build->arena, problem);
}

static bool find_tools(const struct build *build, struct toolchain *tools) {
  static const char *const parts[] = {"lib/" PLUGIN_FILE, "lib/" NVCC_PLUGIN_FILE,
                                      HEADER_FOLDER "/nvcc.h"};
  struct arena *arena = build->arena;
  tools->own = find_own_root(arena);
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    if (access(arena_printf(arena, "%s/%s", tools->own, parts[i]), R_OK)) {
      say("%s is not in %s; build with a whole installation of warptally", parts[i], tools->own);
      return false;
    }
  }
  const char *problem = NULL;
  tools->clang = find_clang(arena, &problem);
  if (!tools->clang) {
    say("%s; " CLANG_REMEDY, problem);
    return false;
  }
  tools->toolkit = choose_toolkit(build, &problem);
  if (!tools->toolkit)
    say("%s; " TOOLKIT_REMEDY, problem);
  else if (problem)
    say("warning: %s; using %s", problem, tools->toolkit);
  return tools->toolkit;
}

// Makefiles look for the release in what nvcc prints.
static void answer(const struct build *build, const struct toolchain *tools) {
  if (build->goal == GOAL_VERSION) {
    int version = toolkit_version(build->arena, tools->toolkit);
    int major = version / 1000;
    int minor = version % 1000 / 10;
    printf("warptally cc " WT_VERSION ", in place of nvcc\nCompiler: %s\nToolkit: %s\n"
           "Cuda compilation tools, release %d.%d, V%d.%d.0\n",
           quoted_to_show(build->arena, tools->clang), quoted_to_show(build->arena, tools->toolkit),
           major, minor, major, minor);
    return;
  }
  words names = all_architectures(build->arena, build->goal == GOAL_CODE_LIST ? "sm_" : "compute_");
  EACH(name, names)
    puts(*name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

static int carry_out(struct plan *plan) {
  struct arena *arena = plan->build->arena;
  const char *chosen = getenv("TMPDIR");
  char *folder = chosen ? realpath(chosen, NULL) : NULL;
  if (folder && strpbrk(folder, ",;")) { // clang and fatbinary would split its files' paths there.
    free(folder);
    folder = NULL;
    setenv("TMPDIR", "/tmp", 1);
  }
  char *scratch = arena_printf(arena, "%s/warptally-XXXXXX", folder ? folder : "/tmp");
  free(folder);
  if (!mkdtemp(scratch)) {
    say("cannot make the temporary folder %s: %s", scratch, strerror(errno));
    return STATUS_BAD_INPUT;
  }
  plan->scratch = scratch;
  bool is_planned = plan_compiling(plan);
  int status = is_planned ? run_steps(plan) : 0;
  if (is_planned && !status) {
    plan_linking(plan);
    status = run_steps(plan);
  }
  nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  return is_planned ? pass_on_ending(status) : STATUS_BAD_INPUT;
}

// Relocatable code leaves no PTX for the driver, on which a Makefile may count. So it is built for
// this machine's GPU too, and a link, which often lacks -rdc, must look for that.
static bool settle_architectures(struct build *build) {
  struct arena *arena = build->arena;
  bool has_cuda = has_language(build, LANGUAGE_CUDA);
  if (!has_cuda && !build->architectures.count) {
    build->linked_architectures = linkable_architectures(arena);
    return true;
  }
  if (!choose_architectures(arena, &build->architectures, has_cuda))
    return false;
  bool may_add = !build->speaks_clang && !build->settings[SET_ONLY_ARCHITECTURE];
  if (may_add && has_cuda && is_set(build, SET_RDC, "true") && build->goal <= GOAL_DEVICE_LINK)
    add_native_architecture(arena, &build->architectures);
  add_list(arena, &build->linked_architectures, build->architectures);
  if (may_add && has_one_output(build) && may_link_archives(build))
    add_native_architecture(arena, &build->linked_architectures);
  return true;
}

static int build_files(struct build *build) {
  bool is_question = build->goal >= GOAL_CODE_LIST;
  if (!is_question && !build->inputs.count) {
    say("cc needs a file to build, as in: warptally cc -O3 -arch=sm_90 x.cu -o x");
    return STATUS_BAD_INPUT;
  }
  struct plan plan = {.build = build};
  if (!find_tools(build, &plan.tools))
    return STATUS_BAD_INPUT;
  if (is_question) {
    answer(build, &plan.tools);
    return STATUS_OK;
  }
  if (!settle_architectures(build))
    return STATUS_BAD_INPUT;
  provide_openmp(build, plan.tools.clang);
  return carry_out(&plan);
}

// A C or C++ file holds no kernel, so little is lost where clang can't take its compiler's place.
static int leave_to_host_compiler(struct build *build, const char *cause) {
  say("warning: %s, so %s compiles this file, and its calls to CUDA will not be seen", cause,
      build->host_command.items[0]);
  struct plan plan = {.build = build};
  *APPEND(build->arena, plan.steps) =
      (struct step){.command = build->host_command, .is_users = true};
  return pass_on_ending(run_steps(&plan));
}

// For the scripts in libexec/warptally/linker: the linker's name, and then its arguments.
static int stand_in_for_linker(struct build *build, words given) {
  struct arena *arena = build->arena;
  struct plan plan = {.build = build};
  words inputs = {0};
  const char *linker = find_program(arena, given.items[0]);
  if (!linker) {
    say("the linker %s was not found", given.items[0]);
    return STATUS_BAD_INPUT;
  }
  words arguments = {given.items + 1, given.count - 1};
  if (!expand_arguments(arena, arguments, false, &inputs) || !find_tools(build, &plan.tools))
    return STATUS_BAD_INPUT;
  build->linked_architectures = linkable_architectures(arena);
  plan_wrapped_link(&plan, linker, inputs, arguments);
  return pass_on_ending(run_steps(&plan));
}

static int compile(struct arena *arena, const struct arguments *arguments) {
  words given = {(const char **)arguments->operands.items, arguments->operands.count};
  struct build build = {.arena = arena};
  if (given.count > 1 && !strcmp(given.items[0], "--as-linker"))
    return stand_in_for_linker(&build, (words){given.items + 1, given.count - 1});
  words expanded = {0};
  if (!expand_arguments(arena, given, !is_for_host_compiler(given), &expanded))
    return STATUS_BAD_INPUT;
  bool is_read = read_build(&build, expanded);
  const char *flag = flag_needing_own_compiler(build.host_command);
  if (flag)
    return leave_to_host_compiler(&build,
                                  arena_printf(arena, "%s ties an object to its compiler", flag));
  int status = is_read ? build_files(&build) : STATUS_BAD_INPUT;
  return status && build.host_command.count ? leave_to_host_compiler(&build, "clang has failed")
                                            : status;
}

static void explain(struct help *help) {
  help_describe(help, "It takes nvcc's flags, and clang's too, so most projects build as they are. "
                      "The options below are its own, and those that differ most from nvcc's. "
                      "Start from a clean build, so that every file is compiled again.");
  help_describe(help, "Each kernel is left as it is, and gets a twin that counts its accesses and "
                      "branches. The program then writes a profile whenever it runs, best through "
                      "`warptally run`. It also contains the source files of its kernels.");
  help_describe(help, "clang compiles all code, so the kernels that are measured are clang's and "
                      "not nvcc's. A program with a static cudart cannot run on the CPU.");
  help_status(help, "0", "all was built");
  help_status(help, "2", "bad usage, or clang or the toolkit is missing; see `warptally doctor`");
  help_prose(help, PART_STATUS, "Any other status is that of the tool that failed.");
  help_example(help, "Build one file:", "warptally cc -O3 -arch=sm_90 x.cu -o x");
  help_example(help, "Build a project:", "make NVCC=\"warptally cc\"");
  help_example(help, "Free buffers early in production, and see which were proved dead:",
               "warptally cc --early-free --no-counters -Rpass=warptally x.cu");
  HELP_TOPICS(help, "building.md", "early-free.md");
}

const struct command cc_command = {
    .name = "cc",
    .usage = " [--early-free [--join-sources]] [--no-counters | --probe-all] NVCC-ARGUMENTS...",
    .summary = "Compile and link in place of nvcc, with clang, the plugin and the runtime.",
    .options =
        (const struct option[]){
            {"-arch", NULL, "ARCH",
             "sm_90 and the like; by default this machine's GPU, or else sm_75"},
            {"--only-arch", NULL, "ARCH", "the same, in place of all that other flags name"},
            {"--cudart", NULL, "KIND", "shared (the default), static or none"},
            {"--early-free", NULL, NULL, "free device buffers where the compiler proves them dead"},
            {"--join-sources", NULL, NULL, "let that proof see across all sources of the command"},
            {"--no-counters", NULL, NULL, "the same build without counters and without a profile"},
            {"--probe-all", NULL, NULL,
             "probe every site: slower, and the counts must be the same"},
            {"--dryrun", NULL, NULL, "show the commands, and run none"},
            {0}},
    .operand_rule = OPERANDS_ONLY,
    .explain = explain,
    .run = compile,
};
