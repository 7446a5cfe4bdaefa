#include "commands/command.h"

#include "output/terminal.h"
#include "support/gpu.h"
#include "support/installation.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

// The oldest that CUDA 13 has. Its PTX runs on every later GPU.
#define FALLBACK_ARCHITECTURE "sm_75"

struct build {
  LIST(const char *) passed_on;
  const char *toolkit;
  const char *cudart;
  bool has_architecture;
  bool has_optimization;
  bool is_linking;
};

static bool starts_with(const char *word, const char *prefix) {
  return !strncmp(word, prefix, strlen(prefix));
}

// If the word is option `name`, takes its value, from after '=' or from the next word.
static bool take_value(const struct arguments *arguments, size_t *index, const char *name,
                       const char **value) {
  const char *word = arguments->operands.items[*index];
  size_t length = strlen(name);
  if (!starts_with(word, name) || (word[length] && word[length] != '='))
    return false;
  if (word[length])
    *value = word + length + 1;
  else
    *value = *index + 1 < arguments->operands.count ? arguments->operands.items[++*index] : "";
  return true;
}

static const char *architecture_flag(struct arena *arena, const char *architecture) {
  if (!strcmp(architecture, "native")) {
    struct gpu gpu = find_gpu();
    architecture =
        gpu.error ? FALLBACK_ARCHITECTURE : arena_printf(arena, "sm_%d", gpu.architecture);
  }
  return arena_printf(arena, "--cuda-gpu-arch=%s", architecture);
}

static void note_clang_option(struct build *build, const char *word) {
  static const char *const stops[] = {
      "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--cuda-device-only", "--version"};
  for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
    build->is_linking &= strcmp(word, stops[i]) != 0;
  build->has_architecture |=
      starts_with(word, "--cuda-gpu-arch=") || starts_with(word, "--offload-arch=");
  build->has_optimization |= starts_with(word, "-O");
  if (starts_with(word, "--cuda-path="))
    build->toolkit = word + strlen("--cuda-path=");
}

// Whether the next word is meant for another tool, or for one side of the compilation.
static bool takes_foreign_word(const char *word) {
  return starts_with(word, "-X") || !strcmp(word, "-mllvm") || !strcmp(word, "-o");
}

static struct build read_build(struct arena *arena, const struct arguments *arguments) {
  struct build build = {.cudart = "shared", .is_linking = true};
  for (size_t i = 0; i < arguments->operands.count; i++) {
    const char *word = arguments->operands.items[i];
    const char *value = NULL;
    if (takes_foreign_word(word) && i + 1 < arguments->operands.count) {
      *APPEND(arena, build.passed_on) = word;
      *APPEND(arena, build.passed_on) = arguments->operands.items[++i];
    } else if (take_value(arguments, &i, "--cudart", &value) ||
               take_value(arguments, &i, "-cudart", &value)) {
      build.cudart = value;
    } else {
      if (take_value(arguments, &i, "-arch", &value))
        word = architecture_flag(arena, value);
      note_clang_option(&build, word);
      *APPEND(arena, build.passed_on) = word;
    }
  }
  return build;
}

struct command_line {
  struct arena *arena;
  LIST(const char *) words;
};

static void add_words(struct command_line *line, const char *const *words) {
  for (; *words; words++)
    *APPEND(line->arena, line->words) = *words;
}
#define ADD(line, ...) add_words(line, (const char *[]){__VA_ARGS__, NULL})

// These come before the user's flags, which can override them.
static void add_compile_flags(struct command_line *line, const struct build *build,
                              const char *own) {
  struct arena *arena = line->arena;
  ADD(line, "--start-no-unused-arguments",
      arena_printf(arena, "-fpass-plugin=%s/" PLUGIN_FILE, own),
      arena_printf(arena, "--cuda-path=%s", build->toolkit), "-Wno-unknown-cuda-version",
      "-gline-tables-only", "--cuda-include-ptx=all", "-isystem",
      arena_printf(arena, "%s/include/cccl", build->toolkit), "-idirafter",
      arena_printf(arena, "%s/include", build->toolkit));
  ADD(line, "-Xcuda-fatbinary", "--compress=false"); // The CPU executor reads the PTX.
  if (!build->has_architecture)
    ADD(line, architecture_flag(arena, "native"));
  if (!build->has_optimization) // As nvcc does.
    ADD(line, "-Xarch_device", "-O3");
  ADD(line, "--end-no-unused-arguments");
}

static void add_link_flags(struct command_line *line, const struct build *build, const char *own) {
  const char *toolkit = toolkit_library_folder(line->arena, build->toolkit);
  ADD(line, "-L", own, "-Xlinker", "-rpath", "-Xlinker", own, "-lwarptally", "-L", toolkit,
      "-Xlinker", "-rpath", "-Xlinker", toolkit);
  if (!strcmp(build->cudart, "shared"))
    ADD(line, "-lcudart");
  else if (!strcmp(build->cudart, "static"))
    ADD(line, "-lcudart_static", "-ldl", "-lrt", "-lpthread");
}

static int compile(struct arena *arena, const struct arguments *arguments) {
  if (!arguments->operands.count) {
    say("cc needs a file to build, as in: warptally cc -O3 -arch=sm_90 x.cu -o x");
    return STATUS_BAD_INPUT;
  }
  struct build build = read_build(arena, arguments);
  if (strcmp(build.cudart, "shared") != 0 && strcmp(build.cudart, "static") != 0 &&
      strcmp(build.cudart, "none") != 0) {
    say("--cudart is '%s', but must be shared, static or none", build.cudart);
    return STATUS_BAD_INPUT;
  }
  const char *own = find_library_folder(arena);
  if (access(arena_printf(arena, "%s/" PLUGIN_FILE, own), R_OK)) {
    say("the plugin, " PLUGIN_FILE ", is not in %s; build with a whole installation of warptally",
        own);
    return STATUS_BAD_INPUT;
  }
  const char *problem = NULL;
  const char *clang = find_clang(arena, &problem);
  if (!clang) {
    say("%s; " CLANG_REMEDY, problem);
    return STATUS_BAD_INPUT;
  }
  if (!build.toolkit)
    build.toolkit = find_toolkit(arena, &problem);
  if (!build.toolkit) {
    say("%s; " TOOLKIT_REMEDY, problem);
    return STATUS_BAD_INPUT;
  }
  if (problem)
    say("warning: %s; using %s", problem, build.toolkit);

  struct command_line line = {.arena = arena};
  ADD(&line, clang);
  add_compile_flags(&line, &build, own);
  EACH(word, build.passed_on)
    ADD(&line, *word);
  if (build.is_linking)
    add_link_flags(&line, &build, own);
  *APPEND(arena, line.words) = NULL;
  execv(clang, (char *const *)line.words.items);
  say("cannot run %s: %s", clang, strerror(errno));
  return STATUS_BAD_INPUT;
}

static void explain(void) {
  puts("\nEvery other argument goes to clang++ as it is; -### shows the commands that result.\n"
       "WARPTALLY_CLANG chooses the compiler, and CUDA_HOME or --cuda-path= the toolkit.");
}

const struct command cc_command = {
    .name = "cc",
    .usage = " [-arch=ARCH] [--cudart=KIND] CLANG-ARGUMENTS...",
    .summary = "Compile and link with clang++, the plugin and the runtime.",
    .options =
        (const struct option[]){
            {"-arch", NULL, "ARCH",
             "sm_90 and the like; by default this machine's GPU, or else sm_75"},
            {"--cudart", NULL, "KIND", "shared (the default), static or none"},
            {0}},
    .operand_rule = OPERANDS_ONLY,
    .explain = explain,
    .run = compile,
};
