// The flags with which clang compiles one source as nvcc would.
#include "cc/plan.h"

#include "cc/ptxas_flags.h"
#include "support/hash.h"
#include "support/installation.h"
#include <limits.h>
#include <string.h>

#define ADD_FLAGS(...) ADD(plan->build->arena, *command, __VA_ARGS__)
#define TEXT(...) arena_printf(plan->build->arena, __VA_ARGS__)

// clang's implicit headers use plain names such as N, which nvcc's leave to the user. Macros that
// configure those headers must still come before them.
static bool is_late(const char *macro) {
  return !is_one_of(macro + 2, "_* CUDA* cuda* CU_* CCCL* NV* NDEBUG*");
}

const char *late_macros(const struct build *build) {
  struct arena *arena = build->arena;
  size_t room = 64;
  EACH(macro, build->macros)
    room += 2 * strlen(*macro) + 32;
  char *text = ARENA_NEW(arena, char, room);
  char *end = stpcpy(text, "#line 1 \"<command line>\"\n");
  EACH(macro, build->macros) {
    if (!is_late(*macro))
      continue;
    const char *name = *macro + 2;
    int length = (int)strcspn(name, "=");
    end = stpcpy(end, arena_printf(arena, "#undef %.*s\n", (int)strcspn(name, "=("), name));
    if ((*macro)[1] == 'D')
      end = stpcpy(end, arena_printf(arena, "#define %.*s %s\n\n", length, name,
                                     name[length] ? name + length + 1 : "1"));
  }
  return text;
}

// The header in the installation stands for the one in the scratch folder, so that dependency
// files name only what lasts.
static void add_cuda_headers(const struct plan *plan, words *command) {
  const char *macros = TEXT("%s/" HEADER_FOLDER "/" LATE_MACROS_FILE, plan->tools.own);
  EACH(macro, plan->build->macros)
    if (!is_late(*macro))
      ADD_FLAGS(*macro);
  ADD_FLAGS("-include", TEXT("%s/" HEADER_FOLDER "/nvcc.h", plan->tools.own), "-include", macros,
            "-Xclang", "-remap-file", "-Xclang",
            TEXT("%s;%s/" LATE_MACROS_FILE, macros, plan->scratch));
  // nvcc.h replaces these loads, which clang's headers let the optimiser merge and hoist.
  ADD_FLAGS("-D__ldcg=__clang_ldcg", "-D__ldcs=__clang_ldcs", "-D__ldcv=__clang_ldcv");
  // __NVCC__ stays undefined: libraries take it for leave to use nvcc's extensions.
  int version = toolkit_version(plan->build->arena, plan->tools.toolkit);
  ADD_FLAGS(TEXT("-D__CUDACC_VER_MAJOR__=%d", version / 1000),
            TEXT("-D__CUDACC_VER_MINOR__=%d", version % 1000 / 10), "-D__CUDACC_VER_BUILD__=0");
  if (is_set(plan->build, SET_DEVICE_DEBUG, "true"))
    ADD_FLAGS("-D__CUDACC_DEBUG__");
}

static void add_device_arithmetic(const struct plan *plan, words *command) {
  static const char *const fast_functions[] = {"expf", "exp10f", "log10f", "powf", "tanf"};
  const struct build *build = plan->build;
  bool is_fast = is_set(build, SET_FAST_MATH, "true");
  words flags = {0};
  if (is_fast) {
    ADD_FLAGS("-fgpu-approx-transcendentals"); // Which leaves out these functions.
    for (size_t i = 0; i < sizeof fast_functions / sizeof *fast_functions; i++)
      ADD_FLAGS(TEXT("-D__nv_%s=__nv_fast_%s", fast_functions[i], fast_functions[i]));
  }
  if (is_set(build, SET_FTZ, "true") || (is_fast && !build->settings[SET_FTZ]))
    ADD_FLAGS("-fgpu-flush-denormals-to-zero");
  if (is_fast && !is_set(build, SET_PRECISE_DIVISION, "true"))
    ADD(build->arena, flags, "-fapprox-func");
  else if (is_set(build, SET_PRECISE_DIVISION, "false"))
    ADD(build->arena, flags, "-mllvm=-nvptx-prec-divf32=1");
  // clang's sqrtf is approximate unless it is told otherwise.
  if (is_set(build, SET_PRECISE_ROOT, "true") ||
      (!is_fast && !build->speaks_clang && !build->settings[SET_PRECISE_ROOT]))
    ADD(build->arena, flags, "-mllvm=-nvvm-reflect-add=__CUDA_PREC_SQRT=1");
  if (is_set(build, SET_FMAD, "false")) {
    ADD(build->arena, flags, "-ffp-contract=off");
    ADD_FLAGS("-Xcuda-ptxas", "--fmad=false");
  }
  add_each(build->arena, command, "-Xarch_device", flags);
}

static void add_device_optimization(const struct plan *plan, words *command) {
  const struct build *build = plan->build;
  ADD_FLAGS("-Xarch_device", is_device_optimized(build) ? "-O3" : "-O0");
  // nvcc unrolls far more, which keeps arrays that a loop indexes in registers.
  if (!build->speaks_clang)
    ADD_FLAGS("-Xarch_device", "-mllvm=-unroll-threshold=5000");
}

// clang would derive this from its arguments, which name the scratch folder.
static const char *unit_id(const struct plan *plan, const char *source) {
  char path[PATH_MAX];
  source = realpath(source, path) ? path : source;
  const char *output = plan->build->settings[SET_OUTPUT];
  const char *text = TEXT("%s\n%s\n%s", source, output ? output : "", late_macros(plan->build));
  return TEXT("-cuid=%llx", (unsigned long long)hash_bytes(EMPTY_HASH, text, strlen(text)));
}

static void add_cuda_flags(const struct plan *plan, words *command, const char *source,
                           words architectures) {
  const struct build *build = plan->build;
  ADD_FLAGS(TEXT("--cuda-path=%s", plan->tools.toolkit), "-Wno-unknown-cuda-version",
            unit_id(plan, source));
  // ptxas refuses an accent even in a comment, and clang's comments hold paths.
  ADD_FLAGS("-Xarch_device", "-fno-verbose-asm");
  // The CPU executor reads the PTX.
  ADD_FLAGS("--cuda-include-ptx=all", "-Xcuda-fatbinary", "--compress=false");
  EACH(architecture, architectures) {
    ADD_FLAGS(TEXT("--cuda-gpu-arch=%s", *architecture));
    if (is_one_of(*architecture, "sm_88 sm_110*")) // Later than the PTX that clang picks.
      ADD_FLAGS(CUDA_13_PTX);
  }
  // Without optimisation at link time, a launch of another file's kernel fails in nvlink.
  if (is_set(build, SET_RDC, "true"))
    ADD_FLAGS("-fgpu-rdc", "-D__CUDACC_RDC__",
              build->goal <= GOAL_DEVICE_LINK ? "-foffload-lto" : NULL, ptxas_flags_macro(build));
  if (is_set(build, SET_STREAM, "per-thread"))
    ADD_FLAGS("-Xclang", "-fgpu-default-stream=per-thread");
  // An attribute stays with its kernel until the link, where twins may be made again.
  if (build->settings[SET_PROBE_ALL])
    ADD_FLAGS("-Xclang=-default-function-attr", "-Xclang=warptally-probe-all");
  add_each(build->arena, command, "-Xcuda-ptxas", build->ptxas);
  add_device_optimization(plan, command);
  add_device_arithmetic(plan, command);
  add_cuda_headers(plan, command);
}

// What nvcc and GCC 12 accept, at most with a warning.
static void add_leniency(const struct plan *plan, words *command, enum language language) {
  ADD_FLAGS("-Wno-error=unknown-warning-option", "-Wno-error=ignored-optimization-argument");
  if (language == LANGUAGE_C)
    ADD_FLAGS("-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
              "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
              "-Wno-error=incompatible-function-pointer-types", "-Wno-error=return-mismatch");
  else
    ADD_FLAGS("-Wno-error=c++11-narrowing", "-Wno-error=register", "-Wno-error=non-pod-varargs",
              "-Wno-reserved-user-defined-literal", "-Wno-invalid-constexpr",
              "-Wno-missing-template-arg-list-after-template-kw", "-Wno-vla-cxx-extension",
              "-fno-strict-return");
  ADD_FLAGS("-Wno-invalid-source-encoding");
  if (!plan->build->speaks_clang) // Of these they say nothing unasked.
    ADD_FLAGS("-Wno-writable-strings", "-Wno-unused-value", "-Wno-parentheses", "-Wno-switch",
              "-Wno-dangling-else", "-Wno-comment", "-Wno-empty-body", "-Wno-pointer-sign",
              "-Wno-deprecated-non-prototype", "-Wno-inconsistent-missing-override",
              "-Wno-literal-conversion", "-Wno-absolute-value", "-Wno-pass-failed",
              "-Wno-implicit-const-int-float-conversion", "-Wno-cuda-compat");
}

// Whether a program is linked from one source or joined ones, and libraries that know nothing of
// its symbols.
static bool is_whole_program(const struct build *build) {
  size_t files = 0;
  bool has_joined = false;
  words others = {0};
  EACH(input, build->inputs) {
    files += input->is_file && !is_joined(build, input);
    has_joined |= is_joined(build, input);
    if (!input->is_file)
      ADD(build->arena, others, input->word);
  }
  add_list(build->arena, &others, build->host);
  add_list(build->arena, &others, build->common);
  EACH(word, others)
    if (is_one_of(*word, "-l* -Wl,* -Xlinker -shared -rdynamic -r -fopenmp* @*") &&
        !is_one_of(*word, "-lm -ldl -lrt -lpthread -lstdc++ -lcuda -lcudart* -lcublas* -lcurand* "
                          "-lcufft* -lcusparse* -lcusolver*"))
      return false;
  return build->goal <= GOAL_RUN && files + has_joined == 1 && !build->host_command.count;
}

static void add_plugins(const struct plan *plan, words *command) {
  const struct build *build = plan->build;
  if (!build->settings[SET_NO_COUNTERS] || build->settings[SET_EARLY_FREE])
    ADD_FLAGS(TEXT("-fpass-plugin=%s/lib/" PLUGIN_FILE, plan->tools.own));
  ADD_FLAGS(TEXT("-fpass-plugin=%s/lib/" NVCC_PLUGIN_FILE, plan->tools.own));
  if (!build->settings[SET_EARLY_FREE])
    return;
  ADD_FLAGS("-mllvm=-warptally-early-free");
  if (build->settings[SET_NO_COUNTERS])
    ADD_FLAGS("-mllvm=-warptally-no-counters");
  if (is_whole_program(build))
    ADD_FLAGS("-mllvm=-warptally-whole-program");
}

// Ours come before the user's flags, which can override them.
words compile_command(const struct plan *plan, const struct input *source, words architectures) {
  const struct build *build = plan->build;
  struct arena *arena = build->arena;
  bool is_cuda = source->language == LANGUAGE_CUDA;
  words list = {0};
  words *command = &list;
  // The flags of one command line are for all its steps.
  ADD_FLAGS(plan->tools.clang, "-Wno-unused-command-line-argument", "-gline-tables-only");
  ADD_FLAGS("-fno-crash-diagnostics"); // clang takes every error of ptxas for a crash of its own.
  add_plugins(plan, command);
  add_leniency(plan, command, source->language);
  if (is_set(build, SET_STREAM, "per-thread"))
    ADD_FLAGS("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  if (is_cuda) {
    add_cuda_flags(plan, command, source->word, architectures);
    add_each(arena, command, "-Xarch_host", build->host);
  } else {
    add_list(arena, command, build->macros);
    add_list(arena, command, build->host);
  }
  const char *standard =
      build->settings[source->language == LANGUAGE_C ? SET_C_STANDARD : SET_CXX_STANDARD];
  if (standard)
    ADD_FLAGS(TEXT("-std=%s", standard));
  add_each(arena, command, "-include", build->includes);
  add_list(arena, command, build->common);
  // With more than that, ptxas refuses the code in a link that optimises.
  if (is_cuda && is_set(build, SET_RDC, "true") && !has_word(build->common, "-g0"))
    ADD_FLAGS("-Xarch_device", "-gline-directives-only");
  // After the user's, so that a project's own Thrust or CUB wins.
  ADD_FLAGS("-isystem", TEXT("%s/include/cccl", plan->tools.toolkit), "-isystem",
            TEXT("%s/include", plan->tools.toolkit), "-isystem",
            TEXT("%s/include", plan->tools.own));
  return list;
}
