// The files that a command line names: their languages, and the mistakes among them.
#ifndef WARPTALLY_CC_INPUTS_H
#define WARPTALLY_CC_INPUTS_H

#include "cc/build.h"

bool is_shared_library(const char *path);

void find_languages(struct build *build);
bool has_language(const struct build *build, enum language language);
bool may_link_archives(const struct build *build);

// Each step sees only one of the files, so clang can't notice these. Says what is wrong.
bool check_inputs(const struct build *build);

#endif
