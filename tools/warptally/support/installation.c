#include "support/installation.h"

#include "support/child.h"
#include "support/labelled_number.h"
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *root_of(struct arena *arena, const char *program) {
  char path[PATH_MAX];
  return program && realpath(program, path) ? arena_string(arena, dirname(dirname(path))) : NULL;
}

const char *find_own_root(struct arena *arena) {
  const char *root = root_of(arena, "/proc/self/exe");
  return root ? root : ".";
}

const char *find_library_folder(struct arena *arena) {
  return arena_printf(arena, "%s/lib", find_own_root(arena));
}

const char *find_program(struct arena *arena, const char *name) {
  if (strchr(name, '/'))
    return access(name, X_OK) ? NULL : name;
  char *folders = arena_string(arena, getenv("PATH"));
  while (folders) {
    const char *folder = strsep(&folders, ":");
    const char *path = arena_printf(arena, "%s/%s", *folder ? folder : ".", name);
    if (!access(path, X_OK))
      return path;
  }
  return NULL;
}

const char *read_answer(struct arena *arena, const char *program, const char *flag) {
  enum { MOST_BYTES = 1 << 14 };
  char *answer = ARENA_NEW(arena, char, MOST_BYTES);
  return read_output((char *[]){(char *)program, (char *)flag, NULL}, answer, MOST_BYTES) ? answer
                                                                                          : NULL;
}

// 0 if the program is no clang.
static long clang_major_version(struct arena *arena, const char *clang) {
  static const char label[] = "clang version ";
  const char *answer = read_answer(arena, clang, "--version");
  const char *found = answer ? strstr(answer, label) : NULL;
  return found ? strtol(found + strlen(label), NULL, 10) : 0;
}

const char *find_clang(struct arena *arena, const char **problem) {
  const char *chosen = getenv("WARPTALLY_CLANG");
  const char *usual[] = {"clang++-22", WT_BUILD_CLANG, "clang++", NULL};
  const char *only[] = {chosen, NULL};
  bool is_chosen = chosen && *chosen;
  const char *clang = NULL;
  for (const char **name = is_chosen ? only : usual; !clang && *name; name++)
    clang = find_program(arena, *name);
  long version = clang ? clang_major_version(arena, clang) : 0;
  if (version == 22)
    return clang;
  if (version)
    *problem = arena_printf(arena, "%s is not clang 22, but clang %ld", clang, version);
  else if (clang)
    *problem = arena_printf(arena, "%s is not clang 22", clang);
  else if (is_chosen)
    *problem = arena_printf(arena, "WARPTALLY_CLANG is '%s', which was not found", chosen);
  else
    *problem = "clang 22 was not found";
  return NULL;
}

int toolkit_version(struct arena *arena, const char *toolkit) {
  return (int)read_labelled_number(fopen(arena_printf(arena, "%s/include/cuda.h", toolkit), "re"),
                                   "#define CUDA_VERSION ", 10);
}

const char *toolkit_flaw(struct arena *arena, const char *root) {
  const char *parts[] = {"bin/ptxas", "nvvm/libdevice/libdevice.10.bc", "include/curand_kernel.h"};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    if (access(arena_printf(arena, "%s/%s", root, parts[i]), F_OK))
      return arena_printf(arena, "%s has no %s", root, parts[i]);
  return toolkit_version(arena, root) / 1000 == 13 ? NULL
                                                   : arena_printf(arena, "%s is not CUDA 13", root);
}

// The order is that of tools/setup.
const char *find_toolkit(struct arena *arena, const char **problem) {
  const char *data = getenv("XDG_DATA_HOME");
  const char *home = getenv("HOME");
  if (!data || !*data)
    data = arena_printf(arena, "%s/.local/share", home ? home : "/root");
  const char *variables[] = {"CUDA_HOME", "CUDA_PATH"};
  const char *roots[] = {getenv(variables[0]),
                         getenv(variables[1]),
                         root_of(arena, find_program(arena, "ptxas")),
                         "/usr/local/cuda",
                         arena_printf(arena, "%s/warptally/cuda", data),
                         WT_BUILD_TOOLKIT};
  const char *first_flaw = NULL;
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
    bool is_named = i < sizeof variables / sizeof *variables;
    if (!roots[i] || !*roots[i] || (!is_named && access(roots[i], F_OK)))
      continue;
    const char *flaw = toolkit_flaw(arena, roots[i]);
    if (!flaw)
      return roots[i];
    first_flaw = first_flaw ? first_flaw : flaw;
    if (is_named)
      *problem = arena_printf(arena, "%s is no use: %s", variables[i], flaw);
  }
  *problem = arena_printf(arena, "no usable CUDA 13 toolkit was found%s%s", first_flaw ? ": " : "",
                          first_flaw ? first_flaw : "");
  return NULL;
}

const char *toolkit_library_folder(struct arena *arena, const char *toolkit) {
  const char *folder = arena_printf(arena, "%s/lib64", toolkit);
  return access(folder, F_OK) ? arena_printf(arena, "%s/lib", toolkit) : folder;
}
