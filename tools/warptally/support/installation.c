#include "support/installation.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// For bin/program, the folder that holds bin, with links followed.
static const char *root_of(struct arena *arena, const char *program) {
  char path[PATH_MAX];
  return program && realpath(program, path) ? arena_string(arena, dirname(dirname(path))) : NULL;
}

const char *find_library_folder(struct arena *arena) {
  const char *root = root_of(arena, "/proc/self/exe");
  return arena_printf(arena, "%s/lib", root ? root : ".");
}

static const char *find_program(struct arena *arena, const char *name) {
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

const char *find_clang(struct arena *arena) {
  const char *chosen = getenv("WARPTALLY_CLANG");
  if (chosen && *chosen)
    return find_program(arena, chosen);
  const char *names[] = {"clang++-22", WT_BUILD_CLANG, "clang++"};
  const char *clang = NULL;
  for (size_t i = 0; !clang && i < sizeof names / sizeof *names; i++)
    clang = find_program(arena, names[i]);
  return clang;
}

// The number after `prefix` on the first line that has both. Closes the file.
static int number_after(FILE *file, const char *prefix) {
  char line[256];
  long number = 0;
  while (file && !number && fgets(line, sizeof line, file)) {
    const char *found = strstr(line, prefix);
    number = found ? strtol(found + strlen(prefix), NULL, 10) : 0;
  }
  if (file)
    fclose(file);
  return (int)number;
}

int toolkit_version(struct arena *arena, const char *toolkit) {
  if (access(arena_printf(arena, "%s/bin/ptxas", toolkit), X_OK) ||
      access(arena_printf(arena, "%s/nvvm/libdevice", toolkit), F_OK))
    return 0;
  return number_after(fopen(arena_printf(arena, "%s/include/cuda.h", toolkit), "re"),
                      "#define CUDA_VERSION ");
}

// The order is that of tools/setup.
const char *find_toolkit(struct arena *arena) {
  const char *data = getenv("XDG_DATA_HOME");
  const char *home = getenv("HOME");
  if (!data || !*data)
    data = arena_printf(arena, "%s/.local/share", home ? home : "/root");
  const char *roots[] = {getenv("CUDA_HOME"),
                         getenv("CUDA_PATH"),
                         root_of(arena, find_program(arena, "ptxas")),
                         "/usr/local/cuda",
                         arena_printf(arena, "%s/warptally/cuda", data),
                         WT_BUILD_TOOLKIT};
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++)
    if (roots[i] && *roots[i] && toolkit_version(arena, roots[i]) / 1000 == 13)
      return roots[i];
  return NULL;
}

const char *toolkit_library_folder(struct arena *arena, const char *toolkit) {
  const char *folder = arena_printf(arena, "%s/lib64", toolkit);
  return access(folder, F_OK) ? arena_printf(arena, "%s/lib", toolkit) : folder;
}

int clang_major_version(const char *clang) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return 0;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  int error = posix_spawn(&child, clang, &actions, NULL,
                          (char *[]){(char *)clang, "--version", NULL}, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  int major = number_after(fdopen(ends[0], "r"), "clang version ");
  if (!error)
    waitpid(child, NULL, 0);
  return major;
}
