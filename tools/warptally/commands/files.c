#include "commands/files.h"

#include "output/terminal.h"
#include "profile/path.h"
#include "source/tree.h"
#include "support/words.h"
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

static bool is_same_file(const char *path, const char *input) {
  struct stat own;
  struct stat other;
  return !stat(path, &own) && S_ISREG(own.st_mode) && !stat(input, &other) &&
         other.st_dev == own.st_dev && other.st_ino == own.st_ino;
}

static bool refuse_output(const char *path, const char *what, const char *role) {
  say("%s is %s, which the %s would replace; choose another path with -o", path, role, what);
  return false;
}

bool check_output(const char *path, const char *what, const struct profiles *profiles) {
  if (is_standard(path))
    return true;
  bool is_profile = is_profile_file(path);
  EACH(each, profiles->list)
    is_profile |= is_same_file(path, *each);
  return !is_profile || refuse_output(path, what, "a profile");
}

bool spares_input(const char *path, const char *what, const char *input, const char *role) {
  return is_standard(path) || !input ||
         !is_same_file(path, is_standard(input) ? "/dev/stdin" : input) ||
         refuse_output(path, what, role);
}

static bool is_file_of(struct tree *tree, const char *path, struct place place) {
  return place.origin && is_same_file(path, find_file(tree, &place)->path);
}

static bool has_calls_in(struct tree *tree, const char *path, const struct call_sums *sums) {
  EACH(calls, sums->list)
    if (is_file_of(tree, path, place_of_calls(*calls)))
      return true;
  return false;
}

static bool is_profiled(struct tree *tree, const char *path, const struct report *report) {
  EACH(kernel, report->kernels) {
    const struct code *code = (*kernel)->code;
    for (size_t i = 0; code && i < code->files.count; i++)
      if (is_file_of(tree, path, (struct place){.origin = code->files.items[i]}))
        return true;
    if (has_calls_in(tree, path, &(*kernel)->launched_at))
      return true;
  }
  return has_calls_in(tree, path, &report->allocations) ||
         has_calls_in(tree, path, &report->frees) || has_calls_in(tree, path, &report->copies);
}

bool spares_sources(struct arena *arena, const char *path, const char *what,
                    const struct report *report, const char *root) {
  if (is_standard(path) || !is_same_file(path, path))
    return true;
  // A profile names only the files with kernels or CUDA calls, and may be from another machine.
  const char *suffix = strrchr(path, '.');
  bool is_source = (suffix && is_one_of(suffix, ".cu .cuh .c .cc .cpp .cxx .h .hh .hpp .hxx")) ||
                   is_profiled(open_tree(arena, root), path, report);
  return !is_source || refuse_output(path, what, "a source file");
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
