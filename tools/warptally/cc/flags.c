#include "cc/flags.h"

#include "support/spelling.h"
#include <string.h>

#define TRUTH "true false"
#define EXTENDED_LAMBDA "-D__WARPTALLY_EXTENDED_LAMBDA"
#define NOTHING_KEPT "-ptx, -cubin and -fatbin give those files"
#define NO_SUCH_OUTPUT "clang has no such output; use nvcc for that file"

#define GOAL(name_, short_, goal_) {.name = (name_), .short_name = (short_), .goal = (goal_)}
#define DOES(name_, short_, rule_, action_, text_)                                                 \
  {.name = (name_), .short_name = (short_), .rule = (rule_), .action = (action_), .text = (text_)}
#define SETS(name_, short_, rule_, setting_, choices_)                                             \
  {.name = (name_),                                                                                \
   .short_name = (short_),                                                                         \
   .rule = (rule_),                                                                                \
   .action = SET,                                                                                  \
   .setting = (setting_),                                                                          \
   .choices = (choices_)}
#define IDLE(name_, short_, rule_) DOES(name_, short_, rule_, NO_EFFECT, NULL)

// Either name may have one dash or two, so a short name that differs only in that is left out.
static const struct flag flags[] = {
    SETS("--no-counters", NULL, SWITCH, SET_NO_COUNTERS, NULL),
    SETS("--early-free", NULL, SWITCH, SET_EARLY_FREE, NULL),
    SETS("--join-sources", NULL, SWITCH, SET_JOIN_SOURCES, NULL),
    SETS("--probe-all", NULL, SWITCH, SET_PROBE_ALL, NULL),
    SETS("--only-arch", NULL, VALUE, SET_ONLY_ARCHITECTURE, NULL),
    SETS("--cuda-path", NULL, VALUE, SET_TOOLKIT, NULL),
    DOES("--in-place-of", NULL, VALUE, REPLACE_COMPILER, NULL),

    GOAL("--link", NULL, GOAL_PROGRAM),
    GOAL("--run", NULL, GOAL_RUN),
    GOAL("--lib", NULL, GOAL_ARCHIVE),
    GOAL("--compile", "-c", GOAL_OBJECTS),
    {"--device-c", "-dc", SWITCH, SET, "true", NULL, SET_RDC, GOAL_OBJECTS},
    {"--device-w", "-dw", SWITCH, SET, "false", NULL, SET_RDC, GOAL_OBJECTS},
    {"--device-link", "-dlink", SWITCH, SET, "true", NULL, SET_RDC, GOAL_DEVICE_LINK},
    GOAL("--fatbin", NULL, GOAL_FATBIN),
    GOAL("--cubin", NULL, GOAL_CUBIN),
    GOAL("--ptx", NULL, GOAL_PTX),
    GOAL("--preprocess", "-E", GOAL_PREPROCESSED),
    {"--generate-dependencies", "-M", SWITCH, PASS, "-M", .goal = GOAL_DEPENDENCIES},
    {"--generate-nonsystem-dependencies", "-MM", SWITCH, PASS, "-MM", .goal = GOAL_DEPENDENCIES},
    GOAL("--list-gpu-code", "-code-ls", GOAL_CODE_LIST),
    GOAL("--list-gpu-arch", "-arch-ls", GOAL_ARCHITECTURE_LIST),
    GOAL("--version", "-V", GOAL_VERSION),

    DOES("--generate-dependencies-with-compile", "-MD", SWITCH, PASS, "-MD"),
    DOES("--generate-nonsystem-dependencies-with-compile", "-MMD", SWITCH, PASS, "-MMD"),
    DOES("--generate-dependency-targets", "-MP", SWITCH, PASS, "-MP"),
    DOES("--dependency-output", "-MF", VALUE, PASS, "-MF"),
    DOES("--dependency-target-name", "-MT", VALUE, PASS, "-MT"),

    SETS("--output-file", "-o", VALUE, SET_OUTPUT, NULL),
    SETS("--output-directory", "-odir", VALUE, SET_OUTPUT_FOLDER, NULL),
    DOES("--pre-include", "-include", VALUE_LIST, INCLUDE, NULL),
    DOES("--define-macro", "-D", VALUE_LIST, MACRO, "-D"),
    DOES("--undefine-macro", "-U", VALUE_LIST, MACRO, "-U"),
    DOES("--include-path", "-I", VALUE_LIST, PASS, "-I"),
    DOES("--system-include", "-isystem", VALUE_LIST, PASS, "-isystem"),
    DOES("--library", "-l", VALUE_LIST, LINK, "-l"),
    DOES("--library-path", "-L", VALUE_LIST, LINK, "-L"),
    DOES("--shared", NULL, SWITCH, LINK, "-shared"),
    DOES("--relocatable-link", "-r", SWITCH, LINK, "-r"),
    SETS("--cudart", NULL, VALUE, SET_CUDART, "shared static none"),
    SETS("--cudadevrt", NULL, VALUE, SET_CUDADEVRT, "static none"),
    SETS("--compiler-bindir", "-ccbin", VALUE, SET_HOST_COMPILER, NULL),
    SETS("--archiver-binary", "-arbin", VALUE, SET_ARCHIVER, NULL),

    DOES("--x", NULL, VALUE, LANGUAGE, NULL),
    DOES("--std", NULL, VALUE, STANDARD, NULL),
    DOES("--optimize", "-O", VALUE, OPTIMIZE, NULL),
    DOES("--debug", "-g", SWITCH, PASS_TO_HOST, "-g"),
    DOES("--profile", "-pg", SWITCH, PASS_TO_HOST, "-pg"),
    SETS("--device-debug", "-G", SWITCH, SET_DEVICE_DEBUG, NULL),
    SETS("--dopt", NULL, VALUE, SET_DEVICE_OPTIMIZED, "on"),
    DOES("--no-exceptions", "-noeh", SWITCH, PASS, "-fno-exceptions"),
    DOES("--ftemplate-depth", NULL, VALUE, PASS_JOINED, "-ftemplate-depth="),
    DOES("--ftemplate-backtrace-limit", NULL, VALUE, PASS_JOINED, "-ftemplate-backtrace-limit="),
    {"--machine", "-m", VALUE, NO_EFFECT, .choices = "64"},

    DOES("--compiler-options", "-Xcompiler", VALUE, HOST_OPTIONS, NULL),
    DOES("--linker-options", "-Xlinker", VALUE_LIST, LINKER_OPTIONS, NULL),
    DOES("--ptxas-options", "-Xptxas", VALUE_LIST, PTXAS_OPTIONS, NULL),
    DOES("--nvlink-options", "-Xnvlink", VALUE_LIST, NVLINK_OPTIONS, NULL),
    DOES("--archive-options", "-Xarchive", VALUE_LIST, ARCHIVER_OPTIONS, NULL),
    DOES("--run-args", NULL, VALUE_LIST, RUN_ARGUMENTS, NULL),
    SETS("--forward-unknown-to-host-compiler", NULL, SWITCH, SET_FORWARD_TO_HOST, NULL),
    SETS("--forward-unknown-opts", NULL, SWITCH, SET_FORWARD_TO_HOST, NULL),
    SETS("--dryrun", NULL, SWITCH, SET_DRY_RUN, NULL),
    SETS("--verbose", "-v", SWITCH, SET_VERBOSE, NULL),
    DOES("--options-file", "-optf", VALUE, NO_EFFECT, NULL), // Expanded before, if it has a value.

    DOES("--gpu-architecture", "-arch", VALUE, ARCHITECTURE, NULL),
    DOES("--gpu-code", "-code", VALUE, CODE, NULL),
    DOES("--generate-code", "-gencode", VALUE, GENERATE_CODE, NULL),
    SETS("--relocatable-device-code", "-rdc", VALUE, SET_RDC, TRUTH),
    SETS("--no-device-link", "-nodlink", SWITCH, SET_NO_DEVICE_LINK, NULL),
    DOES("--maxrregcount", NULL, VALUE, PTXAS_OPTIONS, "--maxrregcount="),
    DOES("--resource-usage", "-res-usage", SWITCH, PTXAS_OPTIONS, "--verbose"),
    SETS("--use_fast_math", NULL, SWITCH, SET_FAST_MATH, NULL),
    SETS("--ftz", NULL, VALUE, SET_FTZ, TRUTH),
    SETS("--prec-div", NULL, VALUE, SET_PRECISE_DIVISION, TRUTH),
    SETS("--prec-sqrt", NULL, VALUE, SET_PRECISE_ROOT, TRUTH),
    SETS("--fmad", NULL, VALUE, SET_FMAD, TRUTH),
    SETS("--default-stream", NULL, VALUE, SET_STREAM, "legacy null per-thread"),
    DOES("--extended-lambda", NULL, SWITCH, PASS, EXTENDED_LAMBDA),
    DOES("--expt-extended-lambda", NULL, SWITCH, PASS, EXTENDED_LAMBDA),
    DOES("--expt-relaxed-constexpr", NULL, SWITCH, PASS, "-D__CUDACC_RELAXED_CONSTEXPR__"),
    DOES("--disable-warnings", "-w", SWITCH, PASS, "-w"),
    DOES("--Wreorder", NULL, SWITCH, PASS, "-Wreorder"),
    DOES("--Wno-deprecated-declarations", NULL, SWITCH, PASS, "-Wno-deprecated-declarations"),

    // What clang does anyway.
    IDLE("--generate-line-info", "-lineinfo", SWITCH),
    IDLE("--m64", NULL, SWITCH),
    IDLE("--dlink-time-opt", "-dlto", SWITCH),
    IDLE("--lto", NULL, SWITCH),
    IDLE("--no-compress", NULL, SWITCH),
    IDLE("--forward-unknown-to-host-linker", NULL, SWITCH),
    IDLE("--allow-unsupported-compiler", NULL, SWITCH),
    // nvcc's diagnostics, which are not clang's.
    {"--Werror", NULL, VALUE_LIST, NO_EFFECT,
     .choices = "all-warnings cross-execution-space-call reorder default-stream-launch "
                "missing-launch-bounds ext-lambda-captures-this deprecated-declarations"},
    IDLE("--Wno-deprecated-gpu-targets", NULL, SWITCH),
    IDLE("--Wdefault-stream-launch", NULL, SWITCH),
    IDLE("--Wmissing-launch-bounds", NULL, SWITCH),
    IDLE("--Wext-lambda-captures-this", NULL, SWITCH),
    IDLE("--diag-suppress", NULL, VALUE),
    IDLE("--diag-warn", NULL, VALUE),
    IDLE("--diag-error", NULL, VALUE),
    IDLE("--display-error-number", "-err-no", SWITCH),
    IDLE("--no-display-error-number", "-no-err-no", SWITCH),
    IDLE("--brief-diagnostics", "-brief-diag", VALUE),
    IDLE("--cudafe-options", "-Xcudafe", VALUE),
    IDLE("--no-host-device-initializer-list", "-nohdinitlist", SWITCH),
    IDLE("--no-host-device-move-forward", "-nohdmoveforward", SWITCH),
    // How nvcc goes about its work, and the files that it leaves.
    IDLE("--threads", "-t", VALUE),
    IDLE("--jobserver", NULL, SWITCH),
    IDLE("--split-compile", NULL, VALUE),
    IDLE("--split-compile-extended", NULL, VALUE),
    IDLE("--Ofast-compile", "-Ofc", VALUE),
    IDLE("--keep-dir", NULL, VALUE),
    IDLE("--objdir-as-tempdir", "-objtemp", SWITCH),
    IDLE("--source-in-ptx", "-src-in-ptx", SWITCH),
    IDLE("--frandom-seed", NULL, VALUE),
    IDLE("--fatbin-options", "-Xfatbin", VALUE),
    IDLE("--compress-mode", NULL, VALUE),
    IDLE("--dont-use-profile", "-noprof", SWITCH),
    IDLE("--libdevice-directory", "-ldir", VALUE),
    IDLE("--target-directory", "-target-dir", VALUE),
    IDLE("--use-local-env", NULL, SWITCH),
    // For Windows and QNX.
    IDLE("--force-cl-env-setup", NULL, SWITCH),
    IDLE("--input-drive-prefix", "-idp", VALUE),
    IDLE("--dependency-drive-prefix", "-ddp", VALUE),
    IDLE("--drive-prefix", "-dp", VALUE),
    IDLE("--qpp-config", NULL, VALUE),
    // Hints to nvcc's optimiser, and choices of linkage that a correct program can't tell apart.
    IDLE("--restrict", NULL, SWITCH),
    IDLE("--extra-device-vectorization", NULL, SWITCH),
    IDLE("--jump-table-density", "-jtd", VALUE),
    IDLE("--gen-opt-lto", NULL, SWITCH),
    IDLE("--keep-device-functions", NULL, SWITCH),
    IDLE("--static-global-template-stub", NULL, VALUE),
    IDLE("--device-entity-has-hidden-visibility", NULL, VALUE),

    // The user would wait for their output.
    DOES("--keep", NULL, SWITCH, NOTE, NOTHING_KEPT),
    DOES("--save-temps", NULL, SWITCH, NOTE, NOTHING_KEPT),
    DOES("--time", NULL, VALUE, NOTE, "clang has -fproc-stat-report=FILE"),
    DOES("--fdevice-time-trace", NULL, VALUE, NOTE, "clang has -ftime-trace"),
    DOES("--optimization-info", "-opt-info", VALUE, NOTE, "clang has -Rpass=inline"),

    DOES("--cuda", NULL, SWITCH, REFUSE, NO_SUCH_OUTPUT),
    DOES("--optix-ir", NULL, SWITCH, REFUSE, NO_SUCH_OUTPUT),
    DOES("--ltoir", NULL, SWITCH, REFUSE, NO_SUCH_OUTPUT),
    DOES("--relocatable-ptx", "-reloc-ptx", SWITCH, REFUSE, NO_SUCH_OUTPUT),
    DOES("--compile-as-tools-patch", "-astoolspatch", SWITCH, REFUSE, NO_SUCH_OUTPUT),
    DOES("--host-linker-script", "-hls", VALUE, REFUSE, NO_SUCH_OUTPUT),
    DOES("--augment-host-linker-script", "-aug-hls", SWITCH, REFUSE, NO_SUCH_OUTPUT),
    DOES("--fdevice-syntax-only", NULL, SWITCH, REFUSE, "use -fsyntax-only"),
    DOES("--extensible-whole-program", "-ewp", SWITCH, REFUSE, "use -rdc=true"),
    DOES("--entries", "-e", VALUE, REFUSE, "leave it out, and all kernels are built"),
    DOES("--clean-targets", "-clean", SWITCH, REFUSE, "no intermediate files are left to remove"),
    DOES("--no-align-double", NULL, SWITCH, REFUSE, "it is for 32-bit hosts"),
    DOES("--device-stack-protector", NULL, VALUE, REFUSE, "clang has none for device code"),
    DOES("--sanitize", NULL, VALUE, REFUSE, "`warptally run --device cpu` checks every access"),
};
enum { FLAGS = sizeof flags / sizeof *flags };

static bool is_named(const char *name, const char *word, size_t length) {
  if (!name)
    return false;
  size_t dashes = word[1] == '-' ? 2 : 1;
  name += strspn(name, "-");
  return strlen(name) == length - dashes && !strncmp(name, word + dashes, length - dashes);
}

const struct flag *find_flag(const char *word, const char **attached) {
  size_t length = strcspn(word, "=");
  for (const struct flag *flag = flags; flag < flags + FLAGS; flag++) {
    if (is_named(flag->name, word, length) || is_named(flag->short_name, word, length)) {
      *attached = word[length] ? word + length + 1 : NULL;
      return flag;
    }
  }
  return NULL;
}

const struct flag *find_joined_flag(const char *word, const char **attached) {
  static const char *const joining[] = {"-D",  "-U",  "-I", "-isystem", "-l", "-L",
                                        "-MF", "-MT", "-O", "-o",       "-x", "-t"};
  for (size_t i = 0; i < sizeof joining / sizeof *joining; i++) {
    if (!starts_with(word, joining[i]))
      continue;
    const struct flag *flag = find_flag(joining[i], attached);
    *attached = word + strlen(joining[i]);
    return word[1] == 't' && (*attached)[strspn(*attached, "0123456789")] ? NULL : flag;
  }
  return NULL;
}

const char *nearest_flag(struct arena *arena, const char *word) {
  bool is_long = word[1] == '-';
  words names = {0};
  for (const struct flag *flag = flags; flag < flags + FLAGS; flag++)
    ADD(arena, names, flag->name + !is_long, flag->short_name);
  *APPEND(arena, names) = NULL;
  return nearest_name(word, strcspn(word, "="), names.items);
}
