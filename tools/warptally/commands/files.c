#include "commands/files.h"

#include "output/terminal.h"
#include "profile/path.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool is_standard(const char *path) {
  return !path || !strcmp(path, "-");
}

bool add_operand(struct arena *arena, struct profiles *profiles, const char *operand) {
  const char *error = add_profiles(arena, profiles, is_standard(operand) ? "/dev/stdin" : operand);
  if (error)
    say("%s", error);
  return !error;
}

bool is_among(const char *path, const struct profiles *profiles) {
  struct stat own;
  struct stat other;
  if (stat(path, &own) || !S_ISREG(own.st_mode))
    return false;
  EACH(each, profiles->list)
    if (!stat(*each, &other) && other.st_dev == own.st_dev && other.st_ino == own.st_ino)
      return true;
  return false;
}

bool check_output(const char *path, const char *what, const struct profiles *profiles) {
  if (is_standard(path) || !(is_profile_file(path) || is_among(path, profiles)))
    return true;
  say("%s is a profile, which the %s would replace; choose another path with -o", path, what);
  return false;
}

FILE *open_output(const char *path) {
  return is_standard(path) ? stdout : fopen(path, "we");
}

bool close_output(FILE *out, const char *path, const char *what) {
  if (out == stdout) {
    fflush(stdout);
    return true;
  }
  bool is_written = out && !ferror(out);
  if (out && !fclose(out) && is_written)
    return true;
  say("cannot write the %s to %s: %s; choose another path with -o", what, path, strerror(errno));
  return false;
}
