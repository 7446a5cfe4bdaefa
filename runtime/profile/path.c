#include "profile/path.h"

#include "profile/format.h"
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static long launcher_rank(void) {
  const char *names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char *rank = getenv(names[i]);
    if (rank)
      return strtol(rank, NULL, 10);
  }
  return 0;
}

const char *expand_profile_path(const char *pattern, char path[PATH_MAX]) {
  size_t length = 0;
  *path = '\0';
  for (; *pattern; pattern++) {
    char part[HOST_NAME_MAX + 1] = {*pattern};
    if (*pattern == '%') {
      switch (*++pattern) {
      case 'p':
        snprintf(part, sizeof part, "%ld", (long)getpid());
        break;
      case 'h':
        gethostname(part, sizeof part - 1);
        break;
      case 'r':
        snprintf(part, sizeof part, "%ld", launcher_rank());
        break;
      case '%':
        break;
      default:
        return "only %p, %h, %r and %% may start with a percent sign";
      }
    }
    length += (size_t)snprintf(path + length, PATH_MAX - length, "%s", part);
    if (length >= PATH_MAX)
      return strerror(ENAMETOOLONG);
  }
  return length ? NULL : "the path is empty";
}

bool is_profile_file(const char *path) {
  char start[sizeof PROFILE_MAGIC - 1];
  struct stat status;
  FILE *file = stat(path, &status) || !S_ISREG(status.st_mode) ? NULL : fopen(path, "re");
  if (!file)
    return false;
  size_t length = fread(start, 1, sizeof start, file);
  fclose(file);
  return length == sizeof start && !memcmp(start, PROFILE_MAGIC, length);
}

const char *check_profile_path(const char *path) {
  struct stat status;
  if (stat(path, &status)) {
    if (errno != ENOENT)
      return strerror(errno);
    // A trailing slash names a folder, and the suffix keeps dirname from dropping it.
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%s_", path);
    if (!access(dirname(folder), W_OK | X_OK))
      return NULL;
    return errno == ENOENT ? "its folder does not exist" : strerror(errno);
  }
  if (S_ISDIR(status.st_mode))
    return "it is a folder";
  if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
    return "it is a pipe or a socket, and a profile needs a file";
  if (access(path, W_OK))
    return strerror(errno);
  if (S_ISREG(status.st_mode) && status.st_size && !is_profile_file(path))
    return "a file that is not a profile is already there";
  return NULL;
}
