#include "profile/path.h"

#include "profile/format.h"
#include "profile/header.h"
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool append(char path[PATH_MAX], size_t *length, const char *text) {
  *length += (size_t)snprintf(path + *length, PATH_MAX - *length, "%s", text);
  return *length < PATH_MAX;
}

const char *expand_profile_path(const char *pattern, const char *process, long rank,
                                char path[PATH_MAX]) {
  size_t length = 0;
  *path = '\0';
  for (; *pattern; pattern++) {
    char part[HOST_NAME_MAX + 1] = {*pattern};
    if (*pattern == '%') {
      switch (*++pattern) {
      case 'p':
        snprintf(part, sizeof part, "%s", process);
        break;
      case 'h':
        gethostname(part, sizeof part - 1);
        break;
      case 'r':
        snprintf(part, sizeof part, "%ld", rank < 0 ? 0 : rank);
        break;
      case '%':
        break;
      default:
        return "only %p, %h, %r and %% may start with a percent sign";
      }
    }
    if (!append(path, &length, part))
      return strerror(ENAMETOOLONG);
  }
  return length ? NULL : "the path is empty";
}

bool pattern_has(const char *pattern, char field) {
  for (const char *at = strchr(pattern, '%'); at && at[1]; at = strchr(at + 2, '%'))
    if (at[1] == field)
      return true;
  return false;
}

void pattern_for_launcher(const char *pattern, const struct launcher *launcher,
                          char result[PATH_MAX]) {
  const char *slash = strrchr(pattern, '/');
  const char *name = slash ? slash + 1 : pattern;
  if (has_other_ranks(launcher) && !strcmp(name, PROFILE_DEFAULT_PATH))
    snprintf(result, PATH_MAX, "%.*swarptally.%s%srank%%r.%%p.jsonl", (int)(name - pattern),
             pattern, launcher->job, *launcher->job ? "." : "");
  else
    snprintf(result, PATH_MAX, "%s", pattern);
}

bool wildcard_for(const char *text, bool is_pattern, char wildcard[PATH_MAX]) {
  size_t length = 0;
  bool ends_in_star = false;
  *wildcard = '\0';
  for (; *text; text++) {
    bool is_field = is_pattern && *text == '%' && text[1];
    text += is_field;
    ends_in_star = is_field && *text != '%';
    bool is_special = strchr(" \t!\"#$&'()*;<>?[\\]^`{|}~", *text);
    const char escaped[] = {'\\', *text, '\0'};
    if (!append(wildcard, &length, ends_in_star ? "*" : escaped + !is_special))
      return false;
  }
  return ends_in_star || append(wildcard, &length, "*");
}

bool is_profile_file(const char *path) {
  struct profile_header header;
  return read_profile_header(path, &header);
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
