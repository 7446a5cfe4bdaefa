#include "cc/host_compiler.h"

#include "output/terminal.h"
#include "support/installation.h"
#include <glob.h>
#include <string.h>
#include <unistd.h>

bool is_for_host_compiler(words arguments) {
  bool is_replacing = false;
  EACH(word, arguments) {
    if (is_one_of(*word, "cu cuda") || ends_with(*word, ".cu") || !strcmp(basename(*word), "nvcc"))
      return false;
    is_replacing |= !strcmp(*word, "--in-place-of");
  }
  return is_replacing;
}

bool add_mpi_flags(struct arena *arena, const char *compiler, words *flags) {
  if (!starts_with(basename(compiler), "mpi"))
    return true;
  const char *answer = read_answer(arena, compiler, "-show");
  words shown = {0};
  if (!answer || !split_at_spaces(arena, answer, &shown) || !shown.count) {
    say("`%s -show` does not give MPI's flags; give them with -I, -L and -l instead", compiler);
    return false;
  }
  EACH(word, shown)
    if (is_one_of(*word, "-I* -D* -L* -l* -Wl,* -pthread"))
      ADD(arena, *flags, *word);
  return true;
}

static const char *last_match(struct arena *arena, const char *pattern) {
  glob_t found;
  if (glob(pattern, 0, NULL, &found))
    return NULL;
  const char *path = arena_string(arena, found.gl_pathv[found.gl_pathc - 1]);
  globfree(&found);
  return path;
}

// clang makes no calls into GCC's library, so with that one it leaves out the directives.
static void use_gcc_library(words list) {
  EACH(word, list)
    if (!strcmp(*word, "-fopenmp"))
      *word = "-fopenmp=libgomp";
}

void provide_openmp(struct build *build, const char *clang) {
  struct arena *arena = build->arena;
  const char *header = last_match(arena, "/usr/lib/gcc/x86_64*/*/include/omp.h");
  if (!header)
    return;
  ADD(arena, build->common, arena_printf(arena, "-D__WARPTALLY_OMP_HEADER=\"%s\"", header),
      "-idirafter", arena_printf(arena, "%s/" HEADER_FOLDER "/fallback", find_own_root(arena)));
  if (!has_word(build->host, "-fopenmp") && !has_word(build->common, "-fopenmp"))
    return;
  const char *folder = read_answer(arena, clang, "-print-resource-dir");
  if (!folder || !access(arena_printf(arena, "%s/include/omp.h", folder), R_OK))
    return;
  use_gcc_library(build->host);
  use_gcc_library(build->common);
  say("warning: clang has no OpenMP library, so OpenMP's regions will run on one thread; "
      "apt-get install libomp-22-dev");
}

const char *flag_needing_own_compiler(words arguments) {
  EACH(word, arguments)
    if (is_one_of(*word, "-fopenmp -fopenacc -flto* -fsanitize=* --coverage -fprofile-* -fmodule* "
                         "-Winvalid-pch"))
      return *word;
  return NULL;
}
