#include "cc/foreign_flags.h"

#include <string.h>

#define LINKING                                                                                    \
  "-Wl,* -z -u -T -rpath -rdynamic -s -static -static-* -shared-* -pie -no-pie -nostdlib* "        \
  "-nostartfiles "                                                                                 \
  "-nodefaultlibs"

bool is_for_clang(const char *word) {
  return is_one_of(word, "--* -f* -m* -W* -g* -X* -R* -B* -i* -no* -M* -### -S -P -C -CC -H -dM "
                         "-dD -emit-* -pedantic* -ansi -pipe -pthread -print-* -dump* -save-temps* "
                         "-stdlib=* -rtlib=* -target -cuid=* -Qunused-arguments -undef " LINKING);
}

bool takes_next_word(const char *word) {
  return is_one_of(word, "-Xclang -Xarch_* -Xcuda-* -Xoffload-* -Xopenmp-target* -Xassembler "
                         "-Xpreprocessor -mllvm -target -iquote -idirafter -imacros -isysroot "
                         "-iprefix -iwithprefix* -include-pch -ivfsoverlay -MQ -MJ -B -z -u -T "
                         "-rpath --param --sysroot --config --serialize-diagnostics");
}

void take_clang_flag(struct build *build, const char *word, const char *value) {
  struct arena *arena = build->arena;
  if (is_one_of(word, LINKING)) {
    APPEND(arena, build->inputs)->word = word;
    if (value)
      APPEND(arena, build->inputs)->word = value;
    return;
  }
  if (is_one_of(word, "--cuda-gpu-arch=* --offload-arch=*")) {
    add_list(arena, &build->architectures, split_at_commas(arena, strchr(word, '=') + 1));
    return;
  }
  if (is_one_of(word, "-fgpu-rdc -fcuda-rdc -fno-gpu-rdc -fno-cuda-rdc")) {
    build->settings[SET_RDC] = starts_with(word, "-fno-") ? "false" : "true";
    return;
  }
  if (!strcmp(word, "-fgpu-default-stream=per-thread"))
    build->settings[SET_STREAM] = "per-thread";
  if (is_one_of(word,
                "-S -fsyntax-only --cuda-device-only --offload-device-only -print-* -dump*") &&
      build->goal < GOAL_CLANGS)
    build->goal = GOAL_CLANGS;
  ADD(arena, build->common, word, value);
}

// GCC's own, which tune its optimiser or its messages.
static bool has_no_effect(const char *word) {
  return is_one_of(word, "-fno-gnu-unique -fopt-info* -ftree-loop-* -fno-tree-loop-* -fipa-* "
                         "-fno-ipa-* -fgraphite* -floop-* -fvect-cost-model=* -fmax-errors=* "
                         "-fno-aggressive-loop-optimizations -fno-var-tracking* -fconcepts* "
                         "-Werror -pedantic-errors");
}

// nvcc reads device code with the host compiler's preprocessor, so these hold for both sides.
static bool shapes_the_language(const char *word) {
  return is_one_of(word, "-W* -w -i* -M* -B* --* -pedantic -ansi -pthread -stdlib=* -fPIC -fpic "
                         "-fPIE -fpie -fexceptions -fno-exceptions -frtti -fno-rtti "
                         "-fsigned-char -funsigned-char -fshort-* -fpack-struct* -fpermissive "
                         "-fms-extensions -fchar8_t -fno-char8_t -fno-strict-aliasing -fwrapv "
                         "-fconstexpr-* -ftemplate-* -fdiagnostics-* -ffile-* -fdebug-* "
                         "-fmacro-prefix-map=* -fuse-ld=* " LINKING);
}

void take_host_flag(struct build *build, const char *word, const char *value) {
  if (has_no_effect(word))
    return;
  if (value || shapes_the_language(word))
    take_clang_flag(build, word, value);
  else
    ADD(build->arena, build->host, word);
}
