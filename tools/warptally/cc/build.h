// What one command line asks for, whether it speaks nvcc's language or clang's.
#ifndef WARPTALLY_CC_BUILD_H
#define WARPTALLY_CC_BUILD_H

#include "support/words.h"

// Where several are asked for, the later in this list wins.
enum goal {
  GOAL_PROGRAM, // Or a shared library.
  GOAL_RUN,
  GOAL_ARCHIVE,
  GOAL_OBJECTS,
  GOAL_DEVICE_LINK,
  GOAL_FATBIN,
  GOAL_CUBIN,
  GOAL_PTX,
  GOAL_CLANGS, // What one of clang's own flags stops at, such as -S.
  GOAL_PREPROCESSED,
  GOAL_DEPENDENCIES,
  GOAL_CODE_LIST,
  GOAL_ARCHITECTURE_LIST,
  GOAL_VERSION,
};

enum language { FOR_LINKER, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA, LANGUAGE_OTHER };

// A file, or a word whose place among the files matters to the linker.
struct input {
  const char *word;
  bool is_file;
  const char *language_name; // For clang's -x; null if the file's ending says it.
  enum language language;
};

// nvcc's flags that take one value, or none. Null if not given; a switch is then "true".
enum setting {
  SET_NOTHING,
  SET_OUTPUT,
  SET_OUTPUT_FOLDER,
  SET_LANGUAGE,
  SET_C_STANDARD,
  SET_CXX_STANDARD,
  SET_CUDART,
  SET_CUDADEVRT,
  SET_TOOLKIT,
  SET_HOST_COMPILER,
  SET_REPLACED_COMPILER,
  SET_ARCHIVER,
  SET_ONLY_ARCHITECTURE,
  SET_STREAM,
  SET_RDC,
  SET_NO_DEVICE_LINK,
  SET_DEVICE_DEBUG,
  SET_DEVICE_OPTIMIZED,
  SET_FAST_MATH,
  SET_FTZ,
  SET_PRECISE_DIVISION,
  SET_PRECISE_ROOT,
  SET_FMAD,
  SET_FORWARD_TO_HOST,
  SET_NO_COUNTERS,
  SET_EARLY_FREE,
  SET_JOIN_SOURCES,
  SET_PROBE_ALL,
  SET_VERBOSE,
  SET_DRY_RUN,
  SETTING_COUNT
};

struct build {
  struct arena *arena;
  enum goal goal;
  // It names its architecture as clang does, and so gets clang's meaning of what both know.
  bool speaks_clang;
  // The command of a C or C++ compiler that cc stands in for; empty for one of CUDA.
  words host_command;
  const char *settings[SETTING_COUNT];
  LIST(struct input) inputs;
  words architectures;        // As given, until choose_architectures makes each an sm_NN.
  words linked_architectures; // Whose relocatable code a link takes from archives.
  words macros;               // Each -DNAME=VALUE or -UNAME.
  words includes;             // Of -include.
  words common;               // For every clang.
  words host;                 // For host code, and for linking.
  words ptxas, nvlink, archiver, run_arguments;
};

static inline bool is_set(const struct build *build, enum setting setting, const char *value) {
  return build->settings[setting] && is_one_of(build->settings[setting], value);
}

static inline bool has_one_output(const struct build *build) {
  return build->goal < GOAL_OBJECTS || build->goal == GOAL_DEVICE_LINK;
}

// Whether its host code is compiled with the other sources', in one step.
static inline bool is_joined(const struct build *build, const struct input *input) {
  return build->settings[SET_JOIN_SOURCES] && input->language >= LANGUAGE_C &&
         input->language <= LANGUAGE_CUDA;
}

static inline bool is_device_optimized(const struct build *build) {
  return !build->settings[SET_DEVICE_DEBUG] || build->settings[SET_DEVICE_OPTIMIZED];
}

// Says what is wrong if it fails.
bool read_build(struct build *build, words arguments);

#endif
