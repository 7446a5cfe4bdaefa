#include "commands/command.h"

#include "cc/architectures.h"
#include "cc/plan.h"
#include "cc/response_files.h"
#include "output/terminal.h"
#include "support/child.h"
#include "support/installation.h"
#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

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
  tools->toolkit =
      build->settings[SET_TOOLKIT] ? build->settings[SET_TOOLKIT] : find_toolkit(arena, &problem);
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
           tools->clang, tools->toolkit, major, minor, major, minor);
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
  char *folder = getenv("TMPDIR") ? realpath(getenv("TMPDIR"), NULL) : NULL;
  char *scratch = arena_printf(arena, "%s/warptally-XXXXXX", folder ? folder : "/tmp");
  free(folder);
  if (!mkdtemp(scratch)) {
    say("cannot make the temporary folder %s: %s", scratch, strerror(errno));
    return STATUS_BAD_INPUT;
  }
  plan->scratch = scratch;
  bool is_planned = make_plan(plan);
  int status = is_planned ? run_plan(plan) : 0;
  nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
  return is_planned ? pass_on_ending(status) : STATUS_BAD_INPUT;
}

static int compile(struct arena *arena, const struct arguments *arguments) {
  words given = {(const char **)arguments->operands.items, arguments->operands.count};
  words expanded = {0};
  struct build build = {.arena = arena};
  if (!expand_arguments(arena, given, &expanded) || !read_build(&build, expanded))
    return STATUS_BAD_INPUT;
  bool is_question = build.goal >= GOAL_CODE_LIST;
  if (!is_question && !build.inputs.count) {
    say("cc needs a file to build, as in: warptally cc -O3 -arch=sm_90 x.cu -o x");
    return STATUS_BAD_INPUT;
  }
  struct plan plan = {.build = &build};
  if (!find_tools(&build, &plan.tools))
    return STATUS_BAD_INPUT;
  if (is_question) {
    answer(&build, &plan.tools);
    return STATUS_OK;
  }
  bool has_cuda = false;
  EACH(input, build.inputs)
    has_cuda |= input->language == LANGUAGE_CUDA;
  if (!has_cuda && !build.architectures.count) // A link takes what its libraries hold.
    ADD(arena, build.architectures, "all", "sm_90a", "sm_100a", "sm_103a", "sm_120a", "sm_121a");
  if (!choose_architectures(arena, &build.architectures, has_cuda))
    return STATUS_BAD_INPUT;
  return carry_out(&plan);
}

static void explain(void) {
  puts("\nIt takes nvcc's flags, and clang's too, so `make NVCC=\"warptally cc\"` builds a project.\n"
       "WARPTALLY_CLANG chooses the compiler, and CUDA_HOME or --cuda-path= the toolkit.");
}

const struct command cc_command = {
    .name = "cc",
    .usage = " [--no-counters] NVCC-ARGUMENTS...",
    .summary = "Compile and link in place of nvcc, with clang, the plugin and the runtime.",
    .options =
        (const struct option[]){
            {"-arch", NULL, "ARCH",
             "sm_90 and the like; by default this machine's GPU, or else sm_75"},
            {"--cudart", NULL, "KIND", "shared (the default), static or none"},
            {"--no-counters", NULL, NULL, "the same build without the plugin and the runtime"},
            {"--dryrun", NULL, NULL, "show the commands, and run none"},
            {0}},
    .operand_rule = OPERANDS_ONLY,
    .explain = explain,
    .run = compile,
};
