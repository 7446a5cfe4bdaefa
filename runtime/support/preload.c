#include "support/preload.h"

#include "support/descriptor.h"
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// By process id, so that the name holds for the process's children too.
static bool name_by_descriptor(const char *folder, bool is_for_exec, char name[PATH_MAX]) {
  char process[32] = "";
  int low = readlink("/proc/self", process, sizeof process - 1) < 0
                ? -1
                : open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (low < 0)
    return false;
  int high = fcntl(low, is_for_exec ? F_DUPFD : F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
  close(low);
  snprintf(name, PATH_MAX, "/proc/%s/fd/%d", process, high);
  return high >= 0;
}

static bool append(const char *variable, const char *folder, const char *rest) {
  const char *before = getenv(variable);
  char *list = NULL;
  if (asprintf(&list, "%s%s%s%s", before ? before : "", before && *before ? ":" : "", folder,
               rest) < 0)
    return false;
  bool is_set = !setenv(variable, list, 1);
  free(list);
  return is_set;
}

bool preload_library(const char *folder, const char *file, bool is_for_exec) {
  char name[PATH_MAX];
  char rest[NAME_MAX];
  snprintf(rest, sizeof rest, "/%s", file);
  if (snprintf(name, sizeof name, "%s%s", folder, rest) < 0 || access(name, R_OK))
    return false;
  bool is_plain = !strpbrk(folder, " :$");
  return (is_plain || name_by_descriptor(folder, is_for_exec, name)) &&
         append("LD_PRELOAD", is_plain ? folder : name, rest);
}

bool add_library_folder(const char *folder) {
  char name[PATH_MAX];
  bool is_plain = !strpbrk(folder, ";:$");
  return (is_plain || name_by_descriptor(folder, false, name)) &&
         append("LD_LIBRARY_PATH", is_plain ? folder : name, "");
}
