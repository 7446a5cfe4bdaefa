#include "cc/inputs.h"

#include "output/terminal.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *ending_of(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot ? dot + 1 : "";
}

static enum language language_named(const char *name) {
  if (is_one_of(name, "cu CU cuda"))
    return LANGUAGE_CUDA;
  if (is_one_of(name, "c++ cpp cc cxx C CPP ii"))
    return LANGUAGE_CXX;
  return is_one_of(name, "c i") ? LANGUAGE_C : LANGUAGE_OTHER;
}

// nvcc's -x holds for all sources, wherever it stands; clang's for those that follow it.
static void find_language(const struct build *build, struct input *input) {
  const char *ending = ending_of(input->word);
  if (!input->language_name && !build->speaks_clang)
    input->language_name = build->settings[SET_LANGUAGE];
  if (is_one_of(ending, "o obj a so lib") || is_shared_library(input->word))
    return;
  if (input->language_name)
    input->language = language_named(input->language_name);
  else if (language_named(ending) != LANGUAGE_OTHER || is_one_of(ending, "s S ll bc h hpp"))
    input->language = language_named(ending);
  if (input->language == LANGUAGE_CUDA)
    input->language_name = "cuda";
  else if (input->language == LANGUAGE_C && !input->language_name)
    input->language_name = "c"; // clang++ would take it for C++.
}

bool is_shared_library(const char *path) {
  const char *name = basename(path);
  const char *version = strstr(name, ".so.");
  if (!version)
    return ends_with(name, ".so");
  version += strlen(".so.");
  return *version >= '0' && *version <= '9';
}

void find_languages(struct build *build) {
  EACH(input, build->inputs)
    if (input->is_file)
      find_language(build, input);
}

bool has_language(const struct build *build, enum language language) {
  EACH(input, build->inputs)
    if (input->language == language)
      return true;
  return false;
}

bool may_link_archives(const struct build *build) {
  EACH(input, build->inputs)
    if (starts_with(input->word, "-L") || ends_with(input->word, ".a"))
      return true;
  return false;
}

static bool is_same_file(const char *one, const char *other) {
  struct stat first;
  struct stat second;
  return !stat(one, &first) && S_ISREG(first.st_mode) && !stat(other, &second) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// Null, or why the file is of no use, which a linker would say much less clearly.
static const char *flaw_of(const struct build *build, const struct input *input) {
  const char *output = build->settings[SET_OUTPUT];
  const char *ending = input->language_name ? "" : ending_of(input->word);
  struct stat status;
  if (output && is_same_file(input->word, output))
    return "is both an input and the output";
  if (!stat(input->word, &status) && S_ISDIR(status.st_mode))
    return "is a folder; name its files, or put -I or -L before it";
  if (is_one_of(ending, "ptx cubin fatbin"))
    return "is compiled device code, which cc does not take; give it to ptxas or to nvcc";
  if (input->language == LANGUAGE_CUDA && build->goal <= GOAL_DEVICE_LINK &&
      strchr(basename(input->word), ','))
    return "has a comma in its name, which CUDA's tools refuse; rename it";
  if (has_one_output(build) && is_one_of(ending, "h hh hpp hxx cuh"))
    return "is a header; leave it out, or give -x cu to compile it";
  return NULL;
}

bool check_inputs(const struct build *build) {
  EACH(input, build->inputs) {
    if (!input->is_file || !strcmp(input->word, "-"))
      continue;
    if (!build->settings[SET_DRY_RUN] && access(input->word, R_OK)) {
      say("cannot read %s: %s", input->word, strerror(errno));
      return false;
    }
    const char *flaw = flaw_of(build, input);
    if (flaw) {
      say("%s %s", input->word, flaw);
      return false;
    }
  }
  if (build->settings[SET_C_STANDARD] && !has_language(build, LANGUAGE_C) &&
      (has_language(build, LANGUAGE_CXX) || has_language(build, LANGUAGE_CUDA)))
    say("warning: -std=%s has no effect, since it is for C files", build->settings[SET_C_STANDARD]);
  return true;
}
